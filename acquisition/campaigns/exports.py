"""The corpus and the votes, as streams of rows that are read a batch at a time."""

from collections.abc import Callable, Iterator
from itertools import chain

from django.db.models import QuerySet

from acquisition.campaigns import _corpus, _parquet, _training, _twins
from acquisition.db.batching import in_batches
from acquisition.downloads import Row, as_jsonl
from acquisition.models import Campaign
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.models.study import origin
from hits.models import Assignment, Hit

CORPUS_COLUMNS = _corpus.COLUMNS


def corpus_rows(campaign: Campaign, *, everything: bool = False) -> Iterator[Row]:
    columns = _corpus.columns(campaign)
    for batch in _corpus.batches(campaign, _corpus.AS_THEY_ARE, everything=everything):
        for cells in batch:
            row = dict(zip(columns, cells, strict=True))
            yield row | {"source_columns": dict(row["source_columns"])}


def vote_rows(campaign: Campaign) -> Iterator[Row]:
    """Every vote on a person's paraphrase, in Crowd-Kit's columns. Answers to gold are not votes."""
    return _vote_rows(_twins.on_peoples_texts(campaign, _votes(campaign)))


def _machine_vote_rows(campaign: Campaign) -> Iterator[Row]:
    """`origin` is still the voter's."""
    for system in campaign.systems.order_by("id"):
        for row in _vote_rows(_votes(campaign).filter(hit__topic__in=system.chains.values("id"))):
            yield row | {"system": system.name}


def _votes(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        pool=campaign.pk, state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK, hit__kind__in=[GRAMMAR, MEANING]
    )


def _vote_rows(votes: QuerySet[Assignment]) -> Iterator[Row]:
    names = ("hit__subject", "hit__kind", "worker__pseudonym", "worker__simulated", "wording__version")
    for row in in_batches(votes.values("id", "answer", "counted", *names)):
        yield {
            "task": row["hit__subject"],
            "worker": row["worker__pseudonym"],
            "label": {True: "yes", False: "no", None: None}[row["answer"].get("answer")],
            "kind": row["hit__kind"],
            "counted": row["counted"],
            "origin": origin(row["worker__simulated"]),
            "instructions_version": row["wording__version"],
        }


def campaign_file(
    campaign: Campaign, name: str, *, everything: bool = False, machines: bool = False
) -> Iterator[bytes]:
    """One of `CAMPAIGN_FILES`. The files to train on have only accepted paraphrases, whatever `everything` is.

    Nor have they any place to say who wrote a text, so they hold people's whatever `machines` is.
    """
    if name in _TRAINING:
        return _TRAINING[name](campaign)
    if name == "corpus.parquet":
        return _parquet.as_parquet(campaign, everything=everything, machines=machines)
    if name == "votes.jsonl" and machines:
        return as_jsonl(chain((row | {"system": None} for row in vote_rows(campaign)), _machine_vote_rows(campaign)))
    if name == "votes.jsonl":
        return as_jsonl(vote_rows(campaign))
    write = _corpus.as_csv if name == "corpus.csv" else _corpus.as_jsonl
    return write(campaign, everything=everything, machines=machines)


_TRAINING: dict[str, Callable[[Campaign], Iterator[bytes]]] = {
    "nlu.yml": _training.as_rasa,
    "corpus.conll": _training.as_conll,
    "benchmark.jsonl": _training.as_benchmark,
}
CAMPAIGN_FILES = ("corpus.jsonl", "corpus.csv", "votes.jsonl", "corpus.parquet", *_TRAINING)
