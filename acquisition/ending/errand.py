"""The background's part: keeping the promise to anonymise, and removing the rows of a deleted study."""

from datetime import timedelta

from django.utils import timezone

from acquisition.background import errands
from acquisition.ending import anonymising, deleting
from acquisition.models import Errand
from acquisition.models.study import Progress
from acquisition.studies import lifecycle, retention
from hits import events
from hits.errors import Refused

AGAIN = timedelta(minutes=10)


def run_errand(errand: Errand, progress: Progress) -> None:
    study = lifecycle.of_pool(errand.pool_id or 0)
    if study and study.deleted_at:
        deleting.remove(study)
    elif study and retention.is_due(study):
        try:
            anonymising.anonymise(study, None)
        except Refused as refusal:
            message = f"Workers were promised that it would be anonymised by now. {refusal}"
            events.record(study.pk, events.Kind.STALLED, message, occurrence="anonymise")
            errands.schedule(study.pk, retention.ERRAND, timezone.now() + AGAIN)
