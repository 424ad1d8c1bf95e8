"""Gold units: questions whose answer is known."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Unpack

from acquisition.reading import headers, labels, limits
from acquisition.reading.decoding import MAX_BYTES, File
from acquisition.reading.errors import AmbiguousColumn, ReadError, listed
from acquisition.reading.outcome import ReadAs
from acquisition.reading.pairs import Pair, pairs_in
from acquisition.reading.tables import Options, Stream, open_stream

_COLUMNS = ("kind", "text_a", "text_b", "answer", "explanation")
_MOST_UNITS = 50_000  # Far more than a study takes.
_REQUIRED = ("kind", "text_a", "answer")
_UNGRAMMATICAL = "ungrammatical"


@dataclass(frozen=True, slots=True)
class GoldRow:
    line: int
    kind: str
    text_a: str
    text_b: str
    answer: bool
    explanation: str = ""
    columns: dict[str, str] = field(default_factory=dict, compare=False)  # the file's other columns
    ungrammatical: bool = False  # an equivalence unit's third answer, which is also a no


class _Units(list[GoldRow]):
    read_as: ReadAs


def read_gold(
    file: File, *, name: str = "", max_bytes: int | None = MAX_BYTES, language: str = "", **options: Unpack[Options]
) -> list[GoldRow]:
    """Every unit in the file, or an error for the first bad one. Answers may be in `language` too."""
    stream, answers = open_stream(file, name, max_bytes, options), labels.answers(language)
    if not headers.find(stream.columns, ["kind"]):
        with suppress(AmbiguousColumn):
            return _from_pairs(stream, language)
    missing = [column for column in _REQUIRED if not headers.find(stream.columns, [headers.key(column)])]
    if missing:
        raise ReadError(
            f"There is no column {listed(missing)}; the file has {listed(stream.columns)}. "
            "Give it the header kind, text_a, text_b, answer.",
            stream.header_line,
        )
    keys = [headers.key(column) for column in _COLUMNS]
    units = _Units()
    units.read_as = stream.read_as | {"unused_columns": [c for c in stream.columns if headers.key(c) not in keys]}
    for line, cells in stream.rows():
        limits.check(len(units) + 1, _MOST_UNITS, "gold units", line)
        by_key = {headers.key(column): cell.strip() for column, cell in reversed(cells.items())}
        unit = _unit(answers, line, *(by_key.get(key, "") for key in keys))
        units.append(
            replace(unit, columns={name: cell for name, cell in cells.items() if headers.key(name) not in keys})
        )
    return units


def _from_pairs(stream: Stream, language: str) -> _Units:
    """A labelled corpus gives equivalence units."""
    corpus, units, answers = pairs_in(stream, language=language), _Units(), labels.answers(language)
    answer, why = (headers.find(corpus.read_as["unused_columns"], [name]) for name in ("answer", "explanation"))
    unused = [column for column in corpus.read_as["unused_columns"] if column not in (answer, why)]
    units.read_as = corpus.read_as | {"unused_columns": unused}
    for pair in corpus:
        limits.check(len(units) + 1, _MOST_UNITS, "gold units", pair.line)
        if not (pair.source and pair.paraphrase):
            raise ReadError("One of the two texts is empty. Correct the row, or remove it.", pair.line)
        garbled = pair.extra.get(answer or "", "").strip().casefold() == _UNGRAMMATICAL
        texts, known = (pair.source, pair.paraphrase), not garbled and answer_of(pair, answers)
        others = {name: cell for name, cell in pair.extra.items() if name not in (answer, why)}
        units.append(GoldRow(pair.line, "equivalence", *texts, known, pair.extra.get(why or "", ""), others, garbled))
    return units


def answer_of(pair: Pair, answers: dict[str, bool]) -> bool:
    """The reader takes a corpus's own label or status first, and the researcher's answer may differ from it."""
    column = headers.find(pair.extra, ["answer"])
    answer = answers.get(pair.extra[column].strip().casefold()) if column else pair.label
    if answer is None:
        raise ReadError("A gold unit needs a known answer. Write yes or no in a column named answer.", pair.line)
    return answer


def _unit(
    answers: dict[str, bool], line: int, kind: str, text_a: str, text_b: str, answer: str, explanation: str
) -> GoldRow:
    if kind.casefold() not in ("grammaticality", "equivalence"):
        raise ReadError(f"The kind is {listed([kind])}. Write grammaticality or equivalence.", line)
    kind = kind.casefold()
    garbled = kind == "equivalence" and answer.casefold() == _UNGRAMMATICAL
    if not garbled and answer.casefold() not in answers:
        third = ", or ungrammatical for a one-page check" if kind == "equivalence" else ""
        raise ReadError(f"The answer is {listed([answer])}. Write yes or no{third}.", line)
    if not text_a:
        raise ReadError("text_a is empty. Put the sentence to judge there.", line)
    if kind == "equivalence" and not text_b:
        raise ReadError("text_b is empty. An equivalence unit needs two sentences.", line)
    if kind == "grammaticality" and text_b:
        raise ReadError("A grammaticality unit has one sentence. Leave text_b empty, or change the kind.", line)
    return GoldRow(line, kind, text_a, text_b, not garbled and answers[answer.casefold()], explanation, {}, garbled)
