"""Simple word overlap, as Rus et al. (2014) define it."""

import unicodedata
from collections import Counter

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
_TOKEN = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+|\S\p{{M}}*", regex.VERSION1)


def surface_tokens(text: str) -> list[str]:
    """Words and punctuation marks in their own case. Rus counts both, and `scoring.tokenize` drops both."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def word_overlap(source: str, paraphrase: str) -> float:
    """Shared tokens over the average length of the two texts, ignoring case.

    >>> word_overlap("The cat sat.", "the cat ran!")
    0.5
    """
    a, b = (Counter(surface_tokens(text.casefold())) for text in (source, paraphrase))
    return 2 * (a & b).total() / max(1, a.total() + b.total())
