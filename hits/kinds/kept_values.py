"""Finding the values that a rewrite must keep. `static/hits/values.js` does the same for the live ticks."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

import regex

Span = tuple[int, int]

NUMBER = regex.compile(r"(?:(?<![\p{L}\p{N})])[-−])?(?:(?<![\p{L}\p{N}.])\.)?\d+(?:[.,:/]\d+)*")
# Korean has spaces, but joins its particles to the value before them.
_UNSPACED = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}\p{Hangul}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}|\p{{M}}", regex.VERSION1)
_NEIGHBOUR = rf"{_LETTER}+|\p{{L}}"
_BEFORE, _AFTER = (regex.compile(flag + _NEIGHBOUR, regex.VERSION1) for flag in ("(?r)", ""))
_ALIKE = {char: f"[{chars}]" for chars in ("'’ʼ", '"“”', "iIıİ", "-−‐‑") for char in chars} | {" ": r"\s+"}
_MOST_ARRANGEMENTS = 500
_MOST_WEIGHED = 50  # values; more are taken in the order of the text


class Value(NamedTuple):
    text: str
    # What a match must not begin or end inside: a "word" or number, only a "number", or "nothing".
    whole: str = "word"
    before: str = ""  # the words around it in the source
    after: str = ""


def value_at(source: str, span: Span, *, is_number: bool) -> Value:
    """A value that the source itself joins to a word, as in "[album]s", may be joined in a rewrite too."""
    inside = _inside_numbers(source)
    rules = ("word", "number", "nothing")[is_number:]
    whole = next(rule for rule in rules if _is_whole(source, span, rule, inside))
    return Value(source[span[0] : span[1]], whole, *_neighbours(source, span))


def locate(values: Sequence[Value], text: str) -> list[Span | None]:
    """A place of its own for each value, or None where the text lacks it.

    Longer values choose first, so "York" is not found inside "New York". Among several places, the one with the
    source's neighbouring words wins, then the one with its case, then the first.
    """
    inside = _inside_numbers(text)
    found = {key: _places(*key, text, inside) for key in {value[:2] for value in values}}
    options = [found[value[:2]] for value in values]
    fits = [0] * len(values)
    for n, value in enumerate(values if len(values) <= _MOST_WEIGHED else ()):
        weights = {span: _fit(value, text, span) for span in options[n]}
        options[n], fits[n] = sorted(weights, key=lambda span: -weights[span]), max(weights.values(), default=0)
    placed: list[Span | None] = [None] * len(values)
    taken = bytearray(len(text))
    for n in sorted(range(len(values)), key=lambda n: (-len(values[n].text), -fits[n])):
        if span := next((span for span in options[n] if taken.find(1, *span) < 0), None):
            placed[n], taken[span[0] : span[1]] = span, b"\1" * (span[1] - span[0])
    if all(placed) or len(values) > _MOST_WEIGHED:
        return placed
    # Values that share a word can get in each other's way, although there is room for all.
    arrangements = islice(product(*options), _MOST_ARRANGEMENTS)
    return next((list(spans) for spans in arrangements if _are_apart(spans)), placed)


def without(values: Sequence[Value], text: str) -> str:
    """The text's own wording: a space stands for each value."""
    return " ".join(piece for piece, is_value in pieces(values, text) if not is_value) if values else text


def pieces(values: Sequence[Value], text: str) -> Iterator[tuple[str, bool]]:
    """The text, cut around its values, each piece with whether it is one."""
    done = 0
    for start, end in sorted(filter(None, locate(values, text))):
        yield from ((text[done:start], False), (text[start:end], True))
        done = end
    yield text[done:], False


@lru_cache(maxsize=2048)
def _pattern(value: str) -> regex.Pattern[str]:
    forms = dict.fromkeys(unicodedata.normalize(form, " ".join(value.split())) for form in ("NFC", "NFD"))
    forms[" ".join(value.split())] = None
    spelt = ("".join(_ALIKE.get(char, "").replace("[-", r"[\-") or regex.escape(char) for char in f) for f in forms)
    return regex.compile("|".join(spelt), regex.IGNORECASE | regex.VERSION1)


def _places(value: str, whole: str, text: str, inside: set[int]) -> list[Span]:
    spans = (match.span() for match in _pattern(value).finditer(text, overlapped=True))
    return [span for span in spans if _is_whole(text, span, whole, inside)]


def _inside_numbers(text: str) -> set[int]:
    return {place for match in NUMBER.finditer(text) for place in range(match.start() + 1, match.end())}


def _is_whole(text: str, span: Span, rule: str, inside_numbers: set[int]) -> bool:
    if rule != "nothing" and not inside_numbers.isdisjoint(span):
        return False
    return rule != "word" or not any(_INSIDE_WORD.match(text, edge) for edge in span)


def _neighbours(text: str, span: Span) -> tuple[str, str]:
    before, after = _BEFORE.search(text, 0, span[0]), _AFTER.search(text, span[1])
    return before[0].casefold() if before else "", after[0].casefold() if after else ""


def _fit(value: Value, text: str, span: Span) -> int:
    before, after = _neighbours(text, span)
    same_words = sum(word != "" and word == theirs for word, theirs in ((value.before, before), (value.after, after)))
    return 2 * same_words + (text[span[0] : span[1]] == value.text)


def _are_apart(spans: Sequence[Span]) -> bool:
    return all(one[1] <= following[0] for one, following in pairwise(sorted(spans)))
