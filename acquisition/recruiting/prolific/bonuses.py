"""Paying piece rates and bonuses through Prolific. Calls to its API stay outside the pool's lock."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.contrib.auth.models import User

from acquisition.models import Action, Study
from acquisition.recruiting.prolific import billing, remote_study
from acquisition.recruiting.prolific.submissions import Review
from hits.db.locking import locked
from hits.errors import Refused
from hits.models import Payment, Payout, Recruiter, Worker
from hits.pay import money, payees, payouts
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import MAX_BONUSES, OutcomeUnknown, ProlificError

_CHANGED = "What is due has changed since you saw it, so nothing was sent. Look at it again."


class Changed(Refused):
    """What is due changed while an order was being prepared."""


class Bonuses(NamedTuple):
    pay: dict[int, int]  # by worker
    cents: dict[str, int]  # the same, by participant

    @property
    def total(self) -> int:
        return sum(self.pay.values())


def bonuses_due(study: Study, reviews: Sequence[Review], most: int | None = None) -> Bonuses:
    """The next batch of piece rates and bonuses for the people of these submissions, costing at most `most`."""
    due, batch = payouts.pay_due(study), Bonuses({}, {})
    for pk, participant in participants(study, reviews).items():
        if pk not in due or len(batch.pay) == MAX_BONUSES:
            continue
        if most is None or money.with_fee(study, batch.total + due[pk]) <= most:
            batch.pay[pk] = due[pk]
            batch.cents[participant] = batch.cents.get(participant, 0) + due[pk] // money.CENT
    return batch


def participants(study: Study, reviews: Sequence[Review]) -> dict[int, str]:
    """By worker, who they are on Prolific. Of an erased person, the trace of a rewarded submission also tells."""
    there = {each.participant for each, _ in reviews}
    erased = {sitting.worker_id: each.participant for each, sitting in reviews if sitting and sitting.worker.erased_at}
    named = erased | payees.ids(study.pk, Worker.Way.PLATFORM)
    return {pk: participant for pk, participant in named.items() if participant in there}


def pay_bonuses(study: Study, confirmed_total: int, user: User | None) -> Payout:
    recruiter, remote, reviews = remote_study.review(study)
    remote_study.require_currency(study, remote)
    bonuses = bonuses_due(study, reviews)
    if not bonuses.pay or bonuses.total != confirmed_total:
        raise Refused(_CHANGED)
    try:
        return order(study, recruiter, bonuses, user.username if user else "")
    finally:
        with suppress(ProlificError):  # it must not hide the order's outcome, and the next look makes up for it
            billing.update(study, recruiter, remote, reviews)


def order(
    study: Study, recruiter: Recruiter, bonuses: Bonuses, sender: str, check: Callable[[int], object] = bool
) -> Payout:
    """Prolific pays again if asked again, so the attempt is committed first and never repeated.

    `check` is given Prolific's price under the lock, and may raise to send nothing.
    """
    client = account.client(recruiter)
    batch = client.prepare_bonuses(recruiter.study_id, bonuses.cents)
    charge = math.ceil(batch.total_cents * money.CENT)
    with locked(study.pk) as pool:
        if not bonuses.pay.items() <= payouts.pay_due(pool).items():  # such as after a second click
            raise Changed(_CHANGED)
        check(charge)
        payout = payouts.set_aside(pool, bonuses.pay, batch_id=batch.id, charge=charge)
        detail = {"payout": payout.pk, "total": money.to_text(payout.total)}
        Action.objects.create(pool_id=pool.pk, researcher=sender, verb="pay_prolific_bonuses", detail=detail)
    outcome = Payout.State.UNKNOWN
    try:
        client.pay_bonuses(batch.id)
        outcome = Payout.State.PAID
    except ProlificError as error:
        if not isinstance(error, OutcomeUnknown):
            outcome = Payout.State.CANCELLED
        raise
    finally:
        with locked(study.pk):
            payouts.conclude(payout, outcome)
    return payout


def bonuses_received(study: Study, payout: Payout) -> list[tuple[Payment, list[int]]]:
    """The first ten lines of a payout, each with every bonus that Prolific has paid to that person in this study."""
    client = account.client(remote_study.recruiter_of(study))
    _, _, reviews = remote_study.review(study)
    people, found = participants(study, reviews), []
    for payment in payout.payments.select_related("worker").order_by("id")[:10]:
        theirs = [client.submission(s.id) for s, _ in reviews if s.participant == people.get(payment.worker_id)]
        found.append((payment, [int(cents * money.CENT) for each in theirs for cents in each.bonus_cents]))
    return found
