"""Whether a paraphrase has probably dropped something. The most divergent text is often so because it has."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache

import regex

from scoring import numerals
from scoring.content_words import content_words
from scoring.tokens import token_spans, tokenize

SHORTEST = 80  # percent of the source's tokens
_CAPITAL, _INNER_CAPITAL = regex.compile(r"\p{Lu}\p{M}*\p{L}"), regex.compile(r"\p{L}\p{Lu}")
_NEW_SENTENCE, _QUOTATION = regex.compile(r"[.!?¿¡…\n]"), regex.compile(r"[:\"“„«‘»(]")
_TITLES = {"dr", "prof", "st", "mr", "mrs", "ms", "sr", "sra", "herr", "herrn", "frau", "sankt"}
# After an article, "Frau" and "Herr" are nouns and not titles: "weil die Frau Brot kauft".
_GERMAN_ARTICLE = regex.compile(r"d(er|ie|e[mns])|([dkms]?ein|ihr|dies|jed)e?[mnrs]?")


def lacks_details(source: str, paraphrase: str, language: str) -> bool:
    """It lacks a number or a name of the source, or is under 80% of its length.

    >>> lacks_details("Two ferries left Oslo at dawn.", "At dawn, 2 ferries sailed from Oslo.", "en")
    False
    >>> lacks_details("Two ferries left Oslo at dawn.", "At dawn, 2 ferries sailed from port.", "en")
    True
    """
    is_short = 100 * len(tokenize(paraphrase)) < SHORTEST * len(tokenize(source))
    return is_short or bool(lost_numbers(source, paraphrase, language) or lost_names(source, paraphrase, language))


def lost_numbers(source: str, paraphrase: str, language: str) -> list[str]:
    wanted, _ = _details(source, language)
    found = numerals.numbers(paraphrase, language) if wanted else []
    present = {value for each in found for value in (each.value, *each.parts)}
    return [each.shown for each in wanted if each.value not in present]


def lost_names(source: str, paraphrase: str, language: str) -> list[str]:
    """A name is kept in any case, and with another ending."""
    _, names = _details(source, language)
    language, words = language.partition("-")[0], set(tokenize(paraphrase))
    missing = ((shown, name) for shown, name in names if name not in words)
    return [shown for shown, name in missing if not any(_is_form_of(name, word, language) for word in words)]


@lru_cache(maxsize=1024)
def _details(source: str, language: str) -> tuple[list[numerals.Number], list[tuple[str, str]]]:
    """Every paraphrase of a chain is compared with the same source."""
    numbers = [each for each in numerals.numbers(source, language) if each.sure]
    return numbers, list(_names(source, language.partition("-")[0]))


def _is_form_of(name: str, word: str, language: str) -> bool:
    if word == f"{name}s":
        return True
    if language == "en":
        return name == f"{word}s"
    return len(os.path.commonprefix([name, word])) >= max(len(name) - 1, 3) and len(word) <= len(name) + 3


@cache
def _german_countries() -> frozenset[str]:
    from babel import Locale  # slow to import

    return frozenset(name for code, name in Locale("de").territories.items() if code.isalpha())


def _names(text: str, language: str) -> Iterator[tuple[str, str]]:
    """A capital shows a name, except where a sentence starts, and in German, where every noun has one."""
    done, before = 0, ["", ""]
    for start, end, token in token_spans(text):
        shown, gap = text[start:end], text[done:start]
        abbreviated = before[-1] in _TITLES or (len(before[-1]) == 1 and text[done - 1].isupper())
        if not _CAPITAL.match(shown) or numerals.is_number_word(token, language):
            is_name = False
        elif _INNER_CAPITAL.search(shown):
            is_name = True
        elif language == "de":
            titled = before[-1] in _TITLES and gap in (" ", ". ") and not _GERMAN_ARTICLE.fullmatch(before[-2])
            is_name = titled or shown in _german_countries()
        elif not done or (_NEW_SENTENCE.search(gap) and not abbreviated):
            is_name = False
        elif abbreviated or _QUOTATION.search(gap):
            is_name = bool(content_words(token, language))
        else:
            is_name = True
        if is_name:
            yield shown, token
        done, before = end, [before[-1], token]
