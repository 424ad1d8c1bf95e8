"""Two views of a text. Metrics count its wording, so case, punctuation and signs earn nothing.

Its identity adds the signs that change what it says: -5 is not 5, and $40 is not €40.
"""

import hashlib
import unicodedata
from collections.abc import Callable

import regex

# Line_Break=SA is Thai, Lao, Khmer, Myanmar and their neighbours.
UNSPACED = r"[\p{L}&&[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}]]"
_SPACED = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
_TOKEN = regex.compile(rf"{UNSPACED}\p{{M}}*|{_SPACED}[{_SPACED}\p{{M}}]*", regex.VERSION1)
_APOSTROPHE_CLASSED_AS_LETTER = "\u02bc"
_SIGN = (
    r"[\p{Sm}\p{Sc}\p{So}\p{Emoji_Modifier}%‰‱٪#&@*/^§′]|!(?==)|(?<=[\d)])!"
    r"|(?<![\p{L}\p{N}])-(?=\p{Sc}|\.\d)|(?<=[\d)] ?)-(?= ?[\d(\p{Sc}])"  # a minus, but no hyphen or dash
    r"|\)(?= ?[*/×÷^])|(?<=[*/×÷^] ?)\(|(?<=\p{L})'(?=\()"  # (2+3)*4 is not 2+3*4, nor f'(x) f(x)
    r"|(?<=\d):(?=\d)|(?<![\p{L}.])\.(?=\d)"  # 1.500 is not 1,500, nor .5 5
)
_IDENTITY_TOKEN = regex.compile(
    rf"(?<![\p{{L}}\p{{N}})])-\d[{_SPACED}\p{{M}}]*|{_TOKEN.pattern}|{_SIGN}", regex.VERSION1
)
# Before normalising, which would make 10² into 102 and 1½ into 11/2.
_RESPELT = str.maketrans(
    {raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {part: " " + unicodedata.normalize("NFKC", part).replace("⁄", "/") for part in "¼½¾⅓⅔⅛⅜⅝⅞"}
    | dict.fromkeys("‐‑‒–−⁻", "-")
    | {"⁄": "/"}
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_CHARACTER = regex.compile(r"\X[\p{M}\p{Default_Ignorable_Code_Point}]*")


def tokenize(text: str) -> list[str]:
    """Case-folded runs of letters, marks and digits; one token a character in scripts without spaces.

    >>> tokenize("Don’t stop, Zoë!")
    ['don', 't', 'stop', 'zoë']
    """
    return _TOKEN.findall(_fold(text))


def token_spans(text: str) -> list[tuple[int, int, str]]:
    """Each token of `tokenize(text)`, after its start and end in the original text.

    A character that stands for several tokens, such as ½, gives them all its span.
    """
    return _spans(text, _TOKEN, _fold)


def identity_spans(text: str) -> list[tuple[int, int, str]]:
    """As `token_spans`, with signs, operators, currencies and emoji.

    >>> [token for _, _, token in identity_spans("Well, -5 × $4")]
    ['well', '-5', '×', '$', '4']
    """
    return _spans(text, _IDENTITY_TOKEN, _fold_with_signs)


def _spans(text: str, token: regex.Pattern[str], fold: Callable[[str], str]) -> list[tuple[int, int, str]]:
    if text.isascii():
        return [(*match.span(), match[0]) for match in token.finditer(text.lower())]
    pieces = _folded_pieces(text, fold)
    origins = [(start, end) for start, end, folded in pieces for _ in folded]
    matches = token.finditer("".join(folded for _, _, folded in pieces))
    return [(origins[match.start()][0], origins[match.end() - 1][1], match[0]) for match in matches]


def token_key(text: str) -> str:
    """32 hexadecimal characters, the same for two texts that have the same tokens."""
    return _digest(tokenize(text))


def identity_key(text: str) -> str:
    """The same for two texts that have the same tokens and signs. For a text without signs it is `token_key`."""
    return _digest(_IDENTITY_TOKEN.findall(_fold_with_signs(text)))


def _digest(tokens: list[str]) -> str:
    return hashlib.blake2b(" ".join(tokens).encode(), digest_size=16).hexdigest()


def _fold_with_signs(text: str) -> str:
    return _fold(text if text.isascii() else text.translate(_RESPELT))


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    # In Turkish, İ is the capital of i and I that of ı. Without knowing the language, all four must be one letter.
    folded = folded.replace("ı", "i").replace("i\u0307", "i")
    # Case folding can undo the normal form.
    return unicodedata.normalize("NFKC", folded).replace(_APOSTROPHE_CLASSED_AS_LETTER, "'")


def _folded_pieces(text: str, fold: Callable[[str], str]) -> list[tuple[int, int, str]]:
    """Cut the text into pieces that fold independently, so that an offset can be traced back."""
    pieces: list[tuple[int, int, str]] = []
    for character in _CHARACTER.finditer(text):
        start, end = character.span()
        folded = fold(character[0])
        if pieces:
            earlier, _, before = pieces[-1]
            together = fold(text[earlier:end])
            if together != before + folded:  # Hangul letters, for example, join into one syllable.
                pieces.pop()
                start, folded = earlier, together
        pieces.append((start, end, folded))
    return pieces
