"""CSV and TSV: which mark divides the cells, and whether quotes belong to the format or to the text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from . import _limits
from .decoding import _dedented
from .errors import ReadError
from .headers import Record, filled, is_number, known_header, known_names

NO_DELIMITER = "\x00"  # Never in a line, so each line is one cell.

_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "none": NO_DELIMITER}
_SEP_LINE = re.compile(r'"?sep=([^"\s]|\t)"?', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")  # Around text copied from Markdown.
_QUOTED = re.compile(r'(?<![^\t;,|\n]) *+"(?:[^"]++|"")*+"(?= *+(?:[\t;,|\n]|\Z))')
_PROSE_MARK = re.compile(r'[,;](?= [^"])|(?<=\d),(?=\d)|,(?=["”’] )')
_YES_NO = ("true", "false")

csv.field_size_limit(max(csv.field_size_limit(), _limits.LINE))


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
                cause = f"A quoted cell starts here, and does not end properly within {_limits.LINE:,} characters."
                raise ReadError(f"{cause} Mend it, or set quotes to false if they are text.", number, "quotes")
            if cells and len(raw) > 1:
                cells = list(map(_dedented, cells))
        cells = cells or line.split(mark)
        if cells[0].strip() or any(map(str.strip, cells)):
            yield number, cells


def sniff(lines: Sequence[str], *, maybe_prose: bool) -> Dialect:
    """The dialect of a file's first lines. Prose is split only under a known header, or at regular tabs."""
    return _dialect(lines, lines, maybe_prose, None, None)


def _dialect(
    first: Sequence[str], lines: Iterable[str], maybe_prose: bool, separator: str | None, quotes: bool | None
) -> Dialect:
    mark = _NAMES.get(separator.lower(), separator) if separator else _delimiter(first, maybe_prose)
    if len(mark) != 1 or mark in '" \r\n':
        raise ReadError(
            "The separator is one character, and no space or quote.", None, "separator", _choices("\t;,|\0")
        )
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
        return raw[-1] + "\n"

    reader = csv.reader(iter(feed, ""), delimiter=mark, strict=True, skipinitialspace=True)

    def parse(line: str) -> tuple[list[str], list[str] | None]:
        raw.clear()
        waiting.append(line)
        try:
            return raw, next(reader)
        except csv.Error:  # Columns that are lined up have spaces after their closing quotes.
            tidy = [re.sub(rf'" +(?={re.escape(mark)}|\Z)', '"', line) for line in raw]
            return raw, None if tidy == raw else _parser(enumerate(tidy[1:]), mark)(tidy[0])[1]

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
            elif mark != "\t" or not cell or re.search('["\t\n]', cell):
                needed += 1
            elif len(needless) < 1000:
                needless.append(cell)
        if abs(needed - stray) > 50 or len(needless) == 1000:
            break
    if needed or stray:
        return needed >= stray
    if doubtful:
        raise ReadError("Quotes may mark cells of several lines, or be part of the text.", None, "quotes", _YES_NO)
    # R quotes every text, and Excel each cell that holds a comma or, in some countries, a semicolon.
    outside = _QUOTED.sub("", "\n".join(first))
    by_excel = any(sign not in outside and all(sign in cell for cell in needless) for sign in ",;")
    return bool(needless) and (by_excel or sum('"' in line for line in first) * 2 > len(first))


def _delimiter(lines: Sequence[str], maybe_prose: bool) -> str:
    """The mark that gives a header, or else the one that cuts the rows most evenly."""
    if lines and (declared := _SEP_LINE.fullmatch(lines[0])):
        return declared[1]
    lines = [
        line[:50_000] for line, size in zip(lines, accumulate(map(len, lines), initial=0), strict=False) if size < 10**6
    ]
    scores = {mark: _score(_sample(lines, mark), mark, maybe_prose) for mark in "\t;,|"}
    best = [mark for mark, score in scores.items() if any(score) and score == max(scores.values())]
    if len(best) > 1 and best[0] != "\t":
        raise ReadError("Several marks divide the rows equally well.", None, "separator", _choices(best))
    return best[0] if best else NO_DELIMITER


def _sample(lines: Sequence[str], mark: str) -> list[Record]:
    """What lies inside quotes divides nothing, whichever mark the quoted cell stands between."""
    marks = re.compile(r"[\t;,|\n]")
    text = _QUOTED.sub(lambda cell: marks.sub("_", cell[0].strip()[1:-1]), "\n".join(lines))
    return list(records(text.split("\n"), Dialect(mark, quoted=False)))


def _score(sample: Sequence[Record], mark: str, maybe_prose: bool) -> tuple[bool, int, float, int]:
    at = known_header(sample)
    cells = [] if at is None else sample[at][1]
    known = known_names(cells) if len(cells) > 1 else 0
    # "Text, images and sound" is a heading, not a header.
    if known < len(filled(cells)) and all(cell.startswith(" ") for cell in cells[1:]):
        is_wordy = maybe_prose or any(len(cell.split()) > 2 for cell in cells)
        if (is_wordy and known < 2) or any(len(row) != len(cells) for _, row in sample[at:]):
            known = 0
    evenness = _evenness(sample, mark) if known or not maybe_prose or (mark == "\t" and len(sample) > 1) else 0
    is_table = evenness == 1 and all(map(str.isidentifier, sample[0][1]))
    # One name further down may be a word in the data, so it only breaks a tie.
    return is_table, known if at == 0 or known > 1 else 0, evenness if mark != "|" or evenness == 1 else 0, known


def _evenness(sample: Sequence[Record], mark: str) -> float:
    """The share of rows with the usual number of cells; 0 if `mark` is the sentences' own punctuation."""
    rows = [cells for _, cells in sample if len(filled(cells) if mark == "\t" else cells) > 1]
    if len(rows) * 2 <= len(sample):
        return 0
    width, even = Counter(map(len, rows)).most_common(1)[0]
    numbered = sum(is_number(cells[0]) and len(cells) == width for cells in rows) * 2 > len(rows)
    separated = sum(mark in _PROSE_MARK.sub("", mark.join(cells)) for cells in rows) * 2 > len(sample)
    named = even == len(sample) and all(map(str.isidentifier, rows[0]))
    return even / len(sample) if numbered or separated or named else 0
