"""One result for each of a job's pairs, from the answers that count now."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from django.db.models import F

from acquisition import downloads
from acquisition.db import batching
from acquisition.downloads import Row
from acquisition.jobs.coverage import most_named
from acquisition.models import Job, JobPair
from acquisition.models.job import COLLECT
from acquisition.models.study import origin
from hits.kinds.alignment_form import links_sentences
from hits.models import Assignment

FILES = ("results.jsonl", "results.csv")
_BATCH = 500
_OWN_COLUMNS: dict[str, tuple[str, ...]] = {
    Job.Kind.RATING: ("mean", "fluency", "clarity", "phenomenon", "written"),
    Job.Kind.AUDIT: ("label", "fault"),
    Job.Kind.COMPARISON: ("other", "other_id", "preferred"),
    Job.Kind.ALIGNMENT: ("label",),
}


def columns(job: Job) -> tuple[str, ...]:
    shared = ("n", "annotations", "origin", "system", "paraphrase_id", "pair_ref", "pair_columns")
    return ("id", "source", "paraphrase", *_OWN_COLUMNS[job.kind], *shared)


def rows(job: Job) -> Iterator[Row]:
    """In order of id. A pair that nobody has annotated yet has `n` 0 and null figures."""
    names, figures = columns(job), _FIGURES[job.kind]
    ready = job.pairs.filter(state=JobPair.State.READY)
    pairs = ready.values(
        *("id", "source", "paraphrase", "other", "swapped", "system", "imported"),
        paraphrase_id=F("sentence"),
        other_id=F("other_sentence"),
        pair_ref=F("ref"),
        pair_columns=F("extra"),
    )
    for batch in batching.by_id(pairs, _BATCH):
        answers, simulated = _answers(job, [pair["id"] for pair in batch])
        for pair in batch:
            imported = [{"worker": who, **alignment} for who, alignment in sorted(pair["imported"].items())]
            annotations = imported + answers[pair["id"], job.kind]
            row: Row = {
                **pair,
                "n": len(annotations),
                "annotations": annotations,
                "written": next(iter(answers[pair["id"], COLLECT]), None),
                "origin": origin(pair["id"] in simulated),
            }
            row |= figures(row)
            yield {name: row[name] for name in names}


def _answers(job: Job, numbers: list[int]) -> tuple[dict[tuple[Any, str], list[Row]], set[Any]]:
    """The counted answers by pair and kind, and the pairs that a simulated worker had a hand in."""
    counted = Assignment.objects.filter(hit__pool=job.pk, hit__topic__in=numbers, counted=True).order_by("id")
    answers: dict[tuple[Any, str], list[Row]] = defaultdict(list)
    simulated = set()
    for number, kind, answer, pseudonym, is_simulated in counted.values_list(
        "hit__topic", "hit__kind", "answer", "worker__pseudonym", "worker__simulated"
    ):
        if answer:  # an erased one is blank
            kept = {
                name: None if value == "" else value for name, value in answer.items() if name not in ("first", "text")
            }
            answers[number, kind].append({"worker": pseudonym, **kept})
        if is_simulated:
            simulated.add(number)
    return answers, simulated


def given(row: Row, name: str) -> list[Any]:
    """One field of a result's annotations, where it was filled in."""
    return [annotation[name] for annotation in row["annotations"] if annotation.get(name) is not None]


def majority(votes: list[bool]) -> bool | None:
    """None on a tie."""
    return None if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)


def _rating(row: Row) -> Row:
    scales = {"mean": given(row, "score"), "fluency": given(row, "fluency"), "clarity": given(row, "clarity")}
    phenomenon = most_named([*given(row, "phenomenon"), (row["written"] or {}).get("phenomenon")])
    return {name: fmean(scores) if scores else None for name, scores in scales.items()} | {"phenomenon": phenomenon}


def audit_verdict(row: Row) -> Row:
    """A tie is a fault, as the paper counts the case on which its experts disagreed."""
    votes = given(row, "answer")
    label = int(bool(majority(votes))) if votes else None
    return {"label": label, "fault": most_named(given(row, "fault")) if label == 0 else None}


def _comparison(row: Row) -> Row:
    for annotation in row["annotations"]:
        annotation["preferred"] = "other" if annotation.pop("answer") == row["swapped"] else "paraphrase"
        annotation["shown_first"] = "other" if row["swapped"] else "paraphrase"
    return preference(row)


def preference(row: Row) -> Row:
    won = majority([choice == "paraphrase" for choice in given(row, "preferred")])
    return {"preferred": {True: "paraphrase", False: "other", None: None}[won]}


def _alignment(row: Row) -> Row:
    linked = majority([links_sentences(annotation) for annotation in row["annotations"]])
    return {"label": None if linked is None else int(linked)}


_FIGURES: dict[str, Callable[[Row], Row]] = {
    Job.Kind.RATING: _rating,
    Job.Kind.AUDIT: audit_verdict,
    Job.Kind.COMPARISON: _comparison,
    Job.Kind.ALIGNMENT: _alignment,
}


def file(job: Job, name: str) -> Iterator[bytes]:
    """One of `FILES`."""
    return downloads.as_csv(rows(job), columns(job)) if name.endswith(".csv") else downloads.as_jsonl(rows(job))
