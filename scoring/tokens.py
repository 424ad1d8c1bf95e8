"""The tokens that every metric counts. Case, punctuation and invisible characters earn nothing."""

import hashlib
import unicodedata

import regex

# Line_Break=SA is Thai, Lao, Khmer, Myanmar and their neighbours.
_UNSPACED = r"[\p{L}&&[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}]]"
_SPACED = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = regex.compile(rf"{_UNSPACED}\p{{M}}*|{_SPACED}[{_SPACED}\p{{M}}]*", regex.VERSION1)
_APOSTROPHE_CLASSED_AS_LETTER = "\u02bc"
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
    if text.isascii():
        return [(*match.span(), match[0]) for match in _TOKEN.finditer(text.lower())]
    pieces = _folded_pieces(text)
    origins = [(start, end) for start, end, folded in pieces for _ in folded]
    matches = _TOKEN.finditer("".join(folded for _, _, folded in pieces))
    return [(origins[match.start()][0], origins[match.end() - 1][1], match[0]) for match in matches]


def token_key(text: str) -> str:
    """32 hexadecimal characters, the same for two texts that have the same tokens."""
    return hashlib.blake2b(" ".join(tokenize(text)).encode(), digest_size=16).hexdigest()


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    # Case folding can undo the normal form.
    return unicodedata.normalize("NFKC", folded).replace(_APOSTROPHE_CLASSED_AS_LETTER, "'")


def _folded_pieces(text: str) -> list[tuple[int, int, str]]:
    """Cut the text into pieces that fold independently, so that an offset can be traced back."""
    pieces: list[tuple[int, int, str]] = []
    for character in _CHARACTER.finditer(text):
        start, end = character.span()
        folded = _fold(character[0])
        if pieces:
            earlier, _, before = pieces[-1]
            together = _fold(text[earlier:end])
            if together != before + folded:  # Hangul letters, for example, join into one syllable.
                pieces.pop()
                start, folded = earlier, together
        pieces.append((start, end, folded))
    return pieces
