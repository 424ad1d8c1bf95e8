"""Workers' text: what may be stored, and how two sentences differ."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

import scoring

LONGEST = 2000


def validate_storable(text: str) -> None:
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise ValidationError(_("The text holds a character that cannot be stored. Please retype it."))


@lru_cache(maxsize=256)  # a page compares each of two sentences with the other
def _marks(text: str) -> list[tuple[int, int, str]]:
    """Its words, and the signs that change what it says."""
    return scoring.identity_spans(text)


def is_same(text: str, other: str) -> bool:
    return [token for _, _, token in _marks(text)] == [token for _, _, token in _marks(other)]


class Piece(NamedTuple):
    text: str
    differs: bool


def pieces(text: str, other: str) -> list[Piece]:
    """The text, cut around each run of words and signs that the other text lacks."""
    shared = {token for _, _, token in _marks(other)}
    runs: list[list[int]] = []
    running = False
    for start, end, token in _marks(text):
        if token not in shared and runs and (running or start < runs[-1][1]):
            runs[-1][1] = end
        elif token not in shared:
            runs.append([start, end])
        running = token not in shared
    cuts = [0, *(edge for run in runs for edge in run), len(text)]
    return [Piece(text[a:b], i % 2 == 1) for i, (a, b) in enumerate(pairwise(cuts)) if a < b]


def printable(text: str) -> str:
    """Refused text, made fit to show again."""
    return text[: 10 * LONGEST].replace("\0", "").encode(errors="replace").decode()
