"""Any supported file as named columns and numbered rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from . import delimited, headers, json_rows, workbook
from .decoding import MAX_BYTES, Content, File
from .errors import ReadError, listed
from .headers import Record

Fields = tuple[int, dict[str, str]]  # A row's line, and its cells by column. A short row lacks some.

_SAMPLE = 200
_MAX_COLUMNS = 1000
_MAX_ROWS = 1_000_000  # Tiny rows take far more memory than their bytes.


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Stream:
    """A table that is read afresh by each call of `rows`, with its first rows in `sample`."""

    columns: list[str]
    rows: Callable[[], Iterator[Fields]]
    sample: list[dict[str, str]]
    header_line: int | None = None
    is_plain_text: bool = False

    def values(self, column: str) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return headers.filled([row.get(column, "") for row in self.sample])

    def sentence_columns(self) -> list[str]:
        """The columns that mostly hold sentences or, failing those, that hold more than numbers."""
        prose = [
            column
            for column in self.columns
            if sum(map(headers.is_sentence, self.values(column))) * 2 > len(self.sample)
        ]
        return prose or [column for column in self.columns if not all(map(headers.is_number, self.values(column)))]


def read_table(file: File, *, name: str = "", limit: int | None = None, max_bytes: int | None = MAX_BYTES) -> Table:
    """The columns and the first `limit` rows (by default all), each with one cell a column."""
    stream = open_stream(Content(file, name, max_bytes), allow_plain_text=True)
    rows = list(islice(stream.rows(), limit))
    columns = _all_columns(stream.columns, rows)
    return Table(columns, [Row(line, [cells.get(column, "") for column in columns]) for line, cells in rows])


def open_stream(content: Content, *, allow_plain_text: bool = False) -> Stream:
    """Recognises the format from the content; the name only says whether commas may be the text's own."""
    stream = _recognised(content, allow_plain_text)
    return stream if content.max_bytes is None else replace(stream, rows=lambda: _limited(stream.rows()))


def _limited(rows: Iterator[Fields]) -> Iterator[Fields]:
    yield from islice(rows, _MAX_ROWS)
    if surplus := next(rows, None):
        raise ReadError(f"The file has more than {_MAX_ROWS:,} rows. Split it into parts.", surplus[0])


def _recognised(content: Content, allow_plain_text: bool) -> Stream:
    if content.is_zip:
        rows = workbook.records(content)
        return _from_records(lambda: iter(rows), rectangular=True)
    lines = list(islice(filter(str.strip, content.lines()), _SAMPLE))
    if json_rows.is_json(content.suffix, lines):
        return _from_json(content)
    maybe_prose = allow_plain_text and content.suffix not in (".csv", ".tsv", ".tab")
    dialect = delimited.sniff(lines, maybe_prose=maybe_prose)
    if dialect == delimited.PLAIN_TEXT:
        return _from_plain_text(content, lines)
    return _from_records(lambda: delimited.records(content.lines(), dialect), tabs=dialect.delimiter == "\t")


def _from_plain_text(content: Content, lines: list[str]) -> Stream:
    # A column pasted from a spreadsheet brings its name along.
    skipped = int(len(lines) > 1 and lines[0].strip().casefold() in headers.TEXT_NAMES)

    def rows() -> Iterator[Fields]:
        for line, (text,) in islice(delimited.records(content.lines(), delimited.PLAIN_TEXT), skipped, None):
            yield line, {"text": text.strip()}

    return Stream(["text"], rows, _sample(rows()), is_plain_text=True)


def _from_json(content: Content) -> Stream:
    first = list(islice(json_rows.rows(content), _SAMPLE))
    return Stream(_all_columns([], first), lambda: json_rows.rows(content), _sample(first))


def _from_records(records: Callable[[], Iterator[Record]], *, rectangular: bool = False, tabs: bool = False) -> Stream:
    first = list(islice(records(), _SAMPLE))
    at = headers.header_position(first) if first else None
    header_line, header = (None, []) if at is None else first[at]
    start = headers.title_rows(first) if at is None else at + 1
    widths = sorted(_used_width(cells) for _, cells in first[start:]) or [0]
    if rectangular:  # Cells cannot slip sideways in a workbook, so a note beside the table is a column.
        width = max(_used_width(cells) for _, cells in [(0, header), *records()])
    elif header:
        width = max(_used_width(header), min(len(header), widths[-1]))
    else:
        width = widths[-1] if tabs else sorted(len(cells) for _, cells in first or [(0, [])])[len(first) // 2]
    _check_width(width, header_line)
    names = headers.column_names(header, width)

    def rows() -> Iterator[Fields]:
        for line, cells in islice(records(), start, None):
            if len(cells) > width and (surplus := headers.filled(cells[width:])):
                raise ReadError(
                    f"The row has {_used_width(cells)} cells but the table has {width} columns, so "
                    f"{listed(surplus[:1])} is left over. "
                    "Put double quotes around a cell that holds the separator.",
                    line,
                )
            if cells != header:  # Joined files repeat it.
                yield line, dict(zip(names, map(str.strip, cells), strict=False))

    return Stream(names, rows, _sample(rows()), header_line)


def _sample(rows: Iterable[Fields]) -> list[dict[str, str]]:
    sample = [cells for _, cells in islice(rows, _SAMPLE)]
    if not sample:
        raise ReadError("The file has no rows. Check that it is the right file, and that it was saved.")
    return sample


def _used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _all_columns(columns: list[str], rows: list[Fields]) -> list[str]:
    names = dict.fromkeys(columns)
    for line, cells in rows:
        names.update(dict.fromkeys(cells))
        _check_width(len(names), line)
    return list(names)


def _check_width(width: int, line: int | None) -> None:
    if width > _MAX_COLUMNS:
        raise ReadError(f"The table has more than {_MAX_COLUMNS:,} columns. Keep those you need.", line)
