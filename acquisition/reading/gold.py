"""Gold units: questions whose answer is known."""

from dataclasses import dataclass

from . import headers
from .decoding import MAX_BYTES, Content, File
from .errors import ReadError, listed
from .tables import open_stream

ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(("no", "n", "false", "0", "0.0"), False)

_COLUMNS = ("kind", "text_a", "text_b", "answer", "explanation")
_REQUIRED = ("kind", "text_a", "answer")


@dataclass(frozen=True, slots=True)
class GoldRow:
    line: int
    kind: str
    text_a: str
    text_b: str
    answer: bool
    explanation: str = ""


def read_gold(file: File, *, name: str = "", max_bytes: int | None = MAX_BYTES) -> list[GoldRow]:
    """Every unit in the file, or an error for the first bad one."""
    stream = open_stream(Content(file, name, max_bytes))
    missing = [column for column in _REQUIRED if not headers.find(stream.columns, [headers.key(column)])]
    if missing:
        raise ReadError(
            f"There is no column {listed(missing)}; the file has {listed(stream.columns)}. "
            "Give it the header kind, text_a, text_b, answer.",
            stream.header_line,
        )
    keys = [headers.key(column) for column in _COLUMNS]
    units = []
    for line, cells in stream.rows():
        by_key = {headers.key(column): cell.strip() for column, cell in reversed(cells.items())}
        units.append(_unit(line, *(by_key.get(key, "") for key in keys)))
    return units


def _unit(line: int, kind: str, text_a: str, text_b: str, answer: str, explanation: str) -> GoldRow:
    if kind.casefold() not in ("grammaticality", "equivalence"):
        raise ReadError(f"The kind is {listed([kind])}. Write grammaticality or equivalence.", line)
    kind = kind.casefold()
    if answer.casefold() not in ANSWERS:
        raise ReadError(f"The answer is {listed([answer])}. Write yes or no.", line)
    if not text_a:
        raise ReadError("text_a is empty. Put the sentence to judge there.", line)
    if kind == "equivalence" and not text_b:
        raise ReadError("text_b is empty. An equivalence unit needs two sentences.", line)
    if kind == "grammaticality" and text_b:
        raise ReadError("A grammaticality unit has one sentence. Leave text_b empty, or change the kind.", line)
    return GoldRow(line, kind, text_a, text_b, ANSWERS[answer.casefold()], explanation)
