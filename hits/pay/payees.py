"""Whom to pay. An erased person's id is kept, encrypted, for as long as they are owed a cent."""

from collections.abc import Sequence

from cryptography.fernet import InvalidToken
from django.db.models import F, Sum

from hits.db import sealing
from hits.db.locking import locked, needs_lock
from hits.models import Payee, Payout, Pool, Worker
from hits.pay import money


def unpaid(worker: Worker) -> int:
    """What the worker would have earned on withdrawing now, and is not known to have received."""
    begun = worker.sittings.filter(end="", done_before__lt=worker.done).aggregate(sum=Sum("reward", default=0))
    sent = worker.payments.filter(payout__state=Payout.State.PAID).aggregate(
        sum=Sum(F("pay") + F("rewards"), default=0)
    )
    approved = worker.sittings.filter(approved=True, payout=None).aggregate(sum=Sum("reward", default=0))
    return max(worker.earnings + begun["sum"] - sent["sum"] - approved["sum"], 0) // money.CENT * money.CENT


def ids(pool_id: int, way: str | None = None) -> dict[int, str]:
    """By worker, the platform's id or the invitation's name, where there is one."""
    workers = Worker.objects.filter(pool=pool_id, **({"way": way} if way else {})).order_by("id")
    rows = workers.values_list("id", "platform_id", "payee__sealed_id")
    return {pk: name for pk, plain, sealed in rows if (name := _unsealed(sealed) if sealed else plain)}


def _unsealed(sealed: str) -> str:
    try:
        return sealing.unseal(sealed)
    except InvalidToken:  # the site's secret key has changed; their own completion code still finds them
        return ""


@needs_lock
def keep(pool: Pool, workers: Sequence[Worker]) -> None:
    """Call it just before they are erased."""
    for worker in Worker.objects.filter(pk__in=[each.pk for each in workers]).exclude(platform_id=""):
        if _awaits_pay(worker):
            Payee.objects.create(worker=worker, sealed_id=sealing.seal(worker.platform_id))


def forget_paid() -> None:
    for payee in Payee.objects.select_related("worker"):
        if not _awaits_pay(payee.worker):
            with locked(payee.worker.pool_id):
                if not _awaits_pay(Worker.objects.get(pk=payee.worker_id)):
                    payee.delete()


def _awaits_pay(worker: Worker) -> bool:
    """A payout may hold a fraction rounded up, and an order that Prolific has taken may yet fail."""
    unsettled = worker.payments.exclude(payout__state__in=[Payout.State.PAID, Payout.State.CANCELLED])
    unchecked = worker.payments.filter(payout__check_at__isnull=False)
    return bool(unpaid(worker)) or unsettled.exists() or unchecked.exists()
