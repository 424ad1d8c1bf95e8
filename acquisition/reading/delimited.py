"""CSV and TSV, with stray quotes.

The csv module takes any quote at the start of a cell as an opening quote, and so swallows the rows after a
stray one. Here a cell is quoted only if its quote also closes at the end of a cell.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .errors import ReadError
from .headers import Record, filled, is_number, known_header, known_names

NO_DELIMITER = "\x00"  # Never in a line, so each line is one cell.

_MAX_LINE = 2_000_000
_INSIDE = r'(?:[^"]++|"")*+'
_STILL_OPEN = re.compile(_INSIDE)
_SEP_LINE = re.compile(r'"?sep=(.)"?', re.IGNORECASE)
_PROSE_MARK = re.compile(r'[,;](?= [^"])|(?<=\d),(?=\d{3}\b)|,(?=["”’] )')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True


PLAIN_TEXT = Dialect(NO_DELIMITER, quoted=False)


def records(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    """The rows that hold anything."""
    splitter = _Splitter(lines, dialect.delimiter)
    for number, line in splitter:
        if len(line) > _MAX_LINE:
            raise ReadError(f"The line has more than {_MAX_LINE:,} characters. Give each row a line.", number)
        if number == 1 and _SEP_LINE.fullmatch(line):
            continue
        cells = splitter.split(line) if dialect.quoted and '"' in line else line.split(dialect.delimiter)
        if any(map(str.strip, cells)):
            yield number, cells


def sniff(lines: Sequence[str], *, maybe_prose: bool) -> Dialect:
    """The dialect of a file's first lines. Prose is split only under a known header, or at regular tabs."""
    lines = [line[:_MAX_LINE] for line in lines]  # Refused later, under their true line numbers.
    delimiter = _delimiter(lines, maybe_prose)
    if delimiter is None:
        return PLAIN_TEXT if maybe_prose else Dialect(NO_DELIMITER)
    if delimiter != "\t":
        return Dialect(delimiter)
    # Many TSV writers never quote. There, a sentence that stands wholly in quotes must keep them.
    splitter = _Splitter(lines, delimiter)
    for _, line in splitter:
        splitter.split(line)
    return Dialect(delimiter, quoted=splitter.bare_quotes <= splitter.needed_quotes)


def _delimiter(lines: Sequence[str], maybe_prose: bool) -> str | None:
    if lines and (declared := _SEP_LINE.fullmatch(lines[0])):
        return declared[1]
    samples = {mark: list(records(lines, Dialect(mark))) for mark in "\t;,|"}
    named = {mark: _header_score(sample, maybe_prose) for mark, sample in samples.items()}
    best = max(named, key=named.__getitem__)
    if named[best] > (0, 0):
        return best
    for mark in "\t" if maybe_prose else "\t;,":
        if _is_regular(samples[mark], mark, lines) and len(samples[mark]) > maybe_prose:
            return mark
    return None


def _header_score(sample: Sequence[Record], maybe_prose: bool) -> tuple[int, int]:
    at = known_header(sample)
    if at is None or len(cells := sample[at][1]) < 2:
        return 0, 0
    known = known_names(cells)
    # "Text, images and sound" is a heading, not a header.
    if known < len(filled(cells)) and all(cell.startswith(" ") for cell in cells[1:]):
        fitting = sum(len(row) == len(cells) for _, row in sample[at:])
        is_wordy = any(len(cell.split()) > 2 for cell in cells)
        if ((maybe_prose or is_wordy) and known < 2) or fitting < len(sample) - at:
            return 0, 0
    return known, len(cells)


def _is_regular(sample: Sequence[Record], mark: str, lines: Sequence[str]) -> bool:
    """Whether `mark` cuts most rows into columns, rather than being the sentences' own punctuation."""
    rows = [cells for _, cells in sample if len(filled(cells) if mark == "\t" else cells) > 1]
    if len(rows) * 2 <= len(sample):
        return False
    if mark == "\t":
        return True
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if sum(is_number(cells[0]) and len(cells) == width for cells in rows) * 2 > len(rows):
        return True
    separated = sum(mark in _PROSE_MARK.sub("", line) for line in lines)
    return separated * 2 > len(sample)


class _Splitter:
    """Numbered lines, and their cells. A quoted cell may take in the lines that follow it."""

    def __init__(self, lines: Iterable[str], delimiter: str) -> None:
        self._lines = enumerate(lines, 1)
        self._ahead: deque[tuple[int, str]] = deque()
        self._delimiter = delimiter
        end = rf" *+(?={re.escape(delimiter)}|\Z)"
        self._quoted = re.compile(rf' *+"({_INSIDE})"{end}')
        self._opening = re.compile(rf' *+"{_INSIDE}\Z')
        self._closing = re.compile(rf'{_INSIDE}"{end}')
        self.bare_quotes = self.needed_quotes = 0

    def __iter__(self) -> "_Splitter":
        return self

    def __next__(self) -> tuple[int, str]:
        return self._ahead.popleft() if self._ahead else next(self._lines)

    def split(self, line: str) -> list[str]:
        cells, at = [], 0
        while at <= len(line):
            quoted = self._quoted.match(line, at)
            if not quoted and self._opening.match(line, at) and (rest := self._rest_of_cell(line)):
                line, at = line[at:] + rest, 0
                quoted = self._quoted.match(line)
            if quoted:
                cell, end = quoted[1].replace('""', '"'), quoted.end()
                self.needed_quotes += '"' in cell or "\n" in cell or self._delimiter in cell
            else:
                end = line.find(self._delimiter, at)
                end = len(line) if end < 0 else end
                cell = line[at:end]
                self.bare_quotes += '"' in cell
            cells.append(cell)
            at = end + 1
        return cells

    def _rest_of_cell(self, first: str) -> str:
        """The lines up to the one that closes an open quote, or nothing if the quote was a stray one."""
        taken = []
        for number, line in self:
            taken.append((number, line))
            if not _STILL_OPEN.fullmatch(line):
                closing = self._closing.match(line)
                # Two stray quotes in a TSV can look like one cell, but whole rows then lie between them.
                is_whole_row = self._delimiter == "\t" and line.count("\t") == first.count("\t")
                if closing and not (is_whole_row and "\t" in closing[0]):
                    return "".join(f"\n{line}" for _, line in taken)
                break
            if len(taken) == 5000:
                break
        self._ahead.extendleft(reversed(taken))
        return ""
