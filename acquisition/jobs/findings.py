"""What the jobs drawn from a campaign add to its dashboard and its release."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypedDict

from acquisition.downloads import Row
from acquisition.jobs import reports, results
from acquisition.jobs.kinds import audit, comparison
from acquisition.jobs.kinds.base import Share
from acquisition.models import Campaign, Job, Sentence
from acquisition.models.study import origin

PAPER = {"faulty": 0.08, "preferred": 0.88}  # Negri et al. (2012), sections 5.2 and 5.3, each of 100


class Findings(TypedDict):
    faulty: Share | None
    faults: dict[str, int]
    preferred: Share | None  # the more divergent of two paraphrases
    ties: int
    simulated: bool
    paper: dict[str, float]
    incomplete: int  # pairs that are in no figure, as they have only some of their answers
    auditors: dict[str, int]  # the people behind the figures, by the kind of job


def audit_findings(campaign: Campaign) -> Findings | None:
    """The experts' findings, fit for JSON, or None before their first answer."""
    audited = _pooled(campaign, Job.Kind.AUDIT, audit.verdict)
    compared = _pooled(campaign, Job.Kind.COMPARISON, comparison.preference)
    incomplete = audited.incomplete + compared.incomplete
    if not (audited.rows or compared.rows or incomplete):
        return None
    faults, choices = audit.figures(audited.rows), comparison.figures(compared.rows)
    return {
        "faulty": faults["faulty"],
        "faults": faults["faults"],
        "preferred": choices["preferred"],
        "ties": choices["ties"],
        "simulated": reports.is_simulated(audited.rows + compared.rows),
        "paper": dict(PAPER),
        "incomplete": incomplete,
        "auditors": {Job.Kind.AUDIT.value: audited.people, Job.Kind.COMPARISON.value: compared.people},
    }


class _Pooled(NamedTuple):
    rows: list[Row]
    incomplete: int
    people: int


def _pooled(campaign: Campaign, kind: str, verdict: Callable[[Row], Row]) -> _Pooled:
    """The results of this kind that have all their answers.

    A pair that several jobs drew counts once, as does each person on it. Of a chain's comparisons, only the first
    job's counts: they share their top paraphrase, so they are not independent.
    """
    pooled: dict[int | str, Row] = {}
    persons: dict[str, str] = {}  # a person has another pseudonym in each job
    incomplete = 0
    for job in campaign.jobs.filter(kind=kind, left_out=False).order_by("pk"):
        persons.update(job.workers.values_list("pseudonym", "person"))
        for row in _drawn(job):
            if row["n"] < job.raters:
                incomplete += 1
                continue
            first = pooled.setdefault(row["source"] if kind == Job.Kind.COMPARISON else row["paraphrase_id"], row)
            if first is not row and all(first.get(name) == row.get(name) for name in ("paraphrase_id", "other_id")):
                latest = {persons.get(a["worker"], a["worker"]): a for a in first["annotations"] + row["annotations"]}
                first["annotations"] = list(latest.values())
                first["origin"] = origin(reports.is_simulated([first, row]))
                first |= verdict(first)
    people = {persons.get(a["worker"], a["worker"]) for row in pooled.values() for a in row["annotations"]}
    return _Pooled(list(pooled.values()), incomplete, len(people))


def _drawn(job: Job, entry: str = "") -> Iterator[Row]:
    """Without the texts of excluded writers, which are no longer in the corpus, or those with another `entry`."""
    gone = {
        pk
        for side in ("sentence", "other_sentence")
        for pk in job.pairs.filter(**{f"{side}__status": Sentence.Status.WITHDRAWN}).values_list(side, flat=True)
    }
    for side in ("sentence", "other_sentence") if entry else ():
        gone.update(job.pairs.exclude(**{side: None}).exclude(**{f"{side}__entry": entry}).values_list(side, flat=True))
    for row in results.rows(job):
        if row["n"] and row["paraphrase_id"] and gone.isdisjoint([row["paraphrase_id"], row.get("other_id")]):
            yield row


def release_files(campaign: Campaign, entry: str = "") -> dict[str, Iterator[Row]]:
    """By file name, the annotated pairs that each launched job drew from the campaign."""
    jobs = campaign.jobs.filter(left_out=False).exclude(state=Job.State.DRAFT).order_by("slug")
    return {
        f"{job.slug}.jsonl" if job.slug == job.kind else f"{job.kind}-{job.slug}.jsonl": _drawn(job, entry)
        for job in jobs
    }
