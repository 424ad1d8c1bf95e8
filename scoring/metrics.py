"""How far a paraphrase has moved from a reference: 0 is the same wording, 1 is nothing in common."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.tokens import tokenize

MAX_ORDER = 4
# The first release told these letters from i. A score that they may have changed says so in its signature.
_TURKISH_I = re.compile("[İı]|[Ii]\u0307")

# Raise the version with any change, here or in the tokeniser, that can alter a score.
SIGNATURE = f"tok:nfkc-fold|n:{MAX_ORDER}|smooth:exp|v:1"
SIGNATURES = {
    "pinc": f"pinc|tok:nfkc-fold|n:{MAX_ORDER}|v:1",
    "bleu_divergence": f"bleu|{SIGNATURE}",
    "lesk_divergence": "lesk|tok:nfkc-fold|v:1",
}


@dataclass(frozen=True)
class Divergence:
    pinc: float
    bleu_divergence: float
    lesk_divergence: float
    signature: str = SIGNATURE


def divergence(source: str, paraphrase: str) -> Divergence:
    """All three metrics for a pair of texts.

    >>> divergence("The cat sat down.", "the cat sat down").pinc
    0.0
    """
    reference, tokens = tokenize(source), tokenize(paraphrase)
    matches = _ngram_matches(reference, tokens)
    return Divergence(
        pinc=_pinc(matches),
        bleu_divergence=bleu_divergence_from_matches(matches, len(reference), len(tokens)),
        lesk_divergence=lesk_divergence(reference, tokens),
        signature=SIGNATURE + ("|i:one" if _TURKISH_I.search(source + paraphrase) else ""),
    )


def bleu_divergence(reference: Sequence[str], paraphrase: Sequence[str]) -> float:
    """1 minus sentence BLEU, with sacreBLEU's exponential smoothing and effective order."""
    return bleu_divergence_from_matches(_ngram_matches(reference, paraphrase), len(reference), len(paraphrase))


def lesk_divergence(reference: Sequence[str], paraphrase: Sequence[str]) -> float:
    """1 minus the sum of the squared lengths of shared runs, over the product of the two lengths."""
    if not reference or not paraphrase:
        return 1.0 if reference or paraphrase else 0.0
    overlap = sum(length**2 for length in _shared_runs(reference, paraphrase))
    return 1 - overlap / (len(reference) * len(paraphrase))


def _ngram_matches(reference: Sequence[str], paraphrase: Sequence[str]) -> list[tuple[int, int]]:
    """For each order that the paraphrase has: its n-grams in the reference (clipped), and all its n-grams."""
    return [
        ((ngrams(paraphrase, order) & ngrams(reference, order)).total(), len(paraphrase) - order + 1)
        for order in range(1, min(MAX_ORDER, len(paraphrase)) + 1)
    ]


def ngrams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[offset:] for offset in range(order)), strict=False))


def _pinc(matches: list[tuple[int, int]]) -> float:
    """The share of the paraphrase's n-grams that are new, averaged over orders (Chen and Dolan 2011)."""
    return sum(1 - shared / total for shared, total in matches) / len(matches) if matches else 0.0


def bleu_divergence_from_matches(matches: list[tuple[int, int]], reference_length: int, length: int) -> float:
    if not any(shared for shared, _ in matches):
        return 1.0 if reference_length or length else 0.0
    product, smoothed = 1.0, 1.0
    for shared, total in matches:
        if not shared:
            smoothed /= 2
        product *= (shared or smoothed) / total
    brevity = math.exp(min(0.0, 1 - reference_length / length))
    return 1 - brevity * product ** (1 / len(matches))


def _shared_runs(reference: Sequence[str], paraphrase: Sequence[str]) -> list[int]:
    """Lengths of the shared runs, longest first; ties go leftmost in the reference, then in the paraphrase.

    Each token becomes one character, so that searching happens in C. A used run becomes a character that the
    other side lacks. One pass takes every run of a length, and n tokens allow under sqrt(2n) lengths.
    """
    codes = {token: chr(code) for code, token in enumerate({*reference, *paraphrase}, start=2)}
    left, right = ("".join(codes[token] for token in tokens) for tokens in (reference, paraphrase))
    runs = []
    length = min(len(left), len(right))
    while length := _longest_shared(left, right, length):
        candidates, start = _windows(right, length), 0
        while start + length <= len(left):
            run = left[start : start + length]
            if run in candidates and run in right:
                runs.append(length)
                left = left[:start] + "\0" + left[start + length :]
                right = right.replace(run, "\1", 1)
            start += 1
        length -= 1
    return runs


def _longest_shared(left: str, right: str, limit: int) -> int:
    def too_long(length: int) -> bool:
        return _windows(left, length).isdisjoint(_windows(right, length))

    return bisect_left(range(1, limit + 1), True, key=too_long)


def _windows(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}
