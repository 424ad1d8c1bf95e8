"""Whose answers count."""

from fractions import Fraction

from django.db.models import F

from hits import changes
from hits.db.locking import needs_lock
from hits.models import Assignment, Hit, Pool, Worker
from hits.trust import runs


def deserved(pool: Pool, worker: Worker) -> Worker.Trust:
    if worker.withdrawn_at:
        return Worker.Trust.UNTRUSTED
    if worker.ruling is not None:
        return Worker.Trust.TRUSTED if worker.ruling else Worker.Trust.UNTRUSTED
    on_record = by_gold(pool, worker.gold_seen, worker.gold_missed)
    has_turned = on_record == Worker.Trust.TRUSTED and runs.has_failed(pool, worker.gold_run)
    return Worker.Trust.UNTRUSTED if has_turned else on_record


def by_gold(pool: Pool, seen: int, missed: int) -> Worker.Trust:
    allowed = Fraction(str(pool.gold_max_miss))  # in floats, 0.3 * 10 is less than 3, and exactly 30% must pass
    if seen >= pool.gold_min_seen:
        return Worker.Trust.UNTRUSTED if missed > allowed * seen else Worker.Trust.TRUSTED
    if pool.gold_clean_start is None:
        return Worker.Trust.PROBATION
    if missed > allowed * pool.gold_min_seen:
        return Worker.Trust.UNTRUSTED
    # Hidden gold makes up the rest. A miss there brings back the rest of the probation.
    is_clean = seen >= pool.gold_clean_start and not missed and pool.gold_rate > 0
    return Worker.Trust.TRUSTED if is_clean else Worker.Trust.PROBATION


@needs_lock
def review(pool: Pool, worker: Worker) -> None:
    """Save the worker's gold record and ruling, and bring their trust and their past answers in line."""
    counted = worker.counts
    worker.trust = deserved(pool, worker)
    worker.save(update_fields=["trust", "ruling", "gold_seen", "gold_missed", "gold_run"])
    if worker.counts != counted:
        _recount(pool, worker)


def _recount(pool: Pool, worker: Worker) -> None:
    """Start or stop counting a worker's answers. This asks for no new answer: the next planning decides that."""
    answers = Assignment.objects.filter(worker=worker, state=Assignment.State.SUBMITTED)
    answers.update(counted=worker.counts)
    hits = Hit.objects.filter(pk__in=answers.values("hit"), role=Hit.Role.WORK)
    step = 1 if worker.counts else -1
    hits.update(seats=F("seats") + step, taken=F("taken") + step)
    changes.report(pool.pk, set(hits.values_list("topic", flat=True)))
