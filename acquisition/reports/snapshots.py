"""Figures at once, however large the study.

A small study is counted for each request. A large one's count is stored, and serves until the study changes. After
that a page shows it with its date while an errand counts again, and REST waits for a new count.
"""

import json
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, cast

from django.db import OperationalError
from django.utils import timezone

from acquisition import __version__
from acquisition.background import errands
from acquisition.campaigns import machine_chains
from acquisition.jobs import findings, kinds, reports
from acquisition.models import Campaign, Errand, Job, Snapshot, Study
from acquisition.models.study import Progress
from acquisition.reports import progress
from acquisition.reports.figures import report
from acquisition.studies import lifecycle

log = logging.getLogger(__name__)
MOST_PARAPHRASES, MOST_SOURCES, MOST_ANNOTATIONS = 10_000, 200_000, 3_000  # more are not counted in a request
_MOST_WITH_DIVERSITY, _MOST_COMPARED = 500, 2000
_SHAPE = 3  # raise it when a report gains or loses a name, so that no stored count is read as a new one
GOOD_FOR = timedelta(minutes=1)
REST = 10  # after a count of 7 s, the next waits 70 s, which leaves the database to the workers


def of_campaign(campaign: Campaign, *, wait: bool = False) -> Snapshot:
    paraphrases = min(MOST_PARAPHRASES, _MOST_WITH_DIVERSITY) if campaign.is_specialised else MOST_PARAPHRASES
    limits: list[tuple[Any, int]] = [(campaign.sentences, paraphrases), (campaign.chains, MOST_SOURCES)]
    if campaign.has_machines:
        limits += [
            (rows, _MOST_COMPARED) for rows in (campaign.sentences, campaign.chains, machine_chains.sentences(campaign))
        ]
    large = any(rows.order_by("id").values("id")[most : most + 1] for rows, most in limits)
    return _latest(campaign, "report", large=large, wait=wait)


def of_job(job: Job, *, wait: bool = False) -> Snapshot:
    return _latest(job, "report", large=_are_large([job]), wait=wait)


def of_findings(campaign: Campaign) -> Snapshot:
    """Apart from the campaign's report, as a small campaign can have large audits."""
    jobs = campaign.jobs.filter(kind__in=kinds.FINDINGS)
    return _latest(campaign, "findings", large=_are_large(jobs))


def of_progress(study: Study) -> Snapshot:
    return _latest(study, "progress", large=progress.is_large(study))


def _are_large(jobs: Iterable[Job]) -> bool:
    """By the annotations that they will have when complete."""
    return sum(job.pairs.count() * job.raters * kinds.of(job).weight for job in jobs) > MOST_ANNOTATIONS


def _count(study: Study, subject: str) -> Mapping[str, Any] | None:
    if subject == "progress":
        return progress.count(study)
    if isinstance(study, Campaign):
        return findings.audit_findings(study) if subject == "findings" else report(study)
    return reports.report(cast(Job, study))


def _revisions(study: Study, subject: str) -> str:
    """What a count depends on. `study` is read before it is counted, so a change meanwhile outdates the count."""
    found = [(study.pk, study.revision)]
    if isinstance(study, Campaign) and subject == "findings":
        found += study.jobs.order_by("pk").values_list("pk", "revision")
    elif isinstance(study, Job) and study.drawn_from_id:
        found += Campaign.objects.filter(pk=study.drawn_from_id).values_list("pk", "revision")
    return " ".join([f"{__version__}/{_SHAPE}", *(f"{pk}:{revision}" for pk, revision in found)])


def _latest(study: Study, subject: str, *, large: bool, wait: bool = False) -> Snapshot:
    """Only an outdated count has a date. With `wait` there is none such."""
    if not large:
        return Snapshot(content=json.dumps(_count(study, subject)))
    stored = study.snapshots.filter(subject=subject).first()
    if stored and stored.counted_from == _revisions(study, subject):
        return Snapshot(content=stored.content)
    if wait:
        return Snapshot(content=_count_and_store(study, subject))
    now = timezone.now()
    stored = stored or Snapshot.objects.get_or_create(pool_id=study.pk, subject=subject, defaults={"due_at": now})[0]
    if stored.due_at <= now:
        errands.schedule(study.pk, "snapshots")
    # Another release's figures may have other names.
    return stored if stored.counted_from.startswith(f"{__version__}/{_SHAPE} ") else Snapshot(error=stored.error)


def _count_and_store(study: Study, subject: str) -> str:
    started, revisions = timezone.now(), _revisions(study, subject)
    content, now = json.dumps(_count(study, subject)), timezone.now()
    due_at = now + max(GOOD_FOR, REST * (now - started))
    values = {"content": content, "counted_from": revisions, "taken_at": started, "error": "", "due_at": due_at}
    with suppress(OperationalError):  # the figures are good even if the database is too busy or too full to keep them
        Snapshot.objects.update_or_create(pool_id=study.pk, subject=subject, defaults=values)
    return content


def run_due(errand: Errand, progress: Progress) -> None:
    if study := lifecycle.of_pool(errand.pool_id or 0):
        for snapshot in study.snapshots.filter(due_at__lte=timezone.now()).defer("content"):
            if snapshot.counted_from != _revisions(study, snapshot.subject):
                try:
                    _count_and_store(study, snapshot.subject)
                except Exception as error:
                    log.exception("counting %s failed, and will be tried again", study.slug)
                    row = Snapshot.objects.filter(pk=snapshot.pk)
                    row.update(error=f"{type(error).__name__}: {error}"[:1000], due_at=timezone.now() + GOOD_FOR)
