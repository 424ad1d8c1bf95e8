"""The promise, made on the consent page, to anonymise a study so many days after it has finished."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from hits.models import Pool

ERRAND = "ending"


def check(study: Pool, before: int | None) -> None:
    days = study.anonymise_after_days
    if before is not None and (days is None or days > before) and study.workers.filter(simulated=False).exists():
        fault = f"People have agreed to take part on a promise of {before}, so the number can only go down."
        raise ValidationError({"anonymise_after_days": fault})


def due_at(study: Pool) -> datetime | None:
    if study.anonymise_after_days is None or study.finished_at is None or study.anonymised_at:
        return None
    return study.finished_at + timedelta(days=study.anonymise_after_days)


def is_due(study: Pool) -> bool:
    return (at := due_at(study)) is not None and at <= timezone.now()


def waiting() -> Iterator[int]:
    """The studies that are to be anonymised by now, and those whose deletion has begun."""
    promised = Pool.objects.filter(anonymise_after_days__isnull=False, finished_at__isnull=False, anonymised_at=None)
    yield from (
        study.pk for study in promised.only("anonymise_after_days", "finished_at", "anonymised_at") if is_due(study)
    )
    yield from Pool.objects.filter(deleted_at__isnull=False).values_list("pk", flat=True)
