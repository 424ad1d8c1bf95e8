"""A report at once, however large the campaign: a large one is counted on a thread, and its last count is shown."""

import logging
import threading
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from acquisition.models import Campaign, Snapshot
from acquisition.reports.figures import report

log = logging.getLogger(__name__)
MOST_PARAPHRASES, MOST_SOURCES = 10_000, 200_000  # that are counted during a request
GOOD_FOR = timedelta(minutes=1)
REST = 10  # times the length of a count, so that counting leaves the database to the workers
PRESUMED_DEAD = timedelta(minutes=5)


def latest(campaign: Campaign) -> Snapshot:
    """`taken_at` is None when `figures` are fresh, and `figures` is None until a first count is done."""
    if not _is_large(campaign):
        return Snapshot(figures=report(campaign))
    now = timezone.now()
    snapshot, _ = Snapshot.objects.get_or_create(campaign=campaign, defaults={"due_at": now})
    due = Snapshot.objects.filter(pk=campaign.pk, due_at__lte=now)
    if snapshot.due_at <= now and due.update(due_at=now + PRESUMED_DEAD):
        threading.Thread(target=_take, args=[campaign], name="snapshot", daemon=True).start()
    return snapshot


def _is_large(campaign: Campaign) -> bool:
    limits = ((campaign.sentences, MOST_PARAPHRASES), (campaign.chains, MOST_SOURCES))
    return any(rows.order_by("id").values("id")[most : most + 1] for rows, most in limits)


def _take(campaign: Campaign) -> None:
    row, started = Snapshot.objects.filter(pk=campaign.pk), timezone.now()
    try:
        figures, now = report(campaign), timezone.now()
        row.update(figures=figures, taken_at=started, error="", due_at=now + max(GOOD_FOR, REST * (now - started)))
    except Exception as error:
        log.exception("counting %s failed, and will be tried again", campaign.slug)
        row.update(error=f"{type(error).__name__}: {error}"[:1000], due_at=timezone.now() + GOOD_FOR)
    finally:
        connection.close()
