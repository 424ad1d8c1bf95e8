"""Machines' rows, which a release keeps in configurations of their own."""

from collections.abc import Iterator

from acquisition.campaigns import machine_chains
from acquisition.downloads import Row
from acquisition.exports import corpus
from acquisition.models import MACHINE, Campaign
from acquisition.release import records
from acquisition.release.records import Column
from hits.db.batches import batches

CONFIGS = {
    "machine_paraphrases": "Every text of the systems that were compared with people. No other configuration has any.",
    "machine_votes": "Every vote on those texts.",
}
COLUMNS = {
    "system": Column("string", "The system's name"),
    "model": Column("string", "The model that answered; this and the rest are null for an uploaded text"),
    "prompt": Column("string", "The system message. The user's message was the parent's text, or the source"),
    "settings": Column("string", "The model asked for and the sampling settings, as JSON"),
    "prompt_tokens": Column("int64", "As the endpoint counted them"),
    "completion_tokens": Column("int64", "The same for the reply"),
}
VOTE_COLUMNS = records.VOTE_COLUMNS | {"system": COLUMNS["system"]}


def columns(campaign: Campaign) -> dict[str, Column]:
    """A published column gives way to one of ours that has its name."""
    changed = {"origin": Column("string", MACHINE), "source_id": Column("int64", "People's chain on the same source")}
    return records.paraphrase_columns(campaign, COLUMNS) | changed | COLUMNS


def paraphrases(campaign: Campaign, entry: str = "") -> Iterator[Row]:
    sentences = corpus.entered(machine_chains.sentences(campaign), entry)
    for batch in batches(records.rows(campaign, sentences, COLUMNS), 500):
        made = corpus.provenance([row["id"] for row in batch])
        for row in batch:
            yield row | {"origin": MACHINE} | dict(zip(("source_id", *COLUMNS), made[row["id"]], strict=True))
