"""The diversity of a corpus of pairs: how the paraphrases of one source, or of one group, differ from each other."""

import hashlib
import heapq
from typing import Any

from acquisition.reading import ReadError
from acquisition.reading.errors import listed
from scoring import breakdown
from scoring.breakdown import Breakdown, Text

MOST_TEXTS = 5_000
LONGEST = 2_000  # characters; a longer text is cut
MOST_GROUPS_SHOWN = 30
TITLES = {
    "texts": "Paraphrases",
    "vocabulary": "Vocabulary",
    "ngram_distance": "N-gram distance",
    "self_bleu": "Self-BLEU",
    "embedding_distance": "Embedding distance",
    "syntactic_distance": "Syntactic distance",
}


class Sample:
    """The paraphrases of the sources with the lowest hashes, so that a source's stay together. Negatives stay out."""

    def __init__(self, group_column: str) -> None:
        self.group_column, self.seen = group_column, 0
        self._kept: list[tuple[bytes, int, Text]] = []
        self._has_groups = False

    def add(self, pair: Any) -> None:
        columns = getattr(pair, "extra", {})  # a program's own pairs need not have any
        self._has_groups |= self.group_column in columns
        if pair.label is False or columns.get("status", "accepted") != "accepted":
            return
        self.seen += 1
        number = columns.get("round", "")
        source = hashlib.blake2b(pair.source.encode(), digest_size=8).digest()
        group = columns.get(self.group_column, "") if self.group_column else None
        text = Text(
            pair.paraphrase[:LONGEST], source, int(number) if number.isdecimal() and len(number) < 4 else None, group
        )
        self._kept.append((source, self.seen, text))
        if len(self._kept) >= 2 * MOST_TEXTS:
            self._kept = heapq.nsmallest(MOST_TEXTS, self._kept)

    def report(self, report: dict[str, Any], *, models: bool) -> None:
        """Add `diversity` to a report, with its notes and signatures."""
        if self.group_column and self.seen and not self._has_groups:
            raise no_such_column(self.group_column)
        texts = [text for *_, text in heapq.nsmallest(MOST_TEXTS, self._kept)]
        found = breakdown.breakdown(texts, self.seen, _slow(texts, report) if models and texts else None)
        report["diversity"] = found
        if _compares(found):
            report["notes"] += breakdown.labelled(found, MOST_GROUPS_SHOWN)[1]


def no_such_column(name: str) -> ReadError:
    return ReadError(f"There is no column {listed([name])} to group by, or it is in other use. Check its name.")


def _slow(texts: list[Text], report: dict[str, Any]) -> dict[str, breakdown.Distance]:
    from scoring.corpus import distances, profile, words

    try:
        if words.primary(report["language"]) != "en":
            raise profile.ProfileError("Their models are for English.")
        found = distances.among([each.text for each in texts])
    except profile.ProfileError as error:
        report["notes"].append(f"There is no embedding or syntactic distance. {error}")
        return {}
    report["signatures"] |= distances.SIGNATURES
    return found


def _compares(found: Breakdown) -> bool:
    """Whether any source or group has two paraphrases."""
    return found["overall"]["ngram_distance"] is not None


def sections(found: Breakdown | None) -> dict[str, dict[str, str | None]]:
    """For the table. A report that was stored by an earlier release has no diversity."""
    if not found or not _compares(found):
        return {}
    return {
        f"Diversity: {label[:60]}": {title: _cell(row.get(name)) for name, title in TITLES.items()}
        for label, row in breakdown.labelled(found, MOST_GROUPS_SHOWN)[0]
    }


def _cell(value: float | None) -> str | None:
    return None if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
