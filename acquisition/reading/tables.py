"""Any supported file as named columns and numbered rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, TypedDict, Unpack

from acquisition.reading import delimited, headers, json_rows, limits, parquet, rasa, utterances, workbook
from acquisition.reading.decoding import MAX_BYTES, Content, File
from acquisition.reading.errors import AmbiguousColumn, ReadError, listed
from acquisition.reading.headers import Record
from acquisition.reading.outcome import ReadAs
from hits.texts import formulas

Fields = tuple[int, dict[str, str]]  # A row's line, and its cells by column. A short row lacks some.
_Column = str | int | None  # a name, a number from 1, or nothing for the default

_SAMPLE = 200
_OUR_HEADERS = (  # Retold writes these files, with an apostrophe before any text that could run as a formula.
    {"sourceid", "paraphrase", "signature"},
    {"paraphrase", "annotations", "pairref"},
    {"quality", "1id", "2id", "1string", "2string"},
)
_ID_ENDING = re.compile(r"(?:[\W_][Ii]|[A-Za-z]I)d\Z|(?<![A-Z])ID\Z")


class Options(TypedDict, total=False):
    """What every reader can be told. Each has a default, and `read_as` says what that came to."""

    encoding: str | None
    separator: str | None
    quotes: bool | None
    header: bool | None
    sheet: str | int | None
    path: str | None


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    read_as: ReadAs = field(default_factory=ReadAs, compare=False)


@dataclass(frozen=True)
class Stream:
    """A table that is read afresh by each call of `rows`, with its first rows in `sample`."""

    columns: list[str]
    rows: Callable[[], Iterator[Fields]]
    sample: list[dict[str, str]]
    header_line: int | None = None
    is_plain_text: bool = False
    read_as: ReadAs = field(default_factory=ReadAs)

    def values(self, column: str) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return headers.filled([row.get(column, "") for row in self.sample])

    def sentence_columns(self) -> list[str]:
        """The columns that mostly hold sentences or, failing those, that hold words."""
        prose = [c for c in self.columns if sum(map(headers.is_sentence, self.values(c))) * 2 > len(self.sample)]
        return prose or self.word_columns()

    def word_columns(self) -> list[str]:
        return [
            c for c in self.columns if any(headers.has_letters(v) and not headers.is_number(v) for v in self.values(c))
        ]

    def chosen(self, option: str, wanted: str | int) -> str:
        by_number = {str(number): column for number, column in enumerate(self.columns, 1)}
        if wanted in self.columns:
            return str(wanted)
        if found := by_number.get(str(wanted)) or headers.find(self.columns, [headers.key(str(wanted))]):
            return found
        raise AmbiguousColumn(f"There is no column {listed([str(wanted)])}.", self.columns, self.header_line, option)

    def optional(self, option: str, wanted: _Column, default: str | None) -> str | None:
        if wanted in (None, ""):
            return default
        return None if wanted == "none" and wanted not in self.columns else self.chosen(option, wanted or 0)

    def id_column(self, taken: Iterable[str | None]) -> str | None:
        """One with a known name, or else the only one named like `item_id` whose values all differ."""
        free = [column for column in self.columns if column not in taken]
        alike = [c for c in free if _ID_ENDING.search(c) and len(set(self.values(c))) == len(self.sample)]
        return headers.find(free, headers.ID_NAMES) or (alike[0] if len(alike) == 1 else None)


def read_table(
    file: File,
    *,
    name: str = "",
    limit: int | None = None,
    max_bytes: int | None = MAX_BYTES,
    **options: Unpack[Options],
) -> Table:
    """The columns and the first `limit` rows (by default all), each with one cell a column."""
    stream = open_stream(file, name, max_bytes, options, plain=True)
    rows = list(islice(stream.rows(), limit))
    columns = _all_columns(stream.columns, rows)
    return Table(columns, [Row(line, [cells.get(c, "") for c in columns]) for line, cells in rows], stream.read_as)


def open_stream(
    file: File, name: str, max_bytes: int | None, options: Options, *columns: _Column, plain: bool = False
) -> Stream:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"There is no option {min(unknown)!r}.")
    dotted = [column for column in columns if isinstance(column, str) and "." in column]
    return _recognised(Content(file, name, max_bytes, options.get("encoding")), options, plain, dotted)


def _recognised(content: Content, options: Options, plain: bool, dotted: list[str]) -> Stream:
    header = options.get("header")
    nested = partial(_from_items, content, options, dotted)
    if content.is_parquet:
        return nested(partial(parquet.items, content), {"format": "parquet"})
    if content.is_zip:
        title, cells = workbook.records(content, options.get("sheet"))
        _check_rows(content, iter(cells), 1)
        return _from_records(lambda: iter(cells), header, {"format": "xlsx", "sheet": title})
    first = list(islice(filter(str.strip, content.lines()), _SAMPLE))
    said: ReadAs = {"format": "json", "encoding": content.encoding}
    if not options.get("separator") and json_rows.is_json(content.suffix, first):
        if not json_rows.is_line_by_line(content):
            return nested(json_rows.document(content, options.get("path") or "").__iter__, said)
        if content.survey[0] > limits.ROWS:
            _check_rows(content, (row for row in enumerate(content.lines(), 1) if row[1].strip()), 0)
        return nested(partial(json_rows.line_items, content), said | {"format": "jsonl"})
    if examples := rasa.examples(content, first):
        return nested(examples.__iter__, said | {"format": "rasa", "left_out": "all but intents' examples"})
    content.check_lines()
    if not options.get("separator") and utterances.is_conll(content.suffix, first):
        if content.survey[0] > limits.ROWS:
            _check_rows(content, utterances.from_conll(content.lines()), 0)
        return nested(lambda: utterances.from_conll(content.lines()), said | {"format": "conll"})
    maybe_prose = plain and content.suffix not in (".csv", ".tsv", ".tab")
    dialect = delimited.dialect_of(first, content.lines(), maybe_prose, options.get("separator"), options.get("quotes"))

    def records() -> Iterator[Record]:
        return delimited.records(content.lines(), dialect)

    if content.survey[0] > limits.ROWS:
        _check_rows(content, records(), 1)
    if maybe_prose and dialect == delimited.PLAIN_TEXT:
        if header is None:  # A column pasted from a spreadsheet brings its name along.
            header = len(first) > 1 and first[0].strip().casefold() in headers.TEXT_NAMES

        def rows() -> Iterator[Fields]:
            return ((line, {"text": text.strip()}) for line, (text,) in islice(records(), int(bool(header)), None))

        return Stream(["text"], rows, _sample(rows()), None, True, said | {"format": "text", "header": header})
    separator = "none" if dialect.delimiter == delimited.NO_DELIMITER else dialect.delimiter
    return _from_records(records, header, said | {"format": "csv", "separator": separator, "quotes": dialect.quoted})


def _check_rows(content: Content, rows: Iterator[tuple[int, Any]], header_rows: int) -> None:
    if content.max_bytes is not None and (surplus := next(islice(rows, limits.ROWS + header_rows, None), None)):
        limits.check(limits.ROWS + 1, limits.ROWS, "rows", surplus[0])


def _from_items(
    content: Content, options: Options, dotted: list[str], items: Callable[[], Iterator[tuple[int, Any]]], said: ReadAs
) -> Stream:
    path = options.get("path") or ""

    def found() -> Iterator[tuple[int, Any]]:
        return json_rows.at_path(items(), path) if path else items()

    def rows(items: Iterable[tuple[int, Any]]) -> Iterator[Fields]:
        whole = ((line, utterances.joined(item)) for line, item in items) if is_in_pieces else items
        return ((line, json_rows.fields(line, item, dotted)) for line, item in whole)

    if path or said["format"] == "rasa":  # Each row repeats what lies above it, so a small file can unfold hugely.
        size = 0
        for count, (line, item) in enumerate(found(), 1):
            size += sum(8 + len(v) if isinstance(v, str) else 8 for v in item.values()) if isinstance(item, dict) else 0
            if content.max_bytes is not None and (count > limits.ROWS or size > 2 * content.max_bytes):
                limits.check(count, limits.ROWS, "rows", line)
                limits.check(size, 2 * content.max_bytes, "characters once unfolded", line)
    said = said | {"path": path} if path else said
    top = list(islice(found(), _SAMPLE))
    is_in_pieces = utterances.has_slot_pieces(item for _, item in top)
    if options.get("header") and top and isinstance(top[0][1], list):
        return _from_records(lambda: ((line, list(cells.values())) for line, cells in rows(found())), True, said)
    first = list(rows(top))
    return Stream(_all_columns([], first), lambda: rows(found()), _sample(first), read_as=said)


def _from_records(records: Callable[[], Iterator[Record]], has_header: bool | None, said: ReadAs) -> Stream:
    first = []
    for line, cells in islice(records(), _SAMPLE):  # Excel may pad a row with empty cells, up to its 16,384.
        limits.check(len(cells) if len(cells) > 2**14 else _used_width(cells), limits.COLUMNS, "columns", line)
        first.append((line, cells))
    at = headers.header_position(first) if first and has_header is None else None
    if first and has_header:
        at = headers.known_header(first)
        at = headers.title_rows(first) if at is None else at
    header_line, header = (None, []) if at is None else first[at]
    titles = at if at is not None else headers.title_rows(first) if has_header is None else 0
    start = titles + (at is not None)
    widths = sorted(_used_width(cells) for _, cells in first[start:]) or [0]
    if said["format"] == "xlsx":  # Cells cannot slip sideways in a workbook, so a note beside the table is a column.
        width = max(widths[-1], _used_width(header))
        width = max([width, *(_used_width(cells) for _, cells in records() if len(cells) > width)])
    elif header:
        width = max(_used_width(header), min(len(header), widths[-1]))
    elif said["separator"] == "\t":
        width = widths[-1]
    else:
        width = sorted(len(cells) for _, cells in first or [(0, [])])[len(first) // 2]
    limits.check(width, limits.COLUMNS, "columns", header_line)
    is_ours = any(set(map(headers.key, header)) >= names for names in _OUR_HEADERS)
    names = headers.column_names(list(map(formulas.unguarded, header)) if is_ours else header, width)

    def rows() -> Iterator[Fields]:
        for line, cells in islice(records(), start, None):
            if len(cells) > width and (surplus := headers.filled(cells[width:])):
                raise ReadError(
                    f"The row has {_used_width(cells)} cells but the table has {width} columns, so "
                    f"{listed(surplus[:1])} is left over. "
                    "Put double quotes around a cell that holds the separator, or set separator.",
                    line,
                )
            if cells != header:  # Joined files repeat it.
                if is_ours and "'" in "".join(cells):
                    cells = [formulas.unguarded(cell) if cell[:1] == "'" else cell for cell in cells]
                yield line, dict(zip(names, map(str.strip, cells)))  # noqa: B905 (the keyword costs a tenth of the time)

    said = said | {"header": at is not None}
    if titles:
        said["left_out"] = f"the title above line {first[titles][0]}"
    return Stream(names, rows, _sample(rows()), header_line, read_as=said)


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
        limits.check(len(names), limits.COLUMNS, "columns", line)
    return list(names)
