"""Work that nobody present can do."""

from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from hits.db.locking import needs_lock
from hits.models import Assignment, Change, Hit, Pool, Worker
from hits.work import leasing, queues

ACTIVE = timedelta(minutes=30)
_MOST_TRIED = 20  # each takes a search of the queues, in every sweep


def active_workers(pool: Pool) -> QuerySet[Worker]:
    recent = Worker.objects.filter(pool=pool.pk, seen_at__gte=timezone.now() - ACTIVE)
    return recent.exclude(trust=Worker.Trust.UNTRUSTED)


def stalled(pool: Pool, *, at_once: bool = False) -> QuerySet[Hit]:
    """The HITs that wait while nothing is under way, and none of the people who were here last can take one.

    Active workers must each have been turned away, unless `at_once`: then it is enough that they would be.
    """
    if (
        pool.state != Pool.State.RUNNING
        or Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED).exists()
        or Change.objects.filter(pool=pool.pk).exists()
        or not _all_turned_away(pool, at_once)
    ):
        return Hit.objects.none()
    return Hit.objects.filter(pool=pool.pk, ticket__isnull=False).order_by("queue", "ticket")


def _all_turned_away(pool: Pool, at_once: bool) -> bool:
    """A stall outlasts the visit of those who met it, and their reason for waiting may be out of date by then."""
    waits = set(active_workers(pool).values_list("wait", flat=True))
    if waits - {Worker.Wait.EXPIRED} == {Worker.Wait.BARRED}:
        return True
    if waits and not at_once:
        return False
    usable = Worker.objects.filter(pool=pool.pk).exclude(trust=Worker.Trust.UNTRUSTED)
    latest = list(usable.exclude(wait=Worker.Wait.EXPIRED).order_by("-seen_at")[:_MOST_TRIED])
    together = [worker for worker in latest if worker.seen_at >= latest[0].seen_at - ACTIVE]
    return bool(together) and not any(queues.find(pool, worker) for worker in together)


@needs_lock
def give_up_skipped(pool: Pool) -> None:
    """Give up stalled HITs that were skipped, once newcomers have had a lease's time to take them."""
    skipped = stalled(pool, at_once=True).filter(skips__gt=0).annotate(last=Max("assignments__ended_at"))
    for hit in skipped.filter(last__lt=timezone.now() - timedelta(minutes=pool.lease_minutes)):
        leasing.give_up(pool, hit)
