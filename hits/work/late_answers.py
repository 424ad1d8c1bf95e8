"""Answers that come after their task was taken back. They are stored and paid, and count towards nothing.

Nobody checks a late answer, so it must never be the easy way to earn. Each costs a whole lease of waiting, none can be
saved up while doing other tasks, and a person can have only a few more late answers than answers in time.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone

from hits.db.locking import locked, needs_lock
from hits.models import Assignment, Pool, Sitting, Worker
from hits.pay import money
from hits.recruiting import sittings
from hits.trust import gold
from hits.work import leasing

State, Loss = Assignment.State, Assignment.Loss
WITHIN = timedelta(days=1)
SPARE = 3  # late answers that a person may have beyond the number of their answers in time


def is_welcome(worker: Worker, task: Assignment) -> bool:
    """Whether the task was lost lately, not by the worker's own choice, and within the limits above."""
    if task.state != State.EXPIRED or task.loss not in (Loss.TIME, Loss.ERASURE) or worker.withdrawn_at:
        return False
    sitting = sittings.latest(worker)
    if (sitting and sitting.late_check == Sitting.Check.DENIED) or timezone.now() - _held_until(task) > WITHIN:
        return False
    theirs = Assignment.objects.filter(worker__pool=task.pool_id, worker__person=worker.person)
    has_moved_on = worker.assignments.filter(pk__gt=task.pk).exclude(state__in=[State.EXPIRED, State.LEASED]).exists()
    if has_moved_on or theirs.filter(hit=task.hit_id).exclude(state=State.EXPIRED).exists():
        return False
    late = theirs.filter(state=State.LATE, loss=Loss.TIME).count()
    return task.loss == Loss.ERASURE or late < SPARE + theirs.filter(state=State.SUBMITTED).count()


def submit(task: Assignment, answer: dict[str, Any]) -> Assignment:
    """Lease the same task again if it is free, or else store the answer as late. Gives the task as it is now."""
    with locked(task.pool_id) as pool:
        task = Assignment.objects.select_related("hit", "gold", "worker").get(pk=task.pk)
        worker = task.worker
        if _is_next(worker, task) and leasing.is_free_again(pool, worker, task.hit):
            # A sitting that has run its course would end here, and must first be credited with this answer.
            sitting = sittings.latest(worker)
            if not (sitting and sittings.reason_to_end(pool, worker, sitting)):
                leasing.lease_next(pool, worker)
        if is_welcome(worker, task):
            _store(pool, worker, task, answer)
        return task


@needs_lock
def pay_owed(pool: Pool) -> None:
    """Pay the late answers that the budget now has room for, oldest first. An erased person can no longer be paid."""
    for task in pool.assignments.filter(owed__isnull=False, worker__erased_at=None).order_by("ended_at"):
        if task.owed and money.fits(pool, cost := money.with_fee(pool, task.owed)):
            Assignment.objects.filter(pk=task.pk).update(pay=task.owed, cost=cost, owed=None)
            Worker.objects.filter(pk=task.worker_id).update(earned=F("earned") + task.owed)
            pool.committed += cost
            pool.spent += cost


def _held_until(task: Assignment) -> datetime:
    return task.ended_at or task.expires_at


def _is_next(worker: Worker, task: Assignment) -> bool:
    """Whether this is the task that `leasing.lease_next` would try to give back."""
    return worker.wait == Worker.Wait.EXPIRED and leasing.latest(worker).hit_id == task.hit_id


def _store(pool: Pool, worker: Worker, task: Assignment, answer: dict[str, Any]) -> None:
    if _is_next(worker, task):
        worker.wait = ""
        if unit := leasing.latest(worker).gold:
            gold.take_back(worker, unit)
    if not money.fits(pool, task.cost):
        task.owed, task.pay, task.cost = task.pay, 0, 0
    task.state, task.answer = State.LATE, answer
    task.save(update_fields=["state", "answer", "pay", "cost", "owed"])
    pool.committed += task.cost
    pool.spent += task.cost
    worker.done += 1
    worker.earned += task.pay
    worker.seconds += (_held_until(task) - task.leased_at).total_seconds()
    worker.save(update_fields=["wait", "gold_dealt", "done", "earned", "seconds"])
    sittings.count_answer(worker, task.hit, task.gold)
