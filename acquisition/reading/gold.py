"""Gold units: questions whose answer is known."""

from dataclasses import dataclass, field, replace
from typing import Unpack

from . import _limits, headers
from .decoding import MAX_BYTES, File
from .errors import ReadError, listed
from .outcome import ReadAs
from .tables import Options, _open

ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(("no", "n", "false", "0", "0.0"), False)

_COLUMNS = ("kind", "text_a", "text_b", "answer", "explanation")
_MOST_UNITS = 50_000  # Far more than a study takes.
_REQUIRED = ("kind", "text_a", "answer")


@dataclass(frozen=True, slots=True)
class GoldRow:
    line: int
    kind: str
    text_a: str
    text_b: str
    answer: bool
    explanation: str = ""
    columns: dict[str, str] = field(default_factory=dict, compare=False)  # the file's other columns


class _Units(list[GoldRow]):
    read_as: ReadAs


def read_gold(
    file: File, *, name: str = "", max_bytes: int | None = MAX_BYTES, language: str = "", **options: Unpack[Options]
) -> list[GoldRow]:
    """Every unit in the file, or an error for the first bad one. Answers may be in `language` too."""
    stream, answers = _open(file, name, max_bytes, options), _answers(language)
    missing = [column for column in _REQUIRED if not headers.find(stream.columns, [headers.key(column)])]
    if missing:
        raise ReadError(
            f"There is no column {listed(missing)}; the file has {listed(stream.columns)}. "
            "Give it the header kind, text_a, text_b, answer.",
            stream.header_line,
        )
    keys = [headers.key(column) for column in _COLUMNS]
    units = _Units()
    units.read_as = stream.read_as | {"unused_columns": [c for c in stream.columns if headers.key(c) not in keys]}
    for line, cells in stream.rows():
        _limits.check(len(units) + 1, _MOST_UNITS, "gold units", line)
        by_key = {headers.key(column): cell.strip() for column, cell in reversed(cells.items())}
        unit = _unit(answers, line, *(by_key.get(key, "") for key in keys))
        units.append(
            replace(unit, columns={name: cell for name, cell in cells.items() if headers.key(name) not in keys})
        )
    return units


def _answers(language: str) -> dict[str, bool]:
    """With yes and no from Django's translations, and a spreadsheet's TRUE and FALSE where workers' pages exist."""
    if not language:
        return ANSWERS
    from django.utils import translation

    with translation.override(language):
        yes, no = (translation.gettext(word).casefold() for word in ("Yes", "No"))
    more = {"de": {"j": True, "wahr": True, "falsch": False}, "es": {"si": True, "verdadero": True, "falso": False}}
    return ANSWERS | more.get(language.split("-")[0], {}) | {yes: True, no: False}


def _unit(
    answers: dict[str, bool], line: int, kind: str, text_a: str, text_b: str, answer: str, explanation: str
) -> GoldRow:
    if kind.casefold() not in ("grammaticality", "equivalence"):
        raise ReadError(f"The kind is {listed([kind])}. Write grammaticality or equivalence.", line)
    kind = kind.casefold()
    if answer.casefold() not in answers:
        raise ReadError(f"The answer is {listed([answer])}. Write yes or no.", line)
    if not text_a:
        raise ReadError("text_a is empty. Put the sentence to judge there.", line)
    if kind == "equivalence" and not text_b:
        raise ReadError("text_b is empty. An equivalence unit needs two sentences.", line)
    if kind == "grammaticality" and text_b:
        raise ReadError("A grammaticality unit has one sentence. Leave text_b empty, or change the kind.", line)
    return GoldRow(line, kind, text_a, text_b, answers[answer.casefold()], explanation)
