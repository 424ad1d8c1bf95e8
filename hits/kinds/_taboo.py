"""Words that a rewrite must not use, in any regular inflection."""

from collections.abc import Sequence
from functools import lru_cache

import snowballstemmer
from django.conf.locale import LANG_INFO

from hits import text


@lru_cache(maxsize=50_000)
def stem(token: str, language: str) -> str:
    """The token itself in a language for which Snowball has no stemmer."""
    info = LANG_INFO.get(language.split("-")[0], {})
    name = str(info.get("name", "")).lower().partition(" ")[0]  # as in "Norwegian Bokmål"
    # A stemmer keeps state, so threads must not share one.
    return snowballstemmer.stemmer(name).stemWord(token) if name in snowballstemmer.algorithms() else token


def used(written: str, taboo: Sequence[str], language: str) -> list[tuple[int, int]]:
    """Where the text has one of these words."""
    barred = {stem(word, language) for word in taboo}
    return [(start, end) for start, end, token in text.spans(written) if stem(token, language) in barred]
