"""What the card, the metadata and the methods paragraph say about a campaign. None of it depends on the clock."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Count, Q

from acquisition import reports
from acquisition.jobs import findings
from acquisition.models import Campaign, Job, Publication
from acquisition.recruiting import payments
from acquisition.release import licences, publication, records, variety
from acquisition.release.history import Course, count_course
from acquisition.release.records import Column
from acquisition.reports.shapes import Report
from hits.models import Recruiter, Worker
from hits.pay import money


class Table(NamedTuple):
    """A JSONL file with fixed columns: one split of one of the card's configurations."""

    config: str
    split: str
    path: str
    rows: int
    columns: dict[str, Column]


@dataclass
class Facts:
    campaign: Campaign
    report: Report
    audit: findings.Findings | None
    signatures: list[str]
    instructions: dict[int, dict[str, str]]  # by version
    gold: dict[str, int]  # the units that graded someone, by who labelled them
    hourly_pay: str | None
    recruited: dict[str, int]  # the people who did a task, by how they came
    withdrew: int  # of the workers who did a task
    erased: int
    overruled: int
    unprocessed: bool  # some answers have not reached the verdicts yet
    course: Course
    shown: list[str]
    publication: Publication
    left_out: int  # jobs
    # These are filled in as the files are written.
    spread: variety.Spread
    tables: list[Table] = field(default_factory=list)
    job_files: list[str] = field(default_factory=list)
    job_origins: Counter[str] = field(default_factory=Counter)
    training_files: list[str] = field(default_factory=list)
    entry: str = ""  # if set, the data files hold only the paraphrases that were entered in this way

    @property
    def terms(self) -> licences.Licence:
        return licences.read(_one_line(self.campaign.licence), self.publication.licence_url)

    @property
    def name(self) -> str:
        return _one_line(self.campaign.name)

    @property
    def simulated(self) -> bool:
        return self.report["origin"] in ("simulated", "mixed")

    @property
    def unfinished(self) -> bool:
        return bool(self.report["chains"]["open"] or self.report["statuses"]["pending"] or self.unprocessed)

    @property
    def configs(self) -> dict[str, list[Table]]:
        names = dict.fromkeys(table.config for table in self.tables)
        return {name: [table for table in self.tables if table.config == name] for name in names}


def settings(campaign: Campaign) -> dict[str, Any]:
    published, unused = (s.name for s in campaign.settings().values() if s.published), campaign.unused_settings()
    return {name: getattr(campaign, name) for name in published if name not in unused}


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text).split())


def _recruited(campaign: Campaign) -> dict[str, int]:
    recruiter = Recruiter.objects.filter(pool=campaign.pk).exclude(platform=Recruiter.Platform.OTHER).first()
    ways: dict[str, str] = {
        Worker.Way.OPEN: "through an open link",
        Worker.Way.INVITATION: "by personal invitation",
        Worker.Way.PLATFORM: f"on {recruiter.get_platform_display() if recruiter else 'a recruiting platform'}",
    }
    people = campaign.workers.filter(done__gt=0, simulated=False)
    return {ways[way]: n for way, n in people.values_list("way").annotate(Count("id")).order_by("way")}


def gather(campaign: Campaign) -> Facts:
    used = campaign.hits.filter(topic=None, gradings__gold_correct__isnull=False)
    signed = campaign.sentences.values_list("signature", "meaning_signature").distinct()
    hourly = payments.median_hourly(campaign)
    workers = campaign.workers.filter(done__gt=0)
    return Facts(
        campaign,
        report=reports.report(campaign),
        audit=findings.audit_findings(campaign),
        signatures=sorted({signature for pair in signed for signature in pair if signature}),
        instructions=dict(campaign.wordings.order_by("version").values_list("version", "texts")),
        gold=dict(used.values_list("origin").annotate(n=Count("id", distinct=True)).order_by("origin")),
        hourly_pay=money.to_text(hourly) if hourly else None,
        recruited=_recruited(campaign),
        withdrew=workers.exclude(withdrawn_at=None).count(),
        erased=workers.exclude(erased_at=None).count(),
        overruled=campaign.sentences.exclude(Q(grammaticality_ruling=None, equivalence_ruling=None)).count(),
        unprocessed=campaign.changes.exists(),
        course=count_course(campaign),
        shown=variety.shown(campaign),
        publication=publication.of(campaign),
        left_out=campaign.jobs.filter(left_out=True).exclude(state=Job.State.DRAFT).count(),
        spread=variety.Spread(next(iter(records.published_columns(campaign)), "")),
    )
