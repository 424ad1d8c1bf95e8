"""Corpora of sentence pairs, in the layouts that the field uses."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Unpack

from acquisition.reading import headers, json_rows, read_options
from acquisition.reading.decoding import MAX_BYTES, Content, File
from acquisition.reading.errors import AmbiguousColumn, ReadError, listed
from acquisition.reading.labels import LABELS, STATUSES, answers
from acquisition.reading.outcome import ReadAs
from acquisition.reading.tables import Options, Stream, open_stream

_ORIGINAL = ("orig", "source", "src", "seed", "input", "prompt", "parent", "before", "complex", "premise")
_REWRITTEN = ("paraphras", "rewrit", "rephras", "reword", "target", "tgt", "output", "generat", "simpl", "candidate")
_NO_SCORE = ("", "-", "na", "n/a", "nan", "null", "none")
_LAYOUTS = {  # The first whose columns are all there.
    "retold": {"source", "paraphrase", "status", "round"},
    "ratings": {"source", "paraphrase", "mean"},
    "negri": {"source", "paraphrase", "expertverdict"},
    "msrp": {"1string", "2string"},
    "quora": {"question1", "question2"},
    "paradetox": {"toxic", "neutral1"},
    "scitail": {"sentence1", "sentence2", "goldlabel"},
    "sts": {"sentence1", "sentence2", "score"},
    "paws": {"id", "sentence1", "sentence2", "label"},
}


@dataclass(slots=True)
class Pair:
    line: int
    source: str
    paraphrase: str
    label: bool | None = None
    score: float | None = None
    ref: str = ""
    extra: dict[str, str] = field(default_factory=dict)


class Pairs:
    """A corpus that is read afresh by each loop over it. A bad row raises when the loop reaches it."""

    def __init__(self, layout: str, read: Callable[[], Iterator[Pair]], read_as: ReadAs | None = None) -> None:
        self.layout, self.read_as = layout, read_as or {}
        self._read = read

    def __iter__(self) -> Iterator[Pair]:
        return self._read()


@dataclass(frozen=True)
class _Columns:
    source: str
    paraphrase: str
    label: str | None = None
    score: str | None = None
    ref: str | None = None


def read_pairs(
    file: File,
    *,
    name: str = "",
    max_bytes: int | None = MAX_BYTES,
    labelled: bool = True,
    language: str = "",
    source_column: str | int | None = None,
    paraphrase_column: str | int | None = None,
    label_column: str | int | None = None,
    score_column: str | int | None = None,
    id_column: str | int | None = None,
    **options: Unpack[Options],
) -> Pairs:
    """One pair a row. `max_bytes=None` lifts the size limit; `labelled=False` leaves labels and scores in `extra`."""
    wanted = source_column, paraphrase_column, label_column, score_column, id_column
    return pairs_in(open_stream(file, name, max_bytes, options, *wanted), wanted, labelled=labelled, language=language)


def pairs_in(
    stream: Stream, wanted: Sequence[str | int | None] = (None,) * 5, *, labelled: bool = True, language: str
) -> Pairs:
    """`wanted` are the values of the options that name columns, in their order."""
    known = LABELS | answers(language)
    keys = set(map(headers.key, stream.columns))
    layout = next((layout for layout, needed in _LAYOUTS.items() if needed <= keys), "table")
    given = [stream.optional(option, column, None) for option, column in zip(read_options.PAIRS, wanted, strict=False)]
    texts = _text_columns(stream, given[0], given[1])
    if stream.columns == headers.column_names([], len(stream.columns)):
        usual = _by_content(stream, *texts)
        layout = "sts" if usual.score else "table"
    else:
        usual = _by_name(stream, *texts, layout, known)
    if len(named := [*texts, *filter(None, given[2:])]) > len(set(named)):
        raise ReadError("One column is named for two purposes. Give each option a column of its own.")
    label, score, ref = (
        column if option not in (None, "") or default in named else default
        for option, column, default in zip(wanted[2:], given[2:], (usual.label, usual.score, usual.ref), strict=True)
    )
    columns = _Columns(*texts, label, score, ref) if labelled else _Columns(*texts, ref=ref)
    labels = STATUSES if layout == "retold" and headers.key(columns.label or "") == "status" else known
    read_as = stream.read_as | {
        "source_column": texts[0],
        "paraphrase_column": texts[1],
        "label_column": columns.label if columns.label in stream.columns else None,
        "score_column": columns.score if columns.score in stream.columns else None,
        "id_column": ref,
        "unused_columns": [column for column in stream.columns if column not in vars(columns).values()],
    }

    @cache
    def minus_one() -> bool | None:
        """It marks an unlabelled row, as on Hugging Face, unless the file has a yes and no other way to say no."""

        def has(answer: bool) -> bool:
            whole = (cells for _, cells in stream.rows() if all(map(cells.get, texts)))  # A total may come to 0.
            return any(labels.get(_label(cells.get(columns.label or "", ""))) is answer for cells in whole)

        if has(False) or not has(True):
            return None
        read_as["negative_label"] = "-1"
        return False

    return Pairs(layout, lambda: (_pair(*row, columns, labels, minus_one) for row in stream.rows()), read_as)


def read_aligned(
    path_a: File, path_b: File, *, max_bytes: int | None = MAX_BYTES, encoding: str | None = None
) -> Pairs:
    """Line n of the first file with line n of the second. Lines empty in both are left out."""
    first, second = Content(path_a, "", max_bytes, encoding), Content(path_b, "", max_bytes, encoding)
    lengths = _length(first), _length(second)
    if lengths[0] != lengths[1]:
        raise ReadError(
            f"The first file has {lengths[0]:,} lines and the second {lengths[1]:,}. Give them one line a pair.",
            min(lengths) + 1,
        )
    if not lengths[0]:
        raise ReadError("Both files are empty. Check that they are the right files.")

    def read() -> Iterator[Pair]:
        for line, (a, b) in enumerate(zip(first.lines(), second.lines(), strict=False), 1):
            if a.strip() or b.strip():
                yield Pair(line, a.strip(), b.strip())

    return Pairs("aligned", read, {"format": "text", "encoding": ", ".join(sorted({first.encoding, second.encoding}))})


def _length(content: Content) -> int:
    return max((number for number, line in enumerate(content.lines(), 1) if line.strip()), default=0)


def _text_columns(stream: Stream, source: str | None, paraphrase: str | None) -> tuple[str, str]:
    if source and paraphrase:
        return source, paraphrase
    prose = stream.sentence_columns()
    found = ([headers.find(stream.columns, [name]) for name in names] for names in headers.PAIR_NAMES)
    # "source" may say where a sentence came from, and "paraphrase" may be a label.
    usual = sorted(((a, b) for a, b in found if a and b), key=lambda pair: not set(prose).issuperset(pair))
    for two in (prose, stream.word_columns()):
        # Sentences beside single words are more likely texts and their tags.
        spaced = {any(" " in cell or not cell.isascii() for cell in stream.values(column)) for column in two}
        is_tagged = len(prose) == 1 and len(spaced) == 2
        if len(two) == 2 and not (
            is_tagged or headers.find(two, (*headers.ID_NAMES, *headers.LABEL_NAMES, *headers.TAG_NAMES))
        ):
            usual.append(_in_order(two[0], two[1]))
    for a, b in [*usual, *((b, a) for a, b in usual)]:
        if source in (None, a) and paraphrase in (None, b):
            return a, b
    cause = "It is not clear which two columns hold the pairs: they need source_column and paraphrase_column."
    choices = [inner for column in stream.columns for inner in json_rows.inside(column, stream.sample[0].get(column))]
    raise AmbiguousColumn(cause, choices, stream.header_line, "paraphrase_column" if source else "source_column")


def _in_order(first: str, second: str) -> tuple[str, str]:
    """The source comes first, unless a name says otherwise."""

    def lateness(name: str) -> int:
        late, early = (any(word in name.casefold() for word in words) for words in (_REWRITTEN, _ORIGINAL))
        return late - early

    return (second, first) if lateness(first) > lateness(second) else (first, second)


def _by_name(stream: Stream, source: str, paraphrase: str, layout: str, known: Mapping[str, bool | None]) -> _Columns:
    others = [column for column in stream.columns if column not in (source, paraphrase)]
    ref = stream.id_column([source, paraphrase])
    if layout == "retold":
        return _Columns(source, paraphrase, headers.find(others, ["status"]), None, ref)
    label, score = headers.find(others, headers.LABEL_NAMES), headers.find(others, headers.SCORE_NAMES)
    if score and _is_foreign(stream.values(score), headers.is_number):
        score = None
    if label:
        values = stream.values(label)
        if not all(map(headers.is_number, values)):
            label = None if _is_foreign(values, lambda value: value.strip().casefold() in known) else label
        elif _is_foreign(values, _is_binary, share=0.75):
            label, score = None, score or label  # GLUE calls its similarity scores labels.
    # In JSON, a field may first appear after the sample.
    label = label or (None if "label" in stream.columns else "label")
    score = score or (None if "score" in stream.columns else "score")
    return _Columns(source, paraphrase, label, score, ref)


def _by_content(stream: Stream, source: str, paraphrase: str) -> _Columns:
    label = score = ref = None
    for position, column in enumerate(stream.columns):
        values = stream.values(column)
        if column in (source, paraphrase) or not values:
            continue
        are_numbers = not _is_foreign(values, headers.is_number)
        if position == 0 and all(map(str.isdigit, values)) and len(set(values)) == len(values) > 2:
            ref = column
        elif all(value.strip().casefold() in LABELS and "." not in value for value in values):
            label = column
        elif are_numbers and all(abs(_number(value)) <= 100 for value in values if headers.is_number(value)):
            score = column
    return _Columns(source, paraphrase, label, score, ref)


def _is_binary(number: str) -> bool:
    return _number(number) in (-1, 0, 1)


def _is_foreign(values: list[str], fits: Callable[[str], bool], share: float = 0.5) -> bool:
    """Whether a column holds something else than its name says, rather than a few slips."""
    return sum(map(fits, values)) < share * len(values)


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


@lru_cache(maxsize=256)
def _label(cell: str) -> str:
    """A spreadsheet may write 1.00."""
    cell = cell.strip().casefold()
    return f"{_number(cell):g}" if cell not in ("0", "1") and headers.is_number(cell) and _is_binary(cell) else cell


def _pair(
    line: int,
    cells: dict[str, str],
    columns: _Columns,
    labels: Mapping[str, bool | None],
    minus_one: Callable[[], bool | None],
) -> Pair:
    for column in (columns.source, columns.paraphrase):
        if column not in cells:
            raise ReadError(f"The row has no {listed([column])}. Complete the pair, or remove the row.", line)
    if not (cells[columns.source] or cells[columns.paraphrase]):  # Such as a total, whose figures are no labels.
        columns = _Columns(columns.source, columns.paraphrase, ref=columns.ref)
    written = cells.pop(columns.label, "") if columns.label else ""
    if (label := written and _label(written)) not in labels:
        allowed = listed(filter(None, labels)) if labels is STATUSES else "1, 0"
        raise ReadError(f"{listed([written])} is not a label. Write {allowed} or nothing, or set label_column.", line)
    score = cells.pop(columns.score, "").strip() if columns.score else ""
    is_scored = score.casefold() not in _NO_SCORE
    if is_scored and not (headers.is_number(score) and math.isfinite(_number(score))):
        raise ReadError(f"{listed([score])} is not a score. Write a number, or leave the cell empty.", line)
    if labels is STATUSES and columns.label:  # It says more than the label does.
        cells["status"] = label
    source = json_rows.sentence(cells.pop(columns.source), columns.source, line)
    paraphrase = json_rows.sentence(cells.pop(columns.paraphrase), columns.paraphrase, line)
    ref = cells.pop(columns.ref, "") if columns.ref else ""
    answer = minus_one() if label == "-1" else labels[label]
    return Pair(line, source, paraphrase, answer, _number(score) if is_scored else None, ref, cells)
