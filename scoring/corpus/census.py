"""One pass over a corpus: everything that is counted on all pairs, and samples for the slow measures."""

import hashlib
from array import array
from collections import Counter
from typing import Any, Protocol

import numpy as np

from scoring import SIGNATURES, divergence, identity_key, tokenize
from scoring.corpus.baseline import Labelled
from scoring.corpus.overlap import word_overlap
from scoring.corpus.tally import Sample, Tally

# A pair with a longer text is counted, but enters no sample: TER's time grows with the cube of the length.
MAX_TOKENS = 200
MAX_CHARACTERS = 2_000
SAMPLE = 2_000


class TextPair(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def paraphrase(self) -> str: ...
    @property
    def label(self) -> bool | None: ...
    @property
    def score(self) -> float | None: ...


class Census:
    """Holds no text outside its samples. Telling duplicates takes three 8-byte hashes a pair."""

    def __init__(self, has_test_split: bool) -> None:
        self.sample: Sample[tuple[str, str]] = Sample(SAMPLE)
        self.train: Sample[Labelled] = Sample(20_000)
        self.test: Sample[Labelled] = Sample(10_000)
        self.pairs = self.too_long = 0
        self._has_test_split = has_test_split
        self._labels: Counter[bool | None] = Counter()
        self._scores = Tally(top=10)
        self._identical = 0
        self._hashes = {name: array("Q") for name in ("source", "pair", "unordered")}
        self._lengths = {side: Tally(top=60, bins=12) for side in ("source", "paraphrase")}
        self._metrics = {name: Tally() for name in ("overlap", *SIGNATURES)}
        self._overlap_by_label = {True: Tally(), False: Tally()}

    def add(self, pair: TextPair, in_test: bool) -> None:
        source, paraphrase, label = pair.source, pair.paraphrase, pair.label
        a, b = tokenize(source), tokenize(paraphrase)
        self.pairs += 1
        self._labels[label] += 1
        if pair.score is not None:
            self._scores.add(pair.score)
        self._lengths["source"].add(len(a))
        self._lengths["paraphrase"].add(len(b))

        first, second = (int(identity_key(text)[:16], 16) for text in (source, paraphrase))
        self._identical += first == second
        self._hashes["source"].append(first)
        self._hashes["pair"].append(_hash(f"{first} {second}"))
        self._hashes["unordered"].append(_hash(f"{min(first, second)} {max(first, second)}"))

        overlap, moved = word_overlap(source, paraphrase), divergence(source, paraphrase)
        self._metrics["overlap"].add(overlap)
        for name in SIGNATURES:
            self._metrics[name].add(getattr(moved, name))
        if label is not None:
            self._overlap_by_label[label].add(overlap)

        if is_too_long(source, paraphrase):
            self.too_long += 1
            return
        self.sample.add((source, paraphrase))
        if label is not None:
            held_out = in_test if self._has_test_split else _hash(" ".join(a)) % 10 < 3
            (self.test if held_out else self.train).add((source, paraphrase, label))

    def summary(self) -> dict[str, Any]:
        distinct = {name: len(np.unique(np.asarray(hashes))) for name, hashes in self._hashes.items()}
        metrics = {name: tally.summary() for name, tally in self._metrics.items()}
        return {
            "pairs": self.pairs,
            "positive": self._labels[True],
            "negative": self._labels[False],
            "unlabelled": self._labels[None],
            "scores": self._scores.summary(),
            "mean_overlap": metrics["overlap"] and metrics["overlap"]["mean"],
            "distinct_sources": distinct["source"],
            "duplicates": {
                "repeated": self.pairs - distinct["pair"],
                "reversed": distinct["pair"] - distinct["unordered"],
                "identical": self._identical,
            },
            "lengths": {side: tally.summary() for side, tally in self._lengths.items()},
            "metrics": metrics,
            "overlap_by_label": {
                "positive": self._overlap_by_label[True].summary(),
                "negative": self._overlap_by_label[False].summary(),
            },
        }


def is_too_long(*texts: str) -> bool:
    longer = (text for text in texts if len(text) > MAX_TOKENS)
    return any(len(text) > MAX_CHARACTERS or len(tokenize(text)) > MAX_TOKENS for text in longer)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
