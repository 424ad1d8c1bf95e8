"""A sitting without a task waits, up to a limit, while work is on its way or the study is paused."""

from datetime import datetime, timedelta

from django.utils import timezone

from hits import changes
from hits.models import Assignment, Pool, Sitting
from hits.pay.timing import Use
from hits.recruiting import sittings
from hits.recruiting.places import claimable

FOR_WORK = timedelta(minutes=5)
_LONGEST_STEP = timedelta(minutes=1)  # someone who has not asked for longer was away, and not waiting
_LEAD_TO_MORE = ("paraphrase", "grammaticality", "equivalence", "check", "collecting")


def limit(pool: Pool) -> timedelta:
    return sittings.LONGEST_PAUSE if pool.state == Pool.State.PAUSED else FOR_WORK


def count(sitting: Sitting, last_asked: datetime) -> None:
    """Waiting is part of the sitting."""
    if sitting.waiting_since and not sitting.end:
        waited = min(timezone.now() - last_asked, _LONGEST_STEP)
        sittings.count(sitting, {Use.WAITING: waited.total_seconds()})


def goes_on(pool: Pool, sitting: Sitting, *, is_deferred: bool = False) -> bool:
    """Whether the sitting should wait. If so, the wait has begun. `is_deferred`: a task is kept from it for now."""
    now = timezone.now()
    if sitting.waiting_since and now - sitting.waiting_since >= limit(pool):
        return False
    if pool.state == Pool.State.RUNNING and not is_deferred and not _work_is_on_its_way(pool):
        return False
    if sitting.waiting_since is None:
        sitting.waiting_since = now
        sitting.save(update_fields=["waiting_since"])
    return True


def _work_is_on_its_way(pool: Pool) -> bool:
    """Someone holds a task whose answer will bring others, or is about to take one, or has just answered."""
    held = Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED, hit__kind__in=_LEAD_TO_MORE)
    practising = sittings.under_way(pool).filter(worker__practice_step__isnull=False)
    return held.exists() or changes.work_is_coming(pool) or (practising.exists() and claimable(pool).exists())


def stop(sitting: Sitting) -> None:
    if sitting.waiting_since:
        sitting.waiting_since = None
        sitting.save(update_fields=["waiting_since"])
