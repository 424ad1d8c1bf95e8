"""How much a set of texts differ from each other."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from statistics import fmean

from scoring.metrics import MAX_ORDER, bleu_divergence_from_matches, ngrams
from scoring.tokens import tokenize

Grams = tuple[frozenset[tuple[str, ...]], ...]
MOST_PAIRS = 200_000


@dataclass(frozen=True)
class Diversity:
    texts: int
    vocabulary: int  # distinct tokens; it grows with the number of texts, so compare it only at equal sizes
    ngram_distance: float | None  # these two need two texts
    self_bleu: float | None  # lower is more diverse
    sampled: bool  # `ngram_distance` is from a sample of the pairs


def diversity(texts: Iterable[str], *, most_pairs: int = MOST_PAIRS) -> Diversity:
    """Vocabulary, n-gram distance and self-BLEU. The order of the texts does not matter.

    >>> diversity(["Play some jazz", "play some jazz!"]).ngram_distance
    0.0
    """
    return of_tokens(map(tokenize, texts), most_pairs)


def of_tokens(texts: Iterable[list[str]], most_pairs: int) -> Diversity:
    tokens = sorted(texts)
    vocabulary = len({token for text in tokens for token in text})
    if len(tokens) < 2:
        return Diversity(len(tokens), vocabulary, None, None, False)
    sets, pairs = list(map(grams, tokens)), pairs_of(len(tokens), most_pairs)
    apart = fmean(distance(sets[one], sets[other]) for one, other in pairs)
    return Diversity(len(tokens), vocabulary, apart, _self_bleu(tokens), len(pairs) < comb(len(tokens), 2))


def pairs_of(count: int, most: int) -> list[Sequence[int]]:
    """All pairs of so many things, or a seeded sample of them."""
    if comb(count, 2) <= most:
        return list(combinations(range(count), 2))
    draw = random.Random(0).randrange
    return [(one := draw(count), (one + 1 + draw(count - 1)) % count) for _ in range(most)]


def grams(tokens: Sequence[str]) -> Grams:
    return tuple(frozenset(zip(*(tokens[start:] for start in range(order)), strict=False)) for order in (1, 2, 3))


def distance(one: Grams, other: Grams) -> float:
    """1 minus the mean Jaccard index, over the orders that either text has."""
    total, orders = 0.0, 0
    for mine, theirs in zip(one, other, strict=True):
        if mine or theirs:
            shared = len(mine & theirs)
            total, orders = total + shared / (len(mine) + len(theirs) - shared), orders + 1
    return 1 - total / orders if orders else 0.0


def _self_bleu(texts: Sequence[Sequence[str]]) -> float:
    """The mean sentence BLEU of each text, with all the others as its references.

    Clipping needs only an n-gram's highest count in another text, so the two highest counts do for every text.
    """
    matches: list[list[tuple[int, int]]] = [[] for _ in texts]
    for order in range(1, MAX_ORDER + 1):
        counted = [ngrams(text, order) for text in texts]
        highest: Counter[tuple[str, ...]] = Counter()
        second: dict[tuple[str, ...], int] = {}
        for counts in counted:
            for gram, count in counts.items():
                top = highest.get(gram, 0)
                if top:
                    second[gram] = max(second.get(gram, 0), min(top, count))
                if count > top:
                    highest[gram] = count
        for found, counts in zip(matches, counted, strict=True):
            if counts:
                found.append((sum(min(count, second.get(gram, 0)) for gram, count in counts.items()), counts.total()))
    lengths = sorted(map(len, texts))

    def nearest(length: int) -> int:
        own = bisect_left(lengths, length)
        others = lengths[max(own - 1, 0) : own] + lengths[own + 1 : own + 2]
        return min(others, key=lambda other: abs(other - length))

    scored = zip(matches, map(len, texts), strict=True)
    return fmean(1 - bleu_divergence_from_matches(found, nearest(length), length) for found, length in scored)
