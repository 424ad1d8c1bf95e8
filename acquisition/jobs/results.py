"""One result for each of a job's pairs, from the answers that count now."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet

from acquisition import downloads
from acquisition.db import batching
from acquisition.downloads import Row
from acquisition.jobs import kinds
from acquisition.models import COLLECT, Job, JobPair
from acquisition.models.study import origin
from hits.kinds import KINDS
from hits.models import Assignment

FILES = ("results.jsonl", "results.csv")
_BATCH = 500


def columns(job: Job) -> tuple[str, ...]:
    shared = ("n", "annotations", "origin", "system", "paraphrase_id", "pair_ref", "pair_columns")
    return ("id", "source", "paraphrase", *kinds.of(job).columns, *shared)


def ready(job: Job) -> QuerySet[JobPair]:
    """The pairs to annotate, without those that hold a text by someone who has withdrawn, here or from the campaign."""
    pairs = job.pairs.filter(
        state=JobPair.State.READY, sentence__worker__withdrawn_at=None, other_sentence__worker__withdrawn_at=None
    )
    # A collected pair is dropped too, but only once the background work has caught up.
    lost = job.assignments.filter(
        hit__kind=COLLECT, state=Assignment.State.SUBMITTED, worker__withdrawn_at__isnull=False
    )
    return pairs.exclude(pk__in=lost.filter(hit__topic__isnull=False).values("hit__topic")) if job.collect else pairs


def rows(job: Job) -> Iterator[Row]:
    """In order of id. A pair that nobody has annotated yet has `n` 0 and null figures."""
    names, figures = columns(job), kinds.of(job).result
    pairs = ready(job).values(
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
            texts = KINDS[kind].written
            kept = {name: None if value == "" else value for name, value in answer.items() if name not in texts}
            answers[number, kind].append({"worker": pseudonym, **kept})
        if is_simulated:
            simulated.add(number)
    return answers, simulated


def file(job: Job, name: str) -> Iterator[bytes]:
    """One of `FILES`."""
    return downloads.as_csv(rows(job), columns(job)) if name.endswith(".csv") else downloads.as_jsonl(rows(job))
