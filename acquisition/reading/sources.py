"""Source sentences, with the ids and other columns that came with them."""

from dataclasses import dataclass, field, replace
from typing import Unpack

from acquisition.reading import headers, json_rows, utterances
from acquisition.reading.decoding import MAX_BYTES, File, dedented
from acquisition.reading.errors import AmbiguousColumn, ReadError
from acquisition.reading.outcome import ReadAs
from acquisition.reading.tables import Options, Stream, open_stream


@dataclass(slots=True)  # Not frozen, which would slow a large import.
class SourceRow:
    line: int
    text: str
    ref: str
    extra: dict[str, str]
    marked: str | None = None  # if its slots came beside it: the text with Rasa's markup, or empty if they do not fit


@dataclass(frozen=True)
class Sources:
    """`columns` and `column` are empty for plain text."""

    columns: list[str]
    column: str
    rows: list[SourceRow]
    unit: str = "line"  # what a row's `line` counts: "item" where JSON has several on one line
    read_as: ReadAs = field(default_factory=ReadAs, compare=False)


def read_sources(
    file: File,
    *,
    name: str = "",
    column: str | int | None = None,
    max_bytes: int | None = MAX_BYTES,
    id_column: str | int | None = None,
    **options: Unpack[Options],
) -> Sources:
    """Every row of the file. One with no sentence has an empty `text`, so that it can be reported."""
    stream = open_stream(file, name, max_bytes, options, column, id_column, plain=True)
    if stream.is_plain_text:
        if id_column or (str(column).isdecimal() and str(column) != "1"):
            raise ReadError("The file was read as plain text, which has no columns.", None, "separator", ",;|")
        return Sources(
            [], "", [SourceRow(n, cells["text"], "", {}) for n, cells in stream.rows()], "line", stream.read_as
        )
    if column not in stream.columns and column in (options.get("path") or "").split("."):
        column = None  # It held a list or an object, and the path has since led into that.
    text = _default(stream) if column is None or column == "" else stream.chosen("column", column)
    ref = stream.optional("id_column", id_column, stream.id_column([text]))
    rows, slots = [], headers.find(stream.columns, utterances.SLOT_COLUMNS)
    is_our_source = text == "source" and {"paraphrase", "slots"} <= set(stream.columns)
    for line, cells in stream.rows():
        if type(sentence := cells.pop(text, "")) is not str:
            sentence = json_rows.sentence(sentence, text, line, str(stream.read_as.get("path") or ""))
        if is_our_source:
            cells["slots"] = utterances.moved(sentence, cells.get("slots", ""))
        marked = utterances.marked(sentence, cells.get(slots, "")) if slots else None
        marked = marked and dedented(marked).strip()
        if "\n" in sentence:
            sentence = dedented(sentence)
        rows.append(SourceRow(line, sentence.strip(), cells.pop(ref, "").strip() if ref else "", cells, marked))
    used = text, ref, slots if slots and any(row.marked for row in rows) else None
    unused = [other for other in stream.columns if other not in used]
    read_as = stream.read_as | {"column": text, "id_column": ref, "unused_columns": unused}
    if read_as["format"] not in ("csv", "xlsx") and len({row.line for row in rows}) < len(rows):
        return Sources(stream.columns, text, [replace(row, line=n) for n, row in enumerate(rows, 1)], "item", read_as)
    return Sources(stream.columns, text, rows, "item" if read_as["format"] == "parquet" else "line", read_as)


def _default(stream: Stream) -> str:
    def called(*names: str) -> list[str]:
        # A repeated name is numbered, as in "text (2)", and is as good a candidate as the first.
        return [column for column in stream.columns if headers.key(column.split(" (")[0]) in names]

    prose, named = stream.sentence_columns(), called(*headers.TEXT_NAMES)
    picked = [
        c
        for c in stream.columns
        if c == stream.read_as.get("path", "").rpartition(".")[2] and c in stream.word_columns()
    ]
    # "source" as often says where a sentence came from, so it counts only beside its other half.
    doubtful = [] if called("paraphrase", "target") else called("source", "sources")
    loose = [c for c in called(*headers.LOOSE_TEXT_NAMES, *headers.ASKING_NAMES) if c in prose and c not in doubtful]
    by_content = list({*prose, *(called(*headers.ASKING_NAMES) if doubtful else ())})
    by_content = [column for column in by_content if column not in called(*headers.TAG_NAMES)] or by_content
    for found in (stream.columns, picked, named, [c for c in named if c in prose], [] if named else loose, by_content):
        if len(found) == 1:
            return found[0]
    raise AmbiguousColumn("It is not clear which column holds the sentences.", stream.columns, stream.header_line)
