"""Noting what researchers should hear of. Call these in the transaction of the cause; the background does the telling.

A message leaves the site by mail and webhook, so it must hold no secret, no worker's text and no worker's id.
"""

from datetime import timedelta

from django.utils import timezone

from hits import money, outstanding
from hits.models import Payout, Pool
from hits.models._event import Event

Kind = Event.Kind
RELAPSE = timedelta(minutes=30)  # a trouble that is back within this time is still the same one


def record(pool_id: int, kind: str, message: str, *, occurrence: str = "") -> None:
    """Note one event. Of several calls that name the same `occurrence`, such as "payout 3", only the first counts."""
    if occurrence and Event.objects.filter(pool=pool_id, kind=kind, occurrence=occurrence).exists():
        return  # spares a sweep the write
    event = Event(pool_id=pool_id, kind=Kind(kind), message=message, occurrence=occurrence)
    Event.objects.bulk_create([event], ignore_conflicts=True)


def begin(pool_id: int, kind: str, message: str) -> None:
    """Note a state of affairs, once however often it is noticed before `end`."""
    events = Event.objects.filter(pool=pool_id, kind=kind)
    if events.filter(ongoing=True).exists():
        return
    # Whoever has taken the brake off believes that people are coming in, so they must hear if it is back.
    recent = events.filter(ended_at__gte=timezone.now() - RELAPSE).exclude(kind=Kind.BRAKED)
    if not recent.update(ongoing=True, ended_at=None):
        event = Event(pool_id=pool_id, kind=Kind(kind), message=message, ongoing=True)
        Event.objects.bulk_create([event], ignore_conflicts=True)


def end(pool_id: int, kind: str) -> None:
    Event.objects.filter(pool=pool_id, kind=kind, ongoing=True).update(ongoing=False, ended_at=timezone.now())


def entered(pool: Pool) -> None:
    """The pool has just come into its state from another."""
    spent = f"{money._in_words(pool, pool.spent)} is spent"
    if pool.state == Pool.State.FINISHED:
        ended = f"{'A researcher closed it' if pool.closed else 'All work is done'}. {spent}."
        record(pool.pk, Kind.FINISHED, " ".join([ended, *outstanding.to_do(pool)]))
    elif pool.reason == Pool.Reason.BUDGET:
        remedy = "The study's page shows where the money went, and what you can do."
        record(pool.pk, Kind.PAUSED, f"The budget is used up: {spent}, and the rest pays for no more work. {remedy}")
    elif pool.state == Pool.State.PAUSED:
        record(pool.pk, Kind.PAUSED, "A researcher paused it. No tasks are given out until it is resumed.")


def payment_unknown(payout: Payout) -> None:
    message = (
        f"Payout {payout.pk}, of {money.to_text(payout.total)} {payout.pool.currency}, was sent to Prolific, and "
        "no clear answer came back. Do not send it again: look on Prolific, then mark it as paid or not paid."
    )
    record(payout.pool_id, Kind.UNKNOWN_PAYMENT, message, occurrence=f"payout {payout.pk}")
