"""How `hits` tells `acquisition` that a chain or a pair must be planned again.

The `Change` rows are the pending work. The message to Celery only wakes it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.module_loading import import_string

from hits import events
from hits.db import rows
from hits.db.locking import needs_lock
from hits.models import Change, Pool

CLAIM = timedelta(seconds=20)  # after this long, another process takes over from one that died
LONGEST_BACK_OFF = 300
_FAILURES_TO_TELL = 3  # fewer may be a passing fault


@needs_lock
def report(pool_id: int, topics: Iterable[int | None], subject: int | None = None) -> None:
    """Ask for another look at these topics. `subject` says that the only news is an answer to a HIT about it."""
    new = [Change(pool_id=pool_id, topic=topic, subject=subject) for topic in topics if topic is not None]
    rows.insert_all(new)
    if new and subject is None:
        review_harvest(pool_id)
    transaction.on_commit(import_string(settings.HITS_WAKE), robust=True)


@needs_lock
def review_harvest(pool_id: int) -> None:
    """A verdict that was settled may no longer be, so the gold that was harvested needs another look."""
    Pool.objects.filter(pk=pool_id, harvest_due__gt=0).update(harvest_due=0)


@needs_lock
def report_gradually(pool_id: int, topics: Sequence[int], a_second: int) -> None:
    """As `report`, but only so many fall due each second, so that answers do not queue behind them all."""
    report(pool_id, topics[:a_second])
    now = timezone.now()
    later = ((topic, now + timedelta(seconds=n // a_second)) for n, topic in enumerate(topics[a_second:], a_second))
    rows.insert_like(Change(pool_id=pool_id), ("topic", "due_at"), later)


def claim(limit: int, pool_id: int | None = None) -> dict[int, list[int]]:
    """The topics of some due Changes, by pool. A claim only saves work: two processes on one topic do no harm."""
    now = timezone.now()
    due = Change.objects.filter(due_at__lte=now)
    if pool_id is not None:
        due = due.filter(pool=pool_id)
    if not due.exists():  # spares SQLite its write lock when there is nothing to do
        return {}
    with transaction.atomic():
        found = list(
            due.select_for_update(skip_locked=True).order_by("due_at").values_list("id", "pool", "topic")[:limit]
        )
        Change.objects.filter(pk__in=[pk for pk, _, _ in found]).update(due_at=now + CLAIM)
    topics = defaultdict(list)
    for _, pool, topic in found:
        topics[pool].append(topic)
    return topics


def subjects(pool_id: int, topics: Iterable[int]) -> dict[int, set[int] | None]:
    """For each topic that has Changes: the subjects with new answers, or None if anything may have changed."""
    found: dict[int, set[int] | None] = {}
    for topic, subject in Change.objects.filter(pool=pool_id, topic__in=topics).values_list("topic", "subject"):
        known = found.get(topic, set())
        found[topic] = None if known is None or subject is None else known | {subject}
    return found


@needs_lock
def clear(pool_id: int, topics: Iterable[int]) -> None:
    """Mark these topics as seen to. Call it under the lock under which their facts were read."""
    Change.objects.filter(pool=pool_id, topic__in=topics).delete()


@transaction.atomic
def back_off(pool_id: int, topic: int, error: Exception) -> None:
    changes = Change.objects.filter(pool=pool_id, topic=topic)
    failures = (changes.aggregate(most=Max("failures"))["most"] or 0) + 1
    changes.update(
        failures=failures,
        error=f"{type(error).__name__}: {error}"[:1000].replace("\0", ""),
        due_at=timezone.now() + timedelta(seconds=min(2 ** min(failures, 10), LONGEST_BACK_OFF)),
    )
    if failures >= _FAILURES_TO_TELL:
        message = (
            f"Background work keeps failing with {type(error).__name__}, so some of the study cannot move. "
            "No answer is lost, and it is tried again. The study's page shows the error."
        )
        events.begin(pool_id, events.Kind.FAILING, message)


def work_is_coming(pool: Pool) -> bool:
    """Whether answers are waiting for the background step that posts what follows from them."""
    return Change.objects.filter(pool=pool.pk, failures=0).exists()
