"""The labelled pairs in the three distributions that Rus et al. (2014) ask for, in two layouts."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from acquisition import downloads
from acquisition.downloads import Row
from acquisition.release.records import SEED
from hits.texts import formulas

VERSIONS = {
    "natural": "Every accepted paraphrase (label 1), and every one judged not equivalent (label 0).",
    "label_balanced": "In each split, as many pairs of one label as of the other.",
    "overlap_balanced": (
        "In each split, equally many pairs from each tenth of the range of word overlap. "
        "A band with under a tenth as many pairs as the fullest is left out."
    ),
}
MSRP_HEADER = b"Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
_UNCLOSED_QUOTE = re.compile(r'\A"(?=(?:[^"]|"")*+\Z)')


class _Tag(NamedTuple):
    label: int
    band: int


def msrp_line(row: Row) -> bytes:
    """The layout has no quoting, so tabs and line breaks become spaces.

    A leading quotation mark that never closes becomes a curly one, or readers would join cells after it.
    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    texts = (_msrp_cell(row[side]) for side in ("source", "paraphrase"))
    return ("\t".join(map(str, [row["label"], row["source_id"], row["id"], *texts])) + "\n").encode()


def _msrp_cell(text: str) -> str:
    return formulas.guarded(_UNCLOSED_QUOTE.sub("“", " ".join(text.split())))


class Split:
    """One split's labelled pairs. They wait on disk, as balancing needs their counts first."""

    def __init__(self) -> None:
        self._counts: Counter[_Tag] = Counter()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def add(self, row: Row, line: bytes) -> None:
        """`line` is the row as JSONL."""
        tag = _Tag(row["label"], min(int(row["overlap"] * 10), 9))
        self._counts[tag] += 1
        self._file.write(b"%d%d" % tag + line + msrp_line(row))

    def size(self, version: str) -> int:
        return self._quotas(version)[1].total()

    def jsonl(self, version: str) -> Iterator[bytes]:
        return downloads.joined(line for line, _ in self._draw(version))

    def msrp(self, version: str) -> Iterator[bytes]:
        yield MSRP_HEADER
        yield from downloads.joined(line for _, line in self._draw(version))

    def _quotas(self, version: str) -> tuple[Counter[int], Counter[int]]:
        """How many pairs each stratum has, and how many of them the version takes."""
        have: Counter[int] = Counter()
        for tag, count in self._counts.items():
            have[_stratum(version, tag)] += count
        if version == "label_balanced":
            strata = [0, 1]
        else:
            strata = [stratum for stratum, count in have.items() if 10 * count >= max(have.values())]
        each = min((have[stratum] for stratum in strata), default=0)
        return have, Counter(dict.fromkeys(strata, each))

    def _draw(self, version: str) -> Iterator[tuple[bytes, bytes]]:
        """Selection sampling: an exact, uniform sample of each stratum in one pass."""
        left, wanted = self._quotas(version)
        chance = random.Random(SEED)
        self._file.seek(0)
        for tagged, msrp in zip(self._file, self._file, strict=True):
            stratum = _stratum(version, _Tag(int(tagged[:1]), int(tagged[1:2])))
            if chance.random() * left[stratum] < wanted[stratum]:
                wanted[stratum] -= 1
                yield tagged[2:], msrp
            left[stratum] -= 1


def _stratum(version: str, tag: _Tag) -> int:
    return tag.label if version == "label_balanced" else tag.band if version == "overlap_balanced" else 0
