"""Figures at once, however large the study: a large one is counted by an errand, and its last count is shown."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from functools import partial
from typing import Any, cast

from django.utils import timezone

from acquisition.background import errands
from acquisition.campaigns import _twins
from acquisition.jobs import findings, kinds, reports
from acquisition.models import Campaign, Errand, Job, Snapshot, Study
from acquisition.models.study import Progress
from acquisition.reports import _progress
from acquisition.reports.figures import report
from acquisition.studies import lifecycle

log = logging.getLogger(__name__)
MOST_PARAPHRASES, MOST_SOURCES, MOST_ANNOTATIONS = 10_000, 200_000, 3_000  # more are not counted in a request
_MOST_WITH_DIVERSITY, _MOST_COMPARED = 500, 2000
ALIGNMENT_WEIGHT = kinds.alignment.KIND.weight
GOOD_FOR = timedelta(minutes=1)
REST = 10  # after a count of 7 s, the next waits 70 s, which leaves the database to the workers
PRESUMED_DEAD = errands.PRESUMED_DEAD

Count = Callable[[], Mapping[str, Any] | None]


def of_campaign(campaign: Campaign) -> Snapshot:
    paraphrases = min(MOST_PARAPHRASES, _MOST_WITH_DIVERSITY) if campaign._is_specialised else MOST_PARAPHRASES
    limits: list[tuple[Any, int]] = [(campaign.sentences, paraphrases), (campaign.chains, MOST_SOURCES)]
    if campaign.has_machines:
        limits += [(rows, _MOST_COMPARED) for rows in (campaign.sentences, campaign.chains, _twins.sentences(campaign))]
    large = any(rows.order_by("id").values("id")[most : most + 1] for rows, most in limits)
    return _latest(campaign, "report", large=large)


def of_job(job: Job) -> Snapshot:
    return _latest(job, "report", large=_are_large([job]))


def of_findings(campaign: Campaign) -> Snapshot:
    """Apart from the campaign's report, as a small campaign can have large audits."""
    jobs = campaign.jobs.filter(kind__in=kinds.FINDINGS)
    return _latest(campaign, "findings", large=_are_large(jobs))


def _of_progress(study: Study) -> Snapshot:
    return _latest(study, "progress", large=_progress.is_large(study))


def _are_large(jobs: Iterable[Job]) -> bool:
    """By the annotations that they will have when complete."""
    return sum(job.pairs.count() * job.raters * kinds.of(job).weight for job in jobs) > MOST_ANNOTATIONS


def _counter(study: Study, subject: str) -> Count:
    if subject == "progress":
        return partial(_progress.count, study)
    if isinstance(study, Campaign):
        return partial(findings.audit_findings if subject == "findings" else report, study)
    return partial(reports.report, cast(Job, study))


def _latest(study: Study, subject: str, *, large: bool) -> Snapshot:
    if not large:
        return Snapshot(content=json.dumps(_counter(study, subject)()))
    now = timezone.now()
    snapshot, _ = Snapshot.objects.get_or_create(pool_id=study.pk, subject=subject, defaults={"due_at": now})
    if snapshot.due_at <= now:
        errands.schedule(study.pk, "snapshots")
    return snapshot


def _take_due(errand: Errand, progress: Progress) -> None:
    if study := lifecycle.of_pool(errand.pool_id or 0):
        for snapshot in study.snapshots.filter(due_at__lte=timezone.now()).defer("content"):
            _take(study, snapshot)


def _take(study: Study, snapshot: Snapshot) -> None:
    row, started = Snapshot.objects.filter(pk=snapshot.pk), timezone.now()
    try:
        content, now = json.dumps(_counter(study, snapshot.subject)()), timezone.now()
        row.update(content=content, taken_at=started, error="", due_at=now + max(GOOD_FOR, REST * (now - started)))
    except Exception as error:
        log.exception("counting %s failed, and will be tried again", study.slug)
        row.update(error=f"{type(error).__name__}: {error}"[:1000], due_at=timezone.now() + GOOD_FOR)
