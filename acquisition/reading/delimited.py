"""CSV and TSV: which mark divides the cells, and whether quotes belong to the format or to the text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from acquisition.reading import limits
from acquisition.reading.decoding import dedented
from acquisition.reading.errors import ReadError
from acquisition.reading.headers import TEXT_NAMES, Record, is_number, known_header, known_names

NO_DELIMITER = "\x00"  # Never in a line, so each line is one cell.

_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "none": NO_DELIMITER}
_SEP_LINE = re.compile(r'"?sep=([^"\s]|\t)"?', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")  # Around text copied from Markdown.
_QUOTED = re.compile(r'(?<![^\t;,|\n]) *+"(?:[^"]++|"")*+"(?= *+(?:[\t;,|\n]|\Z))')
_PROSE_MARK = re.compile(r'[,;](?= [^"])|(?<=\d),(?=\d)|,(?=["”’] )')
_MARKS = "\t;,|"
_MARK = re.compile(r"[\t;,|\n]")
_SEEN = 50_000  # characters of a line, to find its separator
_CR = "\ud800"  # Stands in for a lone CR, at which `csv` would end the row. No decoded line holds it.

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True


PLAIN_TEXT = Dialect(NO_DELIMITER, quoted=False)


def records(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    """The rows that hold anything. A line whose quotes do not pair up keeps them as text."""
    mark, quoted, numbered = dialect.delimiter, dialect.quoted, enumerate(lines, 1)
    parse = _parser(numbered, mark)
    for number, line in numbered:
        if (number == 1 and _SEP_LINE.fullmatch(line)) or ("```" in line and _FENCE.fullmatch(line)):
            continue
        cells = None
        if quoted and '"' in line:
            raw, cells = parse(line)
            if cells is None and len(raw) > 1:
                cause = f"A quoted cell starts here, and does not end properly within {limits.LINE:,} characters."
                raise ReadError(f"{cause} Mend it, or set quotes to false if they are text.", number, "quotes")
            if cells and len(raw) > 1:
                cells = list(map(dedented, cells))
        cells = cells or line.split(mark)
        if cells[0].strip() or any(map(str.strip, cells)):
            yield number, cells


def dialect_of(
    first: Sequence[str], lines: Iterable[str], maybe_prose: bool, separator: str | None, quotes: bool | None
) -> Dialect:
    """`first` are the file's first lines. Prose is split only under a known header, or at regular tabs."""
    mark = _NAMES.get(separator.lower(), separator) if separator else _separator(first, maybe_prose)
    if len(mark) != 1 or mark in '" \r\n':
        raise ReadError("The separator is one mark, and no space or quote.", None, "separator", _choices("\t;,|\0"))
    if quotes is None:
        quotes = not (maybe_prose and mark == NO_DELIMITER) and _uses_quotes(first, lines, mark)
    return Dialect(mark, quotes)


def _choices(marks: Iterable[str]) -> list[str]:
    return [next(name for name, named in _NAMES.items() if named == mark) for mark in marks]


def _parser(rest: Iterator[tuple[int, str]], mark: str) -> Callable[[str], tuple[list[str], list[str] | None]]:
    """From a row's first line to all its lines, which it takes from `rest`, and its cells if it is valid CSV."""
    waiting: list[str] = []
    raw: list[str] = []

    def feed() -> str:
        raw.append(waiting.pop() if waiting else next(rest)[1])
        return raw[-1].replace("\r", _CR) + "\n"

    reader = csv.reader(iter(feed, ""), delimiter=mark, strict=True, skipinitialspace=True)

    def parse(line: str) -> tuple[list[str], list[str] | None]:
        raw.clear()
        waiting.append(line)
        try:
            cells = next(reader)
        except csv.Error:  # Columns that are lined up have spaces after their closing quotes.
            tidy = [re.sub(rf'" +(?={re.escape(mark)}|\Z)', '"', line) for line in raw]
            return raw, None if tidy == raw else _parser(enumerate(tidy[1:]), mark)(tidy[0])[1]
        return raw, [cell.replace(_CR, "\r") for cell in cells] if raw[1:] or "\r" in line else cells

    return parse


def _uses_quotes(first: Sequence[str], lines: Iterable[str], mark: str) -> bool:
    """Many TSV writers never quote (MSRP, KorSTS). There, a sentence that stands wholly in quotes must keep them."""
    needed = stray = doubtful = 0
    needless: list[str] = []
    with_quotes = enumerate(line for line in lines if '"' in line)
    parse = _parser(with_quotes, mark)
    for raw, cells in (parse(line) for _, line in with_quotes):
        stray += cells is None
        text = "\n".join(raw)
        for cell in cells or []:
            if '"' + cell.replace('"', '""') + '"' not in text:
                stray += mark == "\t" and '"' in cell
            elif "\n" in cell and "\t" in cell and mark == "\t" and len({line.count("\t") for line in raw}) == 1:
                doubtful += 1  # or two stray quotes, with whole rows between them
            elif mark != "\t" or not cell or re.search('["\t\n\r]', cell):
                needed += 1
            elif len(needless) < 1000:
                needless.append(cell)
        if abs(needed - stray) > 50 or len(needless) == 1000:
            break
    if needed or stray:
        return needed >= stray
    if doubtful:
        raise ReadError("Quotes may mark cells of several lines, or be text.", None, "quotes", ("true", "false"))
    # R quotes every text, and Excel each cell that holds a comma or, in some countries, a semicolon.
    outside = _QUOTED.sub("", "\n".join(first))
    by_excel = any(sign not in outside and all(sign in cell for cell in needless) for sign in ",;")
    return bool(needless) and (by_excel or sum('"' in line for line in first) * 2 > len(first))


def _separator(lines: Sequence[str], maybe_prose: bool) -> str:
    """`csv.Sniffer` tells which marks cut the rows evenly. It is not asked about the sentences' own punctuation."""
    if lines and (declared := _SEP_LINE.fullmatch(lines[0])):
        return declared[1]
    sample = "\n".join(line[:_SEEN] for line in lines if not _FENCE.fullmatch(line))
    sample = _QUOTED.sub(lambda cell: _MARK.sub("_", cell[0].strip()[1:-1]), sample)  # Quoted marks divide nothing.
    rows = [row for row in sample.split("\n") if row.strip(f"{_MARKS} ")]
    names = {mark: _header_names(rows, mark) for mark in _MARKS}
    marks = [mark for mark in _MARKS if names[mark] == max(names.values()) > 0]
    if not marks and len(rows) > (1 if maybe_prose else 0):
        is_one_column = maybe_prose or rows[0].strip().casefold() in TEXT_NAMES
        marks = [mark for mark in ("\t" if is_one_column else _MARKS) if _divides(rows, mark)]
    marks = [mark for mark in marks if _is_even(rows, mark)] or marks
    if len(marks) > 1 and marks[0] != "\t":
        raise ReadError("Several marks may divide the rows.", None, "separator", _choices(marks))
    return marks[0] if marks else NO_DELIMITER


def _header_names(rows: Sequence[str], mark: str) -> int:
    """How many known names the header has with this mark. One alone may be a word in a sentence, so it needs more."""
    table = [(0, row.split(mark)) for row in rows]
    if (at := known_header(table)) is None or len(cells := table[at][1]) == 1:
        return 0
    if at == 0 and all(map(str.isidentifier, cells)) and _is_even(rows, mark):
        return len(cells)  # Each of them is a name, known or not.
    count = known_names(cells)
    if mark in _PROSE_MARK.sub("", rows[at]):
        return count if count > 1 or at == 0 or _divides(rows, mark) else 0
    is_terse = all(len(cell.split()) < 3 for cell in cells)  # "Text, images and sound" is a heading.
    return count if is_terse and (count > 1 or _is_even(rows[at:], mark)) else 0


def _is_even(rows: Sequence[str], mark: str) -> bool:
    """The Sniffer sees only the rows' shapes: its own guess at quotes is misled by stray ones."""
    shapes = [mark.join("x" * (row.count(mark) + 1)) for row in dropwhile(lambda title: mark not in title, rows)]
    try:
        return csv.Sniffer().sniff("\n".join(shapes), mark).delimiter == mark
    except csv.Error:
        return False


def _divides(rows: Sequence[str], mark: str) -> bool:
    """Whether most rows have the mark where no sentence would: with no space after it, or after the row's number."""
    cut = [row for row in rows if mark in row.strip()]
    apart = sum(mark in _PROSE_MARK.sub("", row) or is_number(row.partition(mark)[0]) for row in cut)
    is_named = len(cut) == len(rows) and all(map(str.isidentifier, rows[0].split(mark)))
    return is_named or (apart * 2 > len(rows) and (mark != "|" or _is_even(rows, mark)))
