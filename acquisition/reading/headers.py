"""Which row is the header, and what its names mean."""

import re
from collections.abc import Iterable, Sequence

from acquisition.reading.errors import ReadError, listed

Record = tuple[int, list[str]]  # A row's first line, and its cells.

TEXT_NAMES = ("text", "texts", "sentence", "sentences", "sourcetext", "sourcesentence")
LOOSE_TEXT_NAMES = ("source", "sources", "original", "input", "content", "body", "article")
ID_NAMES = ("id", "ref", "pairid", "sentenceid", "sourceid", "textid", "uid", "idx", "index", "n", "no", "nr")
LABEL_NAMES = ("label", "goldlabel", "quality", "isduplicate", "isparaphrase", "expertverdict", "answer")
SCORE_NAMES = ("mean", "score", "similarity", "similarityscore", "rating")
PAIR_NAMES = (
    ("source", "paraphrase"),
    ("1string", "2string"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("toxic", "neutral1"),
    ("texta", "textb"),
    ("text1", "text2"),
    ("sentencea", "sentenceb"),
    ("source", "target"),
    ("original", "paraphrase"),
    ("original", "simplification"),
    ("sentence", "paraphrase"),
    ("text", "paraphrase"),
    ("reference", "paraphrase"),
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("input", "output"),
)
ASKING_NAMES = ("question", "utterance", "query", "prompt")
TAG_NAMES = ("kind", "intent", "topic", "category", "label")
_KNOWN = set(TAG_NAMES).union(
    TEXT_NAMES, LOOSE_TEXT_NAMES, ASKING_NAMES, ID_NAMES, LABEL_NAMES, SCORE_NAMES, *PAIR_NAMES
)
_TITLE_ROWS = 20
_STOPS = tuple(".!?。！？।؟")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")


def key(name: str) -> str:
    """A name without its case, spacing and punctuation: "Text A" and "text_a" are the same column."""
    return re.sub(r"[\W_]+", "", name.casefold())


def find(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that bears the earliest of `names`."""
    by_key = {key(column): column for column in reversed(list(columns))}
    return next((by_key[name] for name in names if name in by_key), None)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_sentence(cell: str) -> bool:
    cell = cell.strip()
    words = len(cell.split(maxsplit=4))
    if words == 1:  # An address or a code, unless its script has no spaces.
        return not cell.isascii() and (len(cell) > 14 or cell.endswith(_STOPS))
    return (words > 3 or cell.endswith(_STOPS)) and has_letters(cell)


def filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def known_names(cells: Sequence[str]) -> int:
    """How many cells are column names that we know; 0 for a row that cannot be a header."""
    names = _KNOWN & {key(cell) for cell in cells if len(cell) < 40 and not cell.endswith(_STOPS)}
    known = len(names)
    if names <= {"n", "no"} or (known == 1 and any(map(_is_value, cells))):  # Those two are labels as well.
        return 0
    return 0 if known == 2 and any(map(_ends_sentence, cells)) else known


def known_header(sample: Sequence[Record]) -> int | None:
    """The position of the row with the most known names, if only titles stand above it."""
    top = [filled(cells) for _, cells in sample[:_TITLE_ROWS]]
    best = max(range(len(top)), key=lambda at: (known_names(top[at]), len(top[at])), default=None)
    if best is None or not known_names(top[best]):
        return None
    if len(top[0]) >= len(top[best]) and known_names(top[0]) and all(map(str.isidentifier, top[0])):
        best = 0
    if known_names(top[best]) > 1:
        return best
    # One name alone may be a word in the data, and taking it for the header would drop rows.
    as_wide = [cells for cells in top[:best] if len(cells) >= len(top[best])]
    is_below_data = len(as_wide) > 2 or any(_ends_sentence(cell) for cells in as_wide for cell in cells)
    is_below_data |= any(len(cells) > 1 and all(map(str.isidentifier, cells)) for cells in as_wide)  # or other names
    is_text = find(top[best], TEXT_NAMES)
    return None if is_below_data or (not is_text and (as_wide or _recurs(sample[best:]))) else best


def header_position(sample: Sequence[Record]) -> int | None:
    """A known header, or else names above a column of numbers or of full sentences. Asks if the row may be either."""
    if (known := known_header(sample)) is not None:
        return known
    at = _table_start(sample)
    (line, first), body = sample[at], [cells for _, cells in sample[at + 1 :]]
    if at >= _TITLE_ROWS or not body:
        return None
    columns = [(name, [cells[n] for cells in body if n < len(cells)]) for n, name in enumerate(first) if name.strip()]
    tests = (is_number, lambda cell: _ends_sentence(cell) or len(cell.split(maxsplit=6)) > 6)
    number_name, prose_name = (
        any(not _is_value(name) and sum(map(fits, cells)) >= 0.8 * len(body) for name, cells in columns)
        for fits in tests
    )
    if any(map(_is_value, first)) or _recurs(sample[at:]):
        if not number_name or any(map(_ends_sentence, first)):
            return None
    elif number_name or prose_name:
        return at
    raise ReadError(f"The row {listed(filled(first))} may be a header, or data.", line, "header", ("true", "false"))


def _table_start(sample: Sequence[Record]) -> int:
    """The first row that is as full as most."""
    widths = [len(filled(cells)) for _, cells in sample]
    return next(at for at, width in enumerate(widths) if width >= sorted(widths)[len(widths) // 2])


def _recurs(sample: Sequence[Record]) -> bool:
    """Whether a cell of the first row comes again in its column, as a label does and a name does not."""
    first = sample[0][1]
    return any(a == b and a.strip() for _, row in sample if row != first for a, b in zip(first, row, strict=False))


def title_rows(sample: Sequence[Record]) -> int:
    """How many lone headings stand above a table that has several columns and no header."""
    rows = [filled(cells) for _, cells in sample]
    if sum(len(cells) > 1 for cells in rows) * 2 <= len(rows):
        return 0
    return next(at for at, cells in enumerate(rows) if len(cells) > 1 or _ends_sentence(cells[0]))


def column_names(header: Sequence[str], width: int) -> list[str]:
    """Distinct names for `width` columns; one without a name is called by its position."""
    names: dict[str, None] = {}
    for position in range(width):
        name = " ".join(header[position].split()) if position < len(header) else ""
        name = name or f"Column {position + 1}"
        while name in names:
            name = f"{name} ({position + 1})"
        names[name] = None
    return list(names)


def has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _is_value(cell: str) -> bool:
    return is_sentence(cell) or is_number(cell)


def _ends_sentence(cell: str) -> bool:
    return cell.strip().endswith(_STOPS) and (len(cell.split(maxsplit=2)) > 2 or not cell.isascii())
