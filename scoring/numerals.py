"""The numbers in a text: in any script's digits, and in English, German, Spanish, Chinese or Japanese words."""

import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import regex

from scoring.tokens import token_spans

Value = Fraction | str  # a text for what is no single amount, such as the date 1.2.2003
_DIGITS = regex.compile(r"(?:\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)|\d+)(?:[.,'’٫٬]\d+)*")
_GROUPING = regex.compile(r"\D(?=(\d\d\D)*\d{3}(?!\d))")  # before three digits, or two and then three as in India
_JOINING = regex.compile(r"[ -]?| (?:and|und|y) ", regex.IGNORECASE)
_SCALES = {100, 10**3, 10**4, 10**6, 10**8, 10**9}
_LONGEST = 40  # characters; a longer run of digits is a code, and a longer word is no number


class _Part(NamedTuple):
    value: Value
    sure: bool = True  # "one" and "second" have other uses, so they can stand for a number but are never missed
    in_digits: bool = False


class Number(NamedTuple):
    shown: str
    value: Value
    parts: tuple[Value, ...]  # 2 and 1,000,000 for "2 million"
    sure: bool


def _series(first: int, step: int, words: str) -> dict[str, _Part]:
    """A slash joins the forms of one value, and ~ marks one that is not sure."""
    return {
        form.lstrip("~"): _Part(Fraction(first + step * place), not form.startswith("~"))
        for place, forms in enumerate(words.split())
        for form in forms.split("/")
    }


def _scales(words: str) -> dict[str, _Part]:
    return {k: v for n, forms in enumerate(words.split(), 1) for k, v in _series(1000**n, 0, forms).items()}


def _inflected(stems: str, *endings: str) -> str:
    return " ".join("/".join(stem + ending for ending in endings) for stem in stems.split())


_HAN = _series(0, 1, "~零/~〇 ~一 ~二/~两/~兩 ~三 ~四 ~五 ~六 ~七 ~八 ~九 ~十") | _series(100, 900, "~百 ~千")
_HAN |= _series(10**4, 10**8 - 10**4, "~万/~萬 ~亿/~億")
_WORDS = {
    "en": _series(
        0,
        1,
        "zero ~one/~a/~an/~once/~single two/~twice/~both/~pair/~couple three four five six seven eight nine ten "
        "eleven twelve/~dozen thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    )
    | _series(20, 10, "twenty thirty forty fifty sixty seventy eighty ninety hundred")
    | _series(
        1,
        1,
        "~first ~second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
        "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    )
    | _scales("thousand million billion"),
    "de": _series(
        0,
        1,
        "null eins/~ein/~eine/~einen/~einem/~einer/~eines/~einmal zwei/~beide/~beiden/~zweimal drei/~dreimal vier fünf "
        "sechs sieben acht neun zehn elf zwölf/~dutzend dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
    )
    | _series(20, 10, "zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert")
    | _series(1, 1, _inflected("~erst zweit dritt viert fünft sechst siebt ~acht neunt zehnt", "e", "en", "er", "es"))
    | _scales("tausend million/millionen/mio milliarde/milliarden/mrd"),
    "es": _series(
        0,
        1,
        "cero ~uno/~un/~una dos/~ambos/~ambas/~par tres cuatro cinco seis siete ocho nueve diez once doce/~docena "
        "trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno/veintiún/veintiuna veintidós "
        "veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve",
    )
    | _series(30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/~ciento")
    | _series(
        200,
        100,
        _inflected("doscient trescient cuatrocient quinient seiscient setecient ochocient novecient", "os", "as"),
    )
    | _series(1, 1, _inflected("~primer ~segund tercer ~cuart quint sext séptim octav noven décim", "o", "a"))
    | _series(1, 2, "~primer tercer")
    | _scales("mil millón/millones"),
    "zh": _HAN,
    "ja": _HAN,
}


def is_number_word(token: str, language: str) -> bool:
    return bool(_read_word(token, language.partition("-")[0]))


def numbers(text: str, language: str) -> list[Number]:
    """From left to right. "twenty-five" and "2 million" are one number each.

    >>> [int(number.value) for number in numbers("Twenty-five of the 1,200 came in two boats", "en")]
    [25, 1200, 2]
    """
    language = language.partition("-")[0]
    runs: list[tuple[int, int, list[_Part]]] = []
    for start, end, parts in sorted(_pieces(text, language), key=lambda piece: piece[0]):
        joined = runs and _JOINING.fullmatch(text, runs[-1][1], start) and text[start:end].lower() not in ("a", "an")
        if joined and _continues(runs[-1][2][-1], parts[0], language):
            runs[-1] = runs[-1][0], end, runs[-1][2] + parts
        else:
            runs.append((start, end, parts))
    return [
        Number(text[start:end], _total(parts, language), tuple(p.value for p in parts), any(p.sure for p in parts))
        for start, end, parts in runs
    ]


def _pieces(text: str, language: str) -> Iterator[tuple[int, int, list[_Part]]]:
    for match in _DIGITS.finditer(text):
        plain = "".join(str(unicodedata.decimal(char, char)) for char in match[0])
        plain = regex.sub(r"\D", ".", _GROUPING.sub("", plain))
        is_amount = plain.count(".") < 2 and len(plain) <= _LONGEST and plain.isascii()
        yield *match.span(), [_Part(Fraction(plain) if is_amount else plain, in_digits=True)]
    for start, end, token in token_spans(text) if language in _WORDS else ():
        if parts := _read_word(token, language):
            yield start, end, parts


def _read_word(word: str, language: str) -> list[_Part]:
    """Several parts for a German compound, such as "zweihundertdreiundvierzig"."""
    known = _WORDS.get(language, {})
    if word in known:
        return [known[word]]
    for cut in range(min(len(word) - 1, 10), 2, -1) if language == "de" and len(word) <= 2 * _LONGEST else ():
        if word[:cut] in known and (rest := _read_word(word[cut:].removeprefix("und"), language)):
            return [_Part(known[word[:cut]].value), *rest]
    return []


def _is_scale(part: _Part, language: str) -> bool:
    return not part.in_digits and (part.value in _SCALES or (part.value == 10 and _WORDS[language] is _HAN))


def _continues(last: _Part, following: _Part, language: str) -> bool:
    if following.in_digits or isinstance(last.value, str) or isinstance(following.value, str):
        return False
    if _is_scale(following, language):
        return True
    is_round = _is_scale(last, language) or (last.value >= 20 and last.value % 10 == 0)
    return not last.in_digits and is_round and following.value < (10 if last.value < 100 else last.value)


def _total(parts: list[_Part], language: str) -> Value:
    if len(parts) == 1:
        return parts[0].value
    sums: list[Fraction] = []
    for part in parts:
        value, smaller = Fraction(part.value), Fraction(0)
        while sums and _is_scale(part, language) and sums[-1] < value:
            smaller += sums.pop()
        sums.append(smaller * value if smaller else value)
    return sum(sums, Fraction(0))
