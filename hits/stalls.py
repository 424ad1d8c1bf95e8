"""Work that nobody present can do."""

from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from hits import leasing
from hits.locking import needs_lock
from hits.models import Assignment, Change, Hit, Pool, Worker

ACTIVE = timedelta(minutes=30)


def active_workers(pool: Pool) -> QuerySet[Worker]:
    recent = Worker.objects.filter(pool=pool.pk, seen_at__gte=timezone.now() - ACTIVE)
    return recent.exclude(trust=Worker.Trust.UNTRUSTED)


def stalled(pool: Pool) -> QuerySet[Hit]:
    """The HITs that wait while nothing is under way and every active worker has been turned away."""
    waits = set(active_workers(pool).values_list("wait", flat=True))
    if (
        pool.state != Pool.State.RUNNING
        or Worker.Wait.BARRED not in waits
        or not waits <= {Worker.Wait.BARRED, Worker.Wait.EXPIRED}
        or Assignment.objects.filter(pool=pool.pk, state=Assignment.State.LEASED).exists()
        or Change.objects.filter(pool=pool.pk).exists()
    ):
        return Hit.objects.none()
    return Hit.objects.filter(pool=pool.pk, ticket__isnull=False).order_by("queue", "ticket")


@needs_lock
def give_up_skipped(pool: Pool) -> None:
    """Give up stalled HITs that were skipped, once newcomers have had a lease's time to take them."""
    skipped = stalled(pool).filter(skips__gt=0).annotate(last=Max("assignments__ended_at"))
    for hit in skipped.filter(last__lt=timezone.now() - timedelta(minutes=pool.lease_minutes)):
        leasing.give_up(pool, hit)
