"""The corpus and the votes, as streams of rows that are read a batch at a time."""

from collections.abc import Callable, Iterator

from acquisition.campaigns import _corpus, _parquet, _training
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
    """Every vote on a paraphrase, in Crowd-Kit's columns. Answers to gold are not votes."""
    votes = Assignment.objects.filter(
        pool=campaign.pk, state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK, hit__kind__in=[GRAMMAR, MEANING]
    )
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


def campaign_file(campaign: Campaign, name: str, *, everything: bool = False) -> Iterator[bytes]:
    """One of `CAMPAIGN_FILES`. The files to train on have only accepted paraphrases, whatever `everything` is."""
    if name in _TRAINING:
        return _TRAINING[name](campaign)
    if name == "corpus.parquet":
        return _parquet.as_parquet(campaign, everything=everything)
    if name == "votes.jsonl":
        return as_jsonl(vote_rows(campaign))
    return (_corpus.as_csv if name == "corpus.csv" else _corpus.as_jsonl)(campaign, everything=everything)


_TRAINING: dict[str, Callable[[Campaign], Iterator[bytes]]] = {
    "nlu.yml": _training.as_rasa,
    "corpus.conll": _training.as_conll,
    "benchmark.jsonl": _training.as_benchmark,
}
CAMPAIGN_FILES = ("corpus.jsonl", "corpus.csv", "votes.jsonl", "corpus.parquet", *_TRAINING)
