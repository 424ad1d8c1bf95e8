"""Events that researchers are notified of. Call these in the transaction of the cause; they are sent later.

A message leaves the site by mail and webhook, so it must hold no secret, no worker's text and no worker's id.
"""

from datetime import timedelta

from django.utils import timezone

from hits.models.event import Event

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
