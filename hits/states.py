"""A pool's life: draft, running, paused, finished."""

import logging

from django.db.models import F, QuerySet
from django.utils import timezone

from hits import events
from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.kinds import KINDS
from hits.models import Assignment, Change, Hit, Pool, Recruiter
from hits.pay import charges, money, outstanding
from hits.recruiting import sittings
from hits.recruiting.places import claimable

log = logging.getLogger(__name__)


def _enter(pool: Pool, state: Pool.State, reason: str = "") -> None:
    moved = pool.state != state
    if moved:
        pool.paused_at = timezone.now() if state == Pool.State.PAUSED else None
    pool.state, pool.reason = state, reason
    pool.launched_at = pool.launched_at or timezone.now()
    pool.finished_at = timezone.now() if state == Pool.State.FINISHED else None
    pool.save(update_fields=["state", "reason", "launched_at", "finished_at", "paused_at"])
    _end_sittings(pool)
    if moved:
        _announce(pool)
    log.info("pool %s is %s %s", pool.pk, state, reason)


def _end_sittings(pool: Pool) -> None:
    if pool.open_sittings and pool.state != Pool.State.RUNNING and not sittings.is_suspended(pool):
        sittings.finish_all(pool)


def _require(pool: Pool, verb: str, *allowed: Pool.State) -> None:
    if pool.state not in allowed:
        raise Refused(f"It is {pool.state}, and only one that is {' or '.join(allowed)} can be {verb}.")


@needs_lock
def launch(pool: Pool) -> None:
    _require(pool, "launched", Pool.State.DRAFT)
    _enter(pool, Pool.State.RUNNING)


@needs_lock
def pause(pool: Pool) -> None:
    """Give out no more tasks. Those under way can be finished, and sittings wait for a while."""
    _require(pool, "paused", Pool.State.RUNNING, Pool.State.PAUSED)
    _enter(pool, Pool.State.PAUSED)


@needs_lock
def resume(pool: Pool) -> None:
    _require(pool, "resumed", Pool.State.PAUSED, Pool.State.RUNNING)
    if _broke(pool):
        raise Refused("What is left of the budget pays for no more work. Raise the budget, which also resumes.")
    _enter(pool, Pool.State.RUNNING)


@needs_lock
def reopen(pool: Pool) -> None:
    """Run again at once, for work that the background is about to post."""
    if pool.state == Pool.State.FINISHED and not pool.closed:
        _enter(pool, Pool.State.RUNNING)


@needs_lock
def close(pool: Pool) -> None:
    """Finish for good. Tasks under way can still be submitted, and are paid."""
    _require(pool, "closed", Pool.State.RUNNING, Pool.State.PAUSED, Pool.State.FINISHED)
    open_work(pool.pk).update(open=False, ticket=None, seats=F("taken"))
    Hit.objects.filter(pool=pool.pk, earmark__gt=0).update(earmark=0)
    pool.earmarked = 0
    charges.book_overdrawn(pool)
    _enter(pool, Pool.State.FINISHED, Pool.Reason.CLOSED)


def open_work(pool_id: int) -> QuerySet[Hit]:
    return Hit.objects.filter(pool=pool_id, open=True, topic__isnull=False)


@needs_lock
def review(pool: Pool) -> None:
    """Make the moves that follow from the work and the money: finish, reopen, pause and resume."""
    charges.book_overdrawn(pool)
    if pool.state == Pool.State.DRAFT or pool.closed:
        return
    _end_sittings(pool)
    if not open_work(pool.pk).order_by("topic").values_list("topic")[:1]:
        if pool.state != Pool.State.FINISHED and not Change.objects.filter(pool=pool.pk).exists():
            _enter(pool, Pool.State.FINISHED)
    elif pool.state == Pool.State.FINISHED or (pool.reason == Pool.Reason.BUDGET and not _broke(pool)):
        _enter(pool, Pool.State.RUNNING)
    else:
        pause_if_broke(pool)


@needs_lock
def pause_if_broke(pool: Pool) -> bool:
    if pool.state == Pool.State.RUNNING and _broke(pool):
        _enter(pool, Pool.State.PAUSED, Pool.Reason.BUDGET)
    return pool.reason == Pool.Reason.BUDGET


def _broke(pool: Pool) -> bool:
    """Work is waiting, none of it can be paid for, and nothing under way can change that."""
    if pool.budget is None:
        return False
    kinds = [kind for kind in KINDS if money.fits(pool, money.with_fee(pool, money.price(pool, kind)))]
    return (
        (_no_more_sittings(pool) or not claimable(pool).filter(kind__in=kinds).exists())
        and Hit.objects.filter(pool=pool.pk, ticket__isnull=False).exists()
        and not Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED).exists()
        and not Change.objects.filter(pool=pool.pk).exists()
        and not charges.reserved().filter(pool=pool.pk).exists()
    )


def _no_more_sittings(pool: Pool) -> bool:
    if not pool.topic_reward or pool.open_sittings:
        return False
    return not money.fits(pool, money.with_fee(pool, Recruiter.objects.get(pool=pool.pk).reward))


def _announce(pool: Pool) -> None:
    """The pool has just come into its state from another."""
    spent = f"{money.in_words(pool, pool.spent)} is spent"
    if pool.state == Pool.State.FINISHED:
        ended = f"{'A researcher closed it' if pool.closed else 'All work is done'}. {spent}."
        events.record(pool.pk, events.Kind.FINISHED, " ".join([ended, *outstanding.to_do(pool)]))
    elif pool.reason == Pool.Reason.BUDGET:
        remedy = "The study's page shows where the money went, and what you can do."
        events.record(
            pool.pk, events.Kind.PAUSED, f"The budget is used up: {spent}, and the rest pays for no more work. {remedy}"
        )
    elif pool.state == Pool.State.PAUSED:
        events.record(
            pool.pk, events.Kind.PAUSED, "A researcher paused it. No tasks are given out until it is resumed."
        )
