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
from hits.work import board, queues

MOST_SKIPS = 5  # a HIT that so many people skip is given up
MOST_LENGTHS = 3  # a lease can be extended to so many times `lease_minutes`
NO_WORK = (Worker.Wait.BUSY, Worker.Wait.BARRED, Worker.Wait.BUDGET)


def current(worker: Worker) -> Assignment | None:
    return rows.first(Assignment, "worker_id = %s AND state = 'leased'", worker.pk)


@needs_lock
def lease_next(pool: Pool, worker: Worker) -> bool:
    """Lease a task to a worker who holds none, or note why there is none. Saves the worker.

    Says whether there was one, which `current` then gives.
    """
    sitting = sittings.latest(worker)
    served = _serve_sitting(pool, worker, sitting) if sitting else _serve(pool, worker)
    worker.seen_at, worker.left_at = timezone.now(), None
    rows.update(worker, "cursors", "gold_dealt", "wait", "seen_at", "left_at", "done", "earned", "seconds")
    return served


def _serve(pool: Pool, worker: Worker, *, winding_up: bool = False) -> bool:
    if worker.questions_due:
        return False
    if pool.state != Pool.State.RUNNING or not worker.counts or worker.practice_step is not None:
        return False
    if worker.wait == Worker.Wait.EXPIRED and _lease_again(pool, worker):
        worker.wait = ""
        return True
    hit = _choose(pool, worker, winding_up)
    if hit is None and reap(pool):
        hit = _choose(pool, worker, winding_up)
    if hit:
        _lease(pool, worker, hit)
    worker.wait = "" if hit else _why_none(pool)
    return hit is not None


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
        if _serve(pool, worker, winding_up=bool(sitting.work_minutes) and queues.few_topics_left(pool)):
            waiting.stop(sitting)
            return True
        if worker.practice_step is not None or worker.questions_due:
            return False
    sitting = rows.get(Sitting, sitting.pk)  # a pause for the budget may just have ended it
    if not sitting.end and (end or not waiting.goes_on(pool, sitting)):
        sittings.conclude(pool, sitting, end or Sitting.End.NO_WORK)
    return False


def _choose(pool: Pool, worker: Worker, winding_up: bool) -> Hit | None:
    hit = queues.find(pool, worker, widest_first=winding_up)
    if worker.trust == Worker.Trust.PROBATION:
        unit = gold.draw(pool, worker)
    elif hit and gold.is_due(pool, worker):
        unit = gold.draw(pool, worker, [hit.kind])
    else:
        unit = None
    if unit is None:
        return hit
    # If no real task waits, probation may buy nothing, so it must leave the earmarks of started topics alone.
    fits = money.fits if hit else money.fits_beside_started_work
    return unit if fits(pool, money.with_fee(pool, money.price(pool, unit.kind))) else None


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


def _lease(pool: Pool, worker: Worker, hit: Hit, unit: Hit | None = None) -> None:
    """`unit` is the visible gold question to ask again."""
    if hit.role != Hit.Role.WORK:
        unit = hit
    else:
        _take_seat(pool, hit)
        beside = KINDS[hit.kind].visible_gold
        if beside and pool.uses_gold and not unit and _asks_visibly(pool, worker):
            unit = gold.draw_visible(pool, worker, beside)
    if unit:
        gold.mark_dealt(worker, unit)
    pay = money.price(pool, hit.kind)
    now = timezone.now()
    assignment = Assignment(
        pool_id=pool.pk,
        hit_id=hit.pk,
        worker_id=worker.pk,
        wording_id=pool.wording_id,
        gold_id=unit.pk if unit else None,
        pay=pay,
        cost=money.with_fee(pool, pay),
        leased_at=now,
        expires_at=now + timedelta(minutes=pool.lease_minutes),
    )
    pool.committed += assignment.cost
    rows.insert_all([assignment])


def _asks_visibly(pool: Pool, worker: Worker) -> bool:
    return pool.gold_on_every_page or worker.trust == Worker.Trust.PROBATION or gold.is_due(pool, worker)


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
