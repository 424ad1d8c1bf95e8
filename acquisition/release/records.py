"""The rows that a release publishes, and their columns. Nothing by a worker who withdrew is among them."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from acquisition.campaigns import _columns, _slots, _splits, exports
from acquisition.db import batching
from acquisition.downloads import Row
from acquisition.jobs import findings
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.study import origin
from scoring import tokenize
from scoring.corpus.overlap import word_overlap

SEED, SPLITS = _splits.SEED, _splits.SPLITS
LABELS: dict[str, int] = {Sentence.Status.ACCEPTED: 1, Sentence.Status.NOT_EQUIVALENT: 0}
# A status follows a withdrawal only once the background work has caught up.
WITHHELD = Q(status=Sentence.Status.WITHDRAWN) | Q(worker__withdrawn_at__isnull=False)


class Column(NamedTuple):
    dtype: str  # as the `datasets` library names it
    meaning: str


PARAPHRASE_COLUMNS = {
    "id": Column("int64", "The paraphrase's number, which is task in the votes"),
    "source_id": Column("int64", "The chain's number"),
    "source": Column("string", "The sentence that the chain began with"),
    "paraphrase": Column("string", "The text as written; null if withdrawn"),
    "label": Column("int64", "1 if accepted, 0 if judged not equivalent, else null"),
    "status": Column("string", f"One of {', '.join(Sentence.Status.values)}"),
    "split": Column("string", "train, dev or test; the same for a whole chain"),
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


_SLOTS = Column("slots", "The values kept: name, value, and start and end in code points of paraphrase")


def _published(campaign: Campaign, taken: Iterable[str] = ()) -> dict[str, str]:
    return _columns.published(campaign, {*PARAPHRASE_COLUMNS, *taken})


def _paraphrase_columns(campaign: Campaign, taken: Iterable[str] = ()) -> dict[str, Column]:
    theirs = dict.fromkeys(_published(campaign, taken), Column("string", "From the file that the source came from"))
    return PARAPHRASE_COLUMNS | ({"slots": _SLOTS} if campaign.keeps_values else {}) | theirs


def paraphrases(campaign: Campaign) -> Iterator[Row]:
    """Every paraphrase. A withdrawn one keeps its row, without text or author, as later rounds may descend from it."""
    return _rows(campaign, campaign.sentences.all())


def _rows(campaign: Campaign, sentences: QuerySet[Sentence], taken: Iterable[str] = ()) -> Iterator[Row]:
    stored = [field.attname for field in Sentence._meta.concrete_fields if field.attname in PARAPHRASE_COLUMNS]
    columns = sentences.values(
        *stored,
        paraphrase=F("text"),
        source_id=F("chain_id"),
        source=F("chain__source"),
        source_key=F("chain__key"),
        source_ref=F("chain__ref"),
        pseudonym=F("worker__pseudonym"),
        simulated=F("worker__simulated"),
        withheld=WITHHELD,
    )
    split_of, source_tokens = _splitter(campaign), lru_cache(maxsize=1000)(_tokens)
    published, keeps_values = _published(campaign, taken), campaign.keeps_values
    if published or keeps_values:
        columns = columns.annotate(marked=F("chain__marked"), extra=F("chain__extra"))
    for row in batching.in_batches(columns):
        row |= {
            "split": split_of(row["source_key"]),
            "source_tokens": source_tokens(row["source"]),
            "origin": origin(row["simulated"]),
        }
        if row["withheld"]:
            row |= {"status": Sentence.Status.WITHDRAWN.value, "paraphrase": None}
        else:
            row |= {
                "label": LABELS.get(row["status"]),
                "paraphrase_tokens": _tokens(row["paraphrase"]),
                "overlap": word_overlap(row["source"], row["paraphrase"]),
                "worker": row["pseudonym"],
            }
        cells = {name: row.get(name) for name in PARAPHRASE_COLUMNS}
        if keeps_values:
            source, text = _slots.read(campaign, row["marked"] or row["source"]), row["paraphrase"] or ""
            cells["slots"] = _slots.as_slots(text, source.found_in(text))
            cells["source_tokens"] = source_tokens(source.wording(source.text))
            cells["paraphrase_tokens"] = None if row["withheld"] else _tokens(source.wording(text))
        for name, column in published.items():
            cells[name] = row["extra"].get(column, "")
        yield cells


def _tokens(text: str) -> str:
    return " ".join(tokenize(text))


def _splitter(campaign: Campaign) -> Callable[[str], str]:
    """From a source's key to its split.

    While any chain is open all sources draw lots, so that a chain keeps its split as the campaign goes on. After that,
    those that never started do not. If there is still nothing to train on, only those with a labelled pair draw.
    """
    if campaign.group_column:
        return _splits.by_group(campaign)
    if campaign.chains.filter(end="").exists():
        return _draw_lots(campaign.chains.all())
    written = Sentence.objects.filter(chain=OuterRef("pk"))
    stopped = Q(end__in=[Chain.End.CLOSED, Chain.End.ENDED])
    split_of = _draw_lots(campaign.chains.filter(~stopped | Exists(written)))
    labelled = campaign.chains.filter(Exists(written.filter(status__in=LABELS).exclude(WITHHELD)))
    if any(split_of(row["key"]) == "train" for row in batching.in_batches(labelled.values("id", "key"))):
        return split_of
    return _draw_lots(labelled)


def _draw_lots(chains: QuerySet[Chain]) -> Callable[[str], str]:
    sources = chains.count()
    if sources < len(SPLITS):
        return lambda key: "train"
    tenth = max(1, round(sources / 10))
    lots = (_splits.lot(row["key"]) for row in batching.in_batches(chains.values("id", "key")))
    lowest = heapq.nsmallest(2 * tenth, lots)
    last_test, last_dev = lowest[tenth - 1], lowest[-1]
    return lambda key: "train" if (lot := _splits.lot(key)) > last_dev else "dev" if lot > last_test else "test"


def votes(campaign: Campaign) -> Iterator[Row]:
    return _of_those_who_stayed(campaign, exports.vote_rows(campaign))


def _of_those_who_stayed(campaign: Campaign, votes: Iterator[Row]) -> Iterator[Row]:
    gone = set(campaign.workers.exclude(withdrawn_at=None).values_list("pseudonym", flat=True))
    return (vote for vote in votes if vote["worker"] not in gone)


def job_results(campaign: Campaign) -> dict[str, Iterator[Row]]:
    """By file name. A job holds its own copy of each text, which a withdrawal does not reach."""
    drawn = (campaign.jobs.values(f"pairs__{side}") for side in ("sentence", "other_sentence"))
    withheld = {
        pk for ids in drawn for pk in campaign.sentences.filter(WITHHELD, pk__in=ids).values_list("pk", flat=True)
    }
    return {
        name: (row for row in rows if withheld.isdisjoint([row["paraphrase_id"], row.get("other_id")]))
        for name, rows in findings.release_files(campaign).items()
    }
