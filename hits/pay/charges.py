"""Money for calls to a paid service, such as a model's tokens, in the same account as workers' pay.

A call reserves the most that it can cost, and then spends what it did cost. One whose cost never becomes known spends
all that it reserved. A cost that the budget cannot hold, as when a server ignores its limit, waits in `Pool.overdrawn`.
"""

from datetime import timedelta

from django.db.models import QuerySet, Sum
from django.utils import timezone

from hits.db.locking import needs_lock
from hits.models import Charge, Pool
from hits.pay import money


def affordable(pool: Pool, most: int, *, leaving: int = 0) -> bool:
    """Whether a call can be paid for and leave enough for the topics that people have started, and `leaving` more."""
    return money.fits(pool, most) and money.fits_beside_started_work(pool, most + leaving)


def reserved() -> QuerySet[Charge]:
    return Charge.objects.filter(reserved_until__isnull=False)


def overdue() -> QuerySet[Charge]:
    return reserved().filter(reserved_until__lt=timezone.now())


def spent(pool: Pool) -> int:
    """The charges' part of `Pool.spent`."""
    found = Pool.objects.filter(pk=pool.pk, charges__reserved_until=None).values_list("overdrawn")
    return sum(total - overdrawn for overdrawn, total in found.annotate(total=Sum("charges__cost", default=0)))


@needs_lock
def reserve(pool: Pool, purpose: str, most: int, lasting: timedelta) -> Charge:
    """Ask `affordable` first."""
    pool.committed += most
    return Charge.objects.create(pool_id=pool.pk, purpose=purpose, cost=most, reserved_until=timezone.now() + lasting)


@needs_lock
def settle(pool: Pool, charge: Charge, cost: int) -> bool:
    """Spend `cost` in place of the reservation. False if it has been settled before."""
    if not reserved().filter(pk=charge.pk).update(cost=cost, reserved_until=None):
        return False
    covered = min(cost, charge.cost)
    pool.committed -= charge.cost - covered
    pool.spent += covered
    _owe(pool, cost - covered)
    return True


@needs_lock
def spend_unreserved(pool: Pool, purpose: str, cost: int) -> None:
    """For calls that were made before their price was known."""
    Charge.objects.create(pool_id=pool.pk, purpose=purpose, cost=cost)
    _owe(pool, cost)


@needs_lock
def book_overdrawn(pool: Pool) -> None:
    """Move into `spent` as much of `overdrawn` as the budget has room for beside started topics."""
    _owe(pool, 0)


def _owe(pool: Pool, more: int) -> None:
    if owed := pool.overdrawn + more:
        room = owed if pool.budget is None else max(pool.budget - pool.committed - pool.earmarked, 0)
        booked = min(owed, room)
        pool.committed += booked
        pool.spent += booked
        if pool.overdrawn != owed - booked:
            pool.overdrawn = owed - booked
            pool.save(update_fields=["overdrawn"])
