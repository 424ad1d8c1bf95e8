"""What nltk knows about the words of a language: stems and, for English, synonyms."""

import functools
import io
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.stem.snowball import SnowballStemmer

_SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}


def primary(language: str) -> str:
    """`pt` for `pt-BR`."""
    return language.replace("_", "-").partition("-")[0].lower()


def stemmer(language: str) -> Callable[[str], str] | None:
    name = _SNOWBALL.get(primary(language))
    return SnowballStemmer(name).stem if name else None


def wordnet() -> WordNetCorpusReader | None:
    """Princeton's WordNet from `WNSEARCHDIR`, else from Debian's folder or nltk's data, else None."""
    named = os.environ.get("WNSEARCHDIR")
    folder = Path(named or "/usr/share/wordnet")
    if (folder / "data.noun").is_file():
        return _open_wordnet(str(folder.resolve()))
    if named:
        return None
    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        return None
    return nltk.corpus.wordnet


class _PlainWordNet(WordNetCorpusReader):
    """Reads WordNet as Debian ships it, without two things that nltk expects and synonyms do not need."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} file{number} 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


@functools.cache
def _open_wordnet(folder: str) -> WordNetCorpusReader:
    nltk.data.path.append(folder)  # nltk reads corpora only from the folders listed here.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _PlainWordNet(folder, None)
