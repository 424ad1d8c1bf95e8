"""The rows that a release publishes, and their columns. Nothing by a worker who withdrew is among them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from acquisition.campaigns import splits
from acquisition.campaigns.utterances import slot_values, source_columns
from acquisition.db import batching
from acquisition.downloads import Row
from acquisition.exports import corpus
from acquisition.models import Campaign, Sentence
from acquisition.models.study import origin
from scoring import tokenize
from scoring.corpus.overlap import word_overlap

SEED, SPLITS = splits.SEED, splits.SPLITS
LABELS: dict[str, int] = {Sentence.Status.ACCEPTED: 1, Sentence.Status.NOT_EQUIVALENT: 0}
# A status follows a withdrawal only once the background work has caught up.
WITHHELD = Q(status=Sentence.Status.WITHDRAWN) | Q(worker__withdrawn_at__isnull=False)


class Column(NamedTuple):
    dtype: str  # as the `datasets` library names it
    meaning: str
    parts: dict[str, str] | None = None  # for a list of objects, the type of each of their keys


PARAPHRASE_COLUMNS = {
    "id": Column("int64", "The paraphrase's number, which is task in the votes"),
    "source_id": Column("int64", "The chain's number"),
    "source": Column("string", "The sentence that the chain began with"),
    "paraphrase": Column("string", "The text as written or corrected; null if withdrawn"),
    "label": Column("int64", "1 if accepted, 0 if judged not equivalent, else null"),
    "status": Column("string", f"One of {', '.join(Sentence.Status.values)}"),
    "split": Column("string", "train, dev or test; the same for a whole chain, and in every release"),
    "round": Column("int64", "The round in which it was written"),
    "parent_id": Column("int64", "The paraphrase that its writer saw; null in round 1"),
    "advanced": Column("bool", "Whether it became an input of the next round"),
    "source_tokens": Column("string", "The tokens that the divergences count, joined by spaces"),
    "paraphrase_tokens": Column("string", "The same for the paraphrase"),
    "pinc": Column("float64", "PINC, from the source"),
    "bleu_divergence": Column("float64", "1 minus sentence BLEU, from the source"),
    "lesk_divergence": Column("float64", "1 minus the Lesk score, from the source"),
    "overlap": Column("float64", "Shared words and punctuation over the mean length of the two texts"),
    "length_ratio": Column("float64", "Its tokens over the source's"),
    "meaning": Column("float64", "The meaning check's score, 0 to 1; null if the check was off"),
    "flagged": Column("bool", "Whether the meaning check doubted it"),
    "grammaticality_yes": Column("int64", "Counted votes for grammatical"),
    "grammaticality_no": Column("int64", "Counted votes against"),
    "grammaticality_ruling": Column("bool", "A researcher's ruling, which wins over the votes; else null"),
    "equivalence_yes": Column("int64", "Counted votes for equivalent to the source"),
    "equivalence_no": Column("int64", "Counted votes against"),
    "equivalence_ruling": Column("bool", "A researcher's ruling, which wins over the votes; else null"),
    "worker": Column("string", "Its writer's pseudonym; null if withdrawn"),
    "origin": Column("string", "human or simulated"),
    "entry": Column(
        "string",
        "By counts from its writer's browser: pasted if half or more came from outside the page; else typed if typing, "
        "dictation, an IME and copying from the page cover half; else inserted; unknown without counts",
    ),
    "saw_source": Column("bool", "From round 2, whether its writer had been shown the source; else null"),
    "corrected_from": Column("string", "The text as it was written and judged, if an editor corrected it; else null"),
    "source_ref": Column("string", "The source's id in the file that it came from"),
}
VOTE_COLUMNS = {
    "task": Column("int64", "The paraphrase's id"),
    "worker": Column("string", "The voter's pseudonym"),
    "label": Column("string", "yes or no"),
    "kind": Column("string", "grammaticality or equivalence"),
    "counted": Column("bool", "False if the voter was excluded"),
    "origin": Column("string", "human or simulated"),
    "instructions_version": Column("int64", "The version of the instructions that the voter saw"),
}


def published_columns(campaign: Campaign, taken: Iterable[str] = ()) -> dict[str, str]:
    return source_columns.published(campaign, {*PARAPHRASE_COLUMNS, *taken})


def paraphrase_columns(campaign: Campaign, taken: Iterable[str] = ()) -> dict[str, Column]:
    columns = dict(PARAPHRASE_COLUMNS)
    if campaign.keeps_values:
        parts = corpus.slot_parts(campaign)
        meaning = f"The values kept: {', '.join(parts)}. Offsets are in code points of paraphrase"
        columns["slots"] = Column("slots", meaning, parts)
    theirs = Column("string", "From the file that the source came from")
    return columns | dict.fromkeys(published_columns(campaign, taken), theirs)


def rows(campaign: Campaign, sentences: QuerySet[Sentence], taken: Iterable[str] = ()) -> Iterator[Row]:
    """A withdrawn paraphrase keeps its row, without text or author, as later rounds may descend from it."""
    stored = [field.attname for field in Sentence._meta.concrete_fields if field.attname in PARAPHRASE_COLUMNS]
    columns = sentences.values(
        *stored,
        paraphrase=F("text"),
        source_id=F("chain_id"),
        source=F("chain__source"),
        split=splits.of("chain__"),
        source_ref=F("chain__ref"),
        pseudonym=F("worker__pseudonym"),
        simulated=F("worker__simulated"),
        saw_source=F("assignment__saw_source"),
        withheld=WITHHELD,
    )
    source_tokens, parts = lru_cache(maxsize=1000)(_tokens), corpus.slot_parts(campaign)
    published, keeps_values = published_columns(campaign, taken), campaign.keeps_values
    if published or keeps_values:
        columns = columns.annotate(marked=F("chain__marked"), extra=F("chain__extra"))
    for row in batching.in_batches(columns):
        row["source_tokens"] = source_tokens(row["source"])
        row["origin"] = origin(row["simulated"])
        if row["withheld"]:
            row |= {"status": Sentence.Status.WITHDRAWN.value, "paraphrase": None, "corrected_from": None}
        else:
            row |= {
                "label": LABELS.get(row["status"]),
                "paraphrase_tokens": _tokens(row["paraphrase"]),
                "overlap": word_overlap(row["source"], row["paraphrase"]),
                "worker": row["pseudonym"],
                "corrected_from": row["corrected_from"] or None,
            }
        cells = {name: row.get(name) for name in PARAPHRASE_COLUMNS}
        if keeps_values:
            source, text = slot_values.read(campaign, row["marked"] or row["source"]), row["paraphrase"] or ""
            cells["slots"] = corpus.slots_in(text, source, parts)
            cells["source_tokens"] = source_tokens(source.wording(source.text))
            cells["paraphrase_tokens"] = None if row["withheld"] else _tokens(source.wording(text))
        for name, column in published.items():
            cells[name] = row["extra"].get(column, "")
        yield cells


def _tokens(text: str) -> str:
    return " ".join(tokenize(text))
