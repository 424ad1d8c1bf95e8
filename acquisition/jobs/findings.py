"""What the jobs drawn from a campaign add to its dashboard and its release."""

from collections.abc import Callable, Iterator
from typing import TypedDict

from acquisition.downloads import Row
from acquisition.jobs import reports, results
from acquisition.jobs.kinds import audit, comparison
from acquisition.jobs.kinds.base import Share
from acquisition.models import Campaign, Job

PAPER = {"faulty": 0.08, "preferred": 0.88}  # Negri et al. (2012), sections 5.2 and 5.3, each of 100


class Findings(TypedDict):
    faulty: Share | None
    faults: dict[str, int]
    preferred: Share | None  # the more divergent of two paraphrases
    ties: int
    simulated: bool
    paper: dict[str, float]


def audit_findings(campaign: Campaign) -> Findings | None:
    """The experts' findings, fit for JSON, or None before their first answer."""
    audited = _pooled(campaign, Job.Kind.AUDIT, audit.verdict)
    compared = _pooled(campaign, Job.Kind.COMPARISON, comparison.preference)
    if not audited and not compared:
        return None
    faults, choices = audit.figures(audited), comparison.figures(compared)
    return {
        "faulty": faults["faulty"],
        "faults": faults["faults"],
        "preferred": choices["preferred"],
        "ties": choices["ties"],
        "simulated": reports.is_simulated(audited + compared),
        "paper": dict(PAPER),
    }


def _pooled(campaign: Campaign, kind: str, verdict: Callable[[Row], Row]) -> list[Row]:
    """The annotated results of this kind. A pair that several jobs drew counts once, as does each person on it."""
    pooled: dict[tuple[int, int | None], Row] = {}
    persons: dict[str, str] = {}  # a person has another pseudonym in each job
    for job in campaign.jobs.filter(kind=kind).order_by("pk"):
        persons.update(job.workers.values_list("pseudonym", "person"))
        for row in _drawn(job):
            first = pooled.setdefault((row["paraphrase_id"], row.get("other_id")), row)
            if first is not row:
                latest = {persons.get(a["worker"], a["worker"]): a for a in first["annotations"] + row["annotations"]}
                first["annotations"] = list(latest.values())
                first["origin"] = "simulated" if reports.is_simulated([first, row]) else "human"
                first |= verdict(first)
    return list(pooled.values())


def _drawn(job: Job) -> Iterator[Row]:
    return (row for row in results.rows(job) if row["n"] and row["paraphrase_id"])


def release_files(campaign: Campaign) -> dict[str, Iterator[Row]]:
    """By file name, the annotated pairs that each launched job drew from the campaign."""
    jobs = campaign.jobs.exclude(state=Job.State.DRAFT).order_by("slug")
    return {
        f"{job.slug}.jsonl" if job.slug == job.kind else f"{job.kind}-{job.slug}.jsonl": _drawn(job) for job in jobs
    }
