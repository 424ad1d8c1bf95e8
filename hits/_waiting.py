"""A sitting without a task waits, up to a limit, while work is on its way or the study is paused."""

from datetime import timedelta

from django.utils import timezone

from hits import rows, sittings, states
from hits._timing import Use
from hits.models import Assignment, Pool, Sitting

FOR_WORK = timedelta(minutes=3)
_LEAD_TO_MORE = ("paraphrase", "grammaticality", "equivalence", "collecting")


def limit(pool: Pool) -> timedelta:
    return sittings._LONGEST_PAUSE if pool.state == Pool.State.PAUSED else FOR_WORK


def goes_on(pool: Pool, sitting: Sitting) -> bool:
    """Whether the sitting should wait. If so, the wait has begun."""
    now = timezone.now()
    if sitting.waiting_since and now - sitting.waiting_since >= limit(pool):
        return False
    if pool.state == Pool.State.RUNNING and not _work_is_on_its_way(pool):
        return False
    if sitting.waiting_since is None:
        sitting.waiting_since = now
        rows.update(sitting, "waiting_since")
    return True


def _work_is_on_its_way(pool: Pool) -> bool:
    held = Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED, hit__kind__in=_LEAD_TO_MORE)
    return held.exists() or states.work_is_coming(pool)


def stop(sitting: Sitting, longest: timedelta) -> None:
    """The wait counts towards the sitting. Someone who was away for longer was not waiting all that time."""
    if sitting.waiting_since:
        waited = min(timezone.now() - sitting.waiting_since, longest)
        sitting.waiting_since = None
        sittings._count(sitting, {Use.WAITING: round(waited.total_seconds(), 1)})
