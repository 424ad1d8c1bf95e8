"""Source sentences, with the ids and other columns that came with them."""

from dataclasses import dataclass, replace

from . import headers, json_rows
from .decoding import MAX_BYTES, Content, File
from .errors import AmbiguousColumn, listed
from .tables import Stream, open_stream


@dataclass(frozen=True, slots=True)
class SourceRow:
    line: int
    text: str
    ref: str
    extra: dict[str, str]


@dataclass(frozen=True)
class Sources:
    """`columns` and `column` are empty for plain text."""

    columns: list[str]
    column: str
    rows: list[SourceRow]
    unit: str = "line"  # what a row's `line` counts: "item" where JSON has several on one line


def read_sources(
    file: File, *, name: str = "", column: str | None = None, max_bytes: int | None = MAX_BYTES
) -> Sources:
    """Every row of the file. One with no sentence has an empty `text`, so that it can be reported."""
    stream = open_stream(Content(file, name, max_bytes), allow_plain_text=True)
    if stream.is_plain_text:
        return Sources([], "", [SourceRow(line, cells["text"], "", {}) for line, cells in stream.rows()])
    column = _chosen(stream, column) if column else _guessed(stream)
    ref = headers.find((other for other in stream.columns if other != column), headers.ID_NAMES) or ""
    rows = []
    for line, cells in stream.rows():
        text = json_rows.sentence(cells.pop(column, ""), column, line)
        rows.append(SourceRow(line, text.strip(), cells.pop(ref, "").strip() if ref else "", cells))
    if len({row.line for row in rows}) < len(rows):
        return Sources(stream.columns, column, [replace(row, line=n) for n, row in enumerate(rows, 1)], "item")
    return Sources(stream.columns, column, rows)


def _chosen(stream: Stream, wanted: str) -> str:
    if wanted in stream.columns:
        return wanted
    if found := headers.find(stream.columns, [headers.key(wanted)]):
        return found
    raise AmbiguousColumn(f"There is no column {listed([wanted])}.", stream.columns, stream.header_line)


def _guessed(stream: Stream) -> str:
    # A repeated name is numbered, as in "text (2)", and is as good a candidate as the first.
    named = [column for column in stream.columns if headers.key(column.split(" (")[0]) in headers.TEXT_NAMES]
    prose = stream.sentence_columns()
    # A column called "source" as often says where a sentence came from, so its name is not enough.
    loose = [column for column in prose if headers.key(column) in headers.LOOSE_TEXT_NAMES]
    for candidates in (
        stream.columns,
        named,
        [c for c in named if c in prose],
        [] if named else loose,
        prose,
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise AmbiguousColumn("It is not clear which column holds the sentences.", stream.columns, stream.header_line)
