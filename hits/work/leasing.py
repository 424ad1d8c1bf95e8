"""Giving out tasks and taking them back."""

from datetime import datetime, timedelta

from django.utils import timezone

from hits import changes, states
from hits.db import rows
from hits.db.locking import needs_lock
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Sitting, Worker
from hits.pay import money
from hits.recruiting import sittings, waiting
from hits.recruiting.places import claimable
from hits.trust import gold
from hits.work import board, dealing, exposure, presence, queues, roles, writing
from hits.work.eligibility import Offer

MOST_SKIPS = 5  # a HIT that so many people skip is given up
MOST_LENGTHS = 3  # a lease can be extended to so many times `lease_minutes`
NO_WORK = (Worker.Wait.BUSY, Worker.Wait.BARRED, Worker.Wait.BUDGET)
_SAVED = ("cursors", "gold_dealt", "wait", "deferred_at", "seen_at", "left_at", "done", "earned", "seconds")


def current(worker: Worker) -> Assignment | None:
    return rows.first(Assignment, "worker_id = %s AND state = 'leased'", worker.pk)


@needs_lock
def lease_next(pool: Pool, worker: Worker) -> bool:
    """Lease a task to a worker who holds none, or note why there is none. Saves the worker.

    Says whether there was something to do: a task, which `current` then gives, or the practice that comes before it.
    """
    sitting = sittings.latest(worker)
    if worker.deferred_at and timezone.now() - worker.seen_at > presence.LATELY:
        worker.deferred_at = None  # they were away, not waiting
    served = _serve_sitting(pool, worker, sitting) if sitting else _serve(pool, worker)
    worker.seen_at, worker.left_at = timezone.now(), None
    rows.update(worker, *_SAVED)
    return served


def _serve(pool: Pool, worker: Worker, sitting: Sitting | None = None) -> bool:
    if worker.questions_due:
        return False
    if pool.state != Pool.State.RUNNING or not worker.counts or worker.practice_step is not None:
        return False
    if worker.wait == Worker.Wait.EXPIRED and _lease_again(pool, worker):
        worker.wait = ""
        return True
    deal = dealing.choose(pool, worker, sitting)
    if deal.offer is None and reap(pool):
        deal = dealing.choose(pool, worker, sitting)
    served = _lease_or_qualify(pool, worker, sitting, deal.offer)
    worker.deferred_at = (worker.deferred_at or timezone.now()) if deal.is_deferred and not served else None
    worker.wait = "" if served else Worker.Wait.BUSY if deal.is_deferred else _why_none(pool)
    return served


def _serve_sitting(pool: Pool, worker: Worker, sitting: Sitting) -> bool:
    """Nobody is stranded: a sitting for which no task is on its way ends, with its full reward."""
    waiting.count(sitting, worker.seen_at)
    worker.seen_at = timezone.now()
    rows.update(worker, "seen_at", "done")  # reaping and the budget read these
    if sitting.end == Sitting.End.LAPSED:
        sittings.resume(pool, worker, sitting)
    if sitting.end:
        return False
    end = sittings.reason_to_end(pool, worker, sitting)
    if not end:
        if _serve(pool, worker, sitting):
            waiting.stop(sitting)
            return True
        if worker.practice_step is not None or worker.questions_due:
            return False
    sitting = rows.get(Sitting, sitting.pk)  # a pause for the budget may just have ended it
    if not sitting.end and (end or not waiting.goes_on(pool, sitting, is_deferred=bool(worker.deferred_at))):
        sittings.conclude(pool, sitting, end or Sitting.End.NO_WORK)
    return False


def _lease_or_qualify(pool: Pool, worker: Worker, sitting: Sitting | None, offer: Offer | None) -> bool:
    """Give the worker this HIT, or what must come before it or in its place: practice, probation or hidden gold."""
    if not roles.judges(pool, worker):
        # A sitting's wait is paid anyway, and what other people are writing will need judges.
        is_spare = not offer and sitting is not None and not worker.began_writing
        if is_spare or (offer and offer.hit.kind != writing.KIND):
            roles.begin_judging(pool, worker, sitting)
            if worker.practice_step is not None:
                return True
    if unit := _gold_in_place(pool, worker, offer.hit if offer else None):
        # If no real task waits, probation may buy nothing, so it must leave the earmarks of started topics alone.
        fits = money.fits if offer else money.fits_beside_started_work
        if not fits(pool, money.with_fee(pool, money.price(pool, unit.kind))):
            return False
        _lease(pool, worker, unit)
    elif not offer:
        return False
    elif offer.hit.kind == writing.KIND and not roles.writes(pool, worker):
        roles.begin_writing(pool, worker, sitting)
    else:
        _lease(pool, worker, offer.hit, seen=offer.seen)
    return True


def _gold_in_place(pool: Pool, worker: Worker, hit: Hit | None) -> Hit | None:
    if not roles.judges(pool, worker):
        return None
    if worker.trust == Worker.Trust.PROBATION:
        return gold.draw(pool, worker)
    return gold.draw(pool, worker, [hit.kind]) if hit and gold.is_due(pool, worker) else None


def _lease_again(pool: Pool, worker: Worker) -> bool:
    """Give back the task whose lease the worker has just lost, if it is still to be had: they may have a draft for it.

    Gold comes back too, or running out of time would tell it from real work, and use it up unscored.
    """
    lost = latest(worker)
    hit, unit = lost.hit, lost.gold
    if unit:
        gold.take_back(worker, unit)
    if not is_free_again(pool, worker, hit):
        return False
    _lease(pool, worker, hit, unit if unit and unit.open else None)
    return True


def latest(worker: Worker) -> Assignment:
    return Assignment.objects.filter(worker=worker).select_related("hit", "gold").latest("id")


def is_free_again(pool: Pool, worker: Worker, hit: Hit) -> bool:
    free = queues.offers(pool, worker, hit) if hit.role == Hit.Role.WORK else hit.open
    return free and money.can_lease(pool, hit)


def _lease(pool: Pool, worker: Worker, hit: Hit, unit: Hit | None = None, seen: exposure.Seen | None = None) -> None:
    """`unit` is the visible gold question to ask again. `seen` spares a query."""
    if hit.role != Hit.Role.WORK:
        unit = hit
    else:
        _take_seat(pool, hit)
        beside = KINDS[hit.kind].visible_gold
        if beside and pool.uses_gold and not unit and _asks_visibly(pool, worker):
            unit = gold.draw_visible(pool, worker, beside)
    if unit:
        gold.mark_dealt(worker, unit)
        if unit is not hit and unit.from_topic:
            exposure.note(pool, worker, unit)
            seen = None
    saw_source = (seen or exposure.of(worker, hit)).source if hit.blind_below else None
    exposure.note(pool, worker, hit, seen)
    pay = money.price(pool, hit.kind)
    now = timezone.now()
    assignment = Assignment(
        pool_id=pool.pk,
        hit_id=hit.pk,
        worker_id=worker.pk,
        wording_id=pool.wording_id,
        gold_id=unit.pk if unit else None,
        saw_source=saw_source,
        pay=pay,
        cost=money.with_fee(pool, pay),
        leased_at=now,
        expires_at=now + timedelta(minutes=pool.lease_minutes),
    )
    pool.committed += assignment.cost
    rows.insert_all([assignment])


def _asks_visibly(pool: Pool, worker: Worker) -> bool:
    if pool.gold_on_every_page:
        return True
    return roles.judges(pool, worker) and (worker.trust == Worker.Trust.PROBATION or gold.is_due(pool, worker))


def _take_seat(pool: Pool, hit: Hit) -> None:
    hit.taken += 1
    if hit.queue == Hit.Queue.START:
        hit.queue, hit.earmark = Hit.Queue.STARTED, money.topic_cost(pool)
        pool.earmarked += hit.earmark
        board.requeue(pool, hit)
    elif hit.taken == hit.seats:
        hit.ticket = None
    rows.update(hit, "taken", "queue", "earmark", "ticket")


def _why_none(pool: Pool) -> str:
    if pool.budget is not None and states.pause_if_broke(pool):
        return Worker.Wait.BUDGET
    return Worker.Wait.BARRED if claimable(pool).exists() else Worker.Wait.BUSY


def latest_end(pool: Pool, lease: Assignment) -> datetime:
    return lease.leased_at + MOST_LENGTHS * timedelta(minutes=pool.lease_minutes)


@needs_lock
def extend(pool: Pool, lease: Assignment) -> None:
    """The worker is still at it, so their time starts again, as far as `latest_end`."""
    now = timezone.now()
    wanted = min(now + timedelta(minutes=pool.lease_minutes), latest_end(pool, lease))
    if wanted > lease.expires_at:
        lease.expires_at = wanted
        rows.update(lease, "expires_at")
        Worker.objects.filter(pk=lease.worker_id).update(seen_at=now)  # or their sitting could lapse as idle


@needs_lock
def take_back(pool: Pool, lease: Assignment, loss: Assignment.Loss) -> None:
    """The worker gets the same task again if it is still free when they next ask."""
    lease.loss = loss
    release(pool, lease, Assignment.State.EXPIRED)
    Worker.objects.filter(pk=lease.worker_id).update(wait=Worker.Wait.EXPIRED)


@needs_lock
def release(pool: Pool, assignment: Assignment, state: Assignment.State) -> None:
    """End a lease without an answer, freeing its seat and its money."""
    assignment.state, assignment.ended_at = state, timezone.now()
    rows.update(assignment, "state", "ended_at", "loss")
    pool.committed -= assignment.cost
    hit = rows.get(Hit, assignment.hit_id)
    if hit.role != Hit.Role.WORK:
        return
    hit.taken -= 1
    hit.skips += state == Assignment.State.SKIPPED and assignment.loss != Assignment.Loss.REPORT
    board.requeue(pool, hit)
    rows.update(hit, "taken", "skips", "ticket")
    if hit.open and hit.skips >= MOST_SKIPS:
        give_up(pool, hit)


@needs_lock
def give_up(pool: Pool, hit: Hit) -> None:
    """Stop offering a HIT for good. Its topic goes on with the answers in hand."""
    hit.open, hit.given_up, hit.ticket = False, True, None
    rows.update(hit, "open", "given_up", "ticket")
    changes.report(pool.pk, [hit.topic])


@needs_lock
def reap(pool: Pool) -> int:
    """Take back the leases that have run out. Until then, a late answer still counts."""
    sittings.lapse_idle(pool)
    overdue = list(
        Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED, expires_at__lt=timezone.now())
    )
    for assignment in overdue:
        take_back(pool, assignment, Assignment.Loss.TIME)
    return len(overdue)
