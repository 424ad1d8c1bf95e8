"""What a worker does with a task. Each function takes the pool's lock, and is safe to repeat."""

from typing import Any

from django.utils import timezone

from hits import changes
from hits.db import rows
from hits.db.locking import locked, locked_reading
from hits.models import Assignment, Hit, Pool, Sitting, Worker
from hits.recruiting import sittings, waiting
from hits.trust import gold, grading, standing
from hits.work import leasing, reporting, writing

_AFRESH = rows.Join(
    "hits_assignment a JOIN hits_pool p ON p.id = a.pool_id JOIN hits_worker w ON w.id = a.worker_id "
    "LEFT JOIN hits_hit g ON g.id = a.gold_id WHERE a.id = %s",
    p=Pool,
    a=Assignment,
    w=Worker,
    g=Hit,
)


def ask(worker: Worker) -> Assignment | None:
    """The task that the worker holds, after leasing one if they held none."""
    with locked(worker.pool_id) as pool:
        return _lease_if_idle(pool, rows.get(Worker, worker.pk))


def submit(task: Assignment, answer: dict[str, Any], signals: dict[str, int] | None = None) -> Assignment:
    """Store an answer and lease the next task. The result's state tells whether the lease was still live."""
    hit = task.hit  # its role, topic and subject never change
    # The gold unit is read again too: it may have been retired during the lease.
    with locked_reading(task.pool_id, _AFRESH, task.pk) as (pool, task, worker, unit):
        if task.state != Assignment.State.LEASED:
            return task
        task.state, task.ended_at, task.counted = Assignment.State.SUBMITTED, timezone.now(), worker.counts
        task.answer, task.signals = answer, signals
        if unit:
            task.gold_correct = grading.grade(pool, worker, unit, answer)
        rows.update(task, "state", "ended_at", "counted", "answer", "signals", "gold_correct")
        pool.spent += task.cost
        worker.done += 1
        worker.earned += task.pay
        worker.seconds += (task.ended_at - task.leased_at).total_seconds()
        if hit.role == Hit.Role.WORK:
            if not task.counted:
                _drop_seat(hit.pk)
            if hit.kind == writing.KIND:
                writing.note_text(pool, worker, task)
            changes.report(pool.pk, [hit.topic], hit.subject)
        sittings.count_answer(worker, hit, unit)
        if task.gold_correct is not None:
            _record_grade(pool, worker, unit, task.gold_correct)
        leasing.lease_next(pool, worker)
        return task


def _record_grade(pool: Pool, worker: Worker, unit: Hit, correct: bool) -> None:
    grading.note(pool, worker, unit, correct)
    if standing.deserved(pool, worker) == worker.trust:
        rows.update(worker, "gold_seen", "gold_missed", "gold_run")
    else:
        standing.review(pool, worker)


def _drop_seat(hit_id: int) -> None:
    """The worker was excluded during the lease: they are paid, but their answer fills no seat."""
    hit = rows.get(Hit, hit_id)
    hit.seats -= 1
    hit.taken -= 1
    rows.update(hit, "seats", "taken")


def skip(task: Assignment, report: str = "") -> None:
    """`report` is one of `Report.Reason`, if the worker finds the text unfit. Too many reports are refused."""
    with locked(task.pool_id) as pool:
        task, worker = rows.get(Assignment, task.pk), rows.get(Worker, task.worker_id)
        if task.state == Assignment.State.LEASED:
            if report:
                reporting.record(pool, worker, task, report)
            leasing.release(pool, task, Assignment.State.SKIPPED)
            if reporting.misses_gold(worker, task) or _cuts_probation_short(pool, worker, task):
                task.gold_correct = False
                rows.update(task, "gold_correct")
                _record_grade(pool, worker, task.hit, False)
        _lease_if_idle(pool, worker)


def _cuts_probation_short(pool: Pool, worker: Worker, skipped: Assignment) -> bool:
    """Whether too few units are left to complete probation without the skipped one.

    Such a skip counts as a miss. Otherwise the worker could stay on probation, and never be judged.
    """
    return (
        worker.trust == Worker.Trust.PROBATION
        and worker.gold_seen + len(gold.unseen(pool, worker)) < pool.gold_min_seen
        and Hit.objects.filter(pk=skipped.hit_id, role=Hit.Role.GOLD, open=True).exists()
    )


def ask_for_time(task: Assignment) -> Assignment:
    """Extend the lease if it is still live. Gives the task as it is now."""
    with locked(task.pool_id) as pool:
        task = rows.get(Assignment, task.pk)
        if task.state == Assignment.State.LEASED:
            leasing.extend(pool, task)
        return task


def stop_waiting(worker: Worker) -> None:
    """End a sitting rather than wait for work. One that is sized by its work cannot, as waiting is part of that."""
    with locked(worker.pool_id) as pool:
        worker = rows.get(Worker, worker.pk)
        sitting = sittings.latest(worker)
        if sitting and may_stop_waiting(worker, sitting) and not leasing.current(worker):
            waiting.count(sitting, worker.seen_at)
            sittings.conclude(pool, sitting, Sitting.End.NO_WORK)


def may_stop_waiting(worker: Worker, sitting: Sitting) -> bool:
    is_waiting = bool(sitting.waiting_since) or worker.wait in leasing.NO_WORK
    return is_waiting and not (sitting.end or sitting.work_minutes) and worker.done > sitting.done_before


def leave(worker: Worker) -> None:
    """Someone without a sitting stops for now. Their task is freed, and is theirs again if they return in time."""
    with locked(worker.pool_id) as pool:
        worker = rows.get(Worker, worker.pk)
        if task := leasing.current(worker):
            leasing.take_back(pool, task, Assignment.Loss.FINISH)
        worker.left_at = timezone.now()
        rows.update(worker, "left_at")


def _lease_if_idle(pool: Pool, worker: Worker) -> Assignment | None:
    return leasing.current(worker) or (leasing.current(worker) if leasing.lease_next(pool, worker) else None)
