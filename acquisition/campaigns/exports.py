"""The corpus and the votes, as streams of rows that are read a batch at a time."""

from collections.abc import Iterator

from django.db.models import F

from acquisition.db.batching import in_batches
from acquisition.downloads import Row, as_csv, as_jsonl
from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.models.study import origin
from hits.models import Assignment, Hit

CORPUS_COLUMNS = (
    *("id", "source_id", "source", "paraphrase", "round", "parent_id"),
    *("pinc", "bleu_divergence", "lesk_divergence", "status", "advanced", "worker", "votes", "origin"),
    *("meaning", "flagged", "length_ratio", "task", "source_ref", "source_columns", "signature"),
)


def corpus_rows(campaign: Campaign, *, everything: bool = False) -> Iterator[Row]:
    sentences = campaign.sentences.all() if everything else campaign.sentences.filter(status=Sentence.Status.ACCEPTED)
    columns = sentences.values(
        *(field.attname for field in Sentence._meta.concrete_fields),
        source_id=F("chain_id"),
        source=F("chain__source"),
        source_ref=F("chain__ref"),
        source_columns=F("chain__extra"),
        pseudonym=F("worker__pseudonym"),
        simulated=F("worker__simulated"),
    )
    for row in in_batches(columns):
        row.update(
            paraphrase=row["text"],
            source_columns=dict(sorted(row["source_columns"].items())),  # each database has its own order of keys
            worker=row["pseudonym"],
            origin=origin(row["simulated"]),
            task=campaign.task,
            signature=f"{row['signature']} {row['meaning_signature']}".strip(),
            votes={
                kind: {"yes": row[f"{kind}_yes"], "no": row[f"{kind}_no"], "ruling": row[f"{kind}_ruling"]}
                for kind in (GRAMMAR, MEANING)
            },
        )
        yield {column: row[column] for column in CORPUS_COLUMNS}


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
    """One of `CAMPAIGN_FILES`."""
    if name == "votes.jsonl":
        return as_jsonl(vote_rows(campaign))
    rows = corpus_rows(campaign, everything=everything)
    return as_csv(rows, CORPUS_COLUMNS) if name == "corpus.csv" else as_jsonl(rows)


CAMPAIGN_FILES = ("corpus.jsonl", "corpus.csv", "votes.jsonl")
