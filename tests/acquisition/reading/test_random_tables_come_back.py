import csv
import json

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from acquisition.reading import ReadError, read_sources, read_table

from .forms import delimited, xlsx
from .oversized import parquet

PIECES = [*"ab é,;|\t\n\"'1.-#[{€猫😀", "The boats left at dawn.", '""', "```", "text"]
cells = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(lambda text: text.strip() or "x")
names = st.lists(st.sampled_from(["id", "text", "note", "Satz", "Thema"]), min_size=2, max_size=4, unique=True)
tables = names.flatmap(
    lambda head: st.lists(st.tuples(*[cells] * len(head)), min_size=1, max_size=5).map(
        lambda rows: [head, *map(list, rows)]
    )
)
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
ANSWERS = {"header": True, "quotes": True}


def read_back(data, name, answers):
    """Answers each question as the file's writer would."""
    told = {}
    while True:
        try:
            table = read_table(data, name=name, **told)
        except ReadError as error:
            assert error.option in answers.keys() - told.keys(), error
            told[error.option] = answers[error.option]
        else:
            return [table.columns, *(row.cells for row in table.rows)]


@settings(max_examples=200)
@given(tables, st.sampled_from(",;\t|"), encodings, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
@example([["text", "note"], ["a\tb\nc", "d"]], "\t", "utf-8", csv.QUOTE_MINIMAL)
def test_a_delimited_table_gives_its_cells_or_a_question(table, separator, encoding, quoting):
    data = delimited(table, delimiter=separator, quoting=quoting).encode(encoding)
    assert read_back(data, "a.csv", ANSWERS | {"separator": separator, "encoding": encoding}) == table


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.parquet", "a.xlsx"])
@settings(max_examples=40)
@given(table=tables, encoding=encodings)
def test_any_other_format_gives_its_cells_or_a_question(name, table, encoding):
    objects = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    write = {
        "a.json": lambda: json.dumps(objects, ensure_ascii=False, indent=1).encode(encoding),
        "a.jsonl": lambda: "\n".join(json.dumps(row, ensure_ascii=False) for row in objects).encode(encoding),
        "a.parquet": lambda: parquet({column: [row[column] for row in objects] for column in table[0]}),
        "a.xlsx": lambda: xlsx(table),
    }
    assert read_back(write[name](), name, ANSWERS | {"encoding": encoding}) == table


@settings(max_examples=40)
@given(st.lists(cells, min_size=1, max_size=4), encodings)
def test_rasas_examples_come_back_with_their_intent(texts, encoding):
    entries = [{"intent": "no", "examples": [{"text": text} for text in texts]}, {"lookup": "x", "examples": "- y"}]
    rows = read_sources(yaml.safe_dump({"nlu": entries}, allow_unicode=True).encode(encoding)).rows
    assert [(row.text, row.extra) for row in rows] == [(text, {"intent": "no"}) for text in texts]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Příliš žluťoučký kůň běžel přes louku a večer se vrátil domů.", "cp1250"),
        ("Утром лодки ушли в море, а вечером вернулись домой.", "cp1251"),
        ("Die Tür ist zu, und draußen wartet schon der nächste Gast.", "mac-roman"),
        ("Plain words.\n" * 30_000 + "The café’s crêpes cost €5.", "cp1252"),
        ("Plain words.\n" * 30_000 + "The café’s crêpes cost €5.", "utf-8"),
    ],
    ids=["czech", "russian", "mac", "late accent", "late accent in utf-8"],
)
def test_a_code_page_is_recognised(text, encoding):
    assert [row.text for row in read_sources(text.encode(encoding)).rows] == text.split("\n")


def test_a_path_leads_through_lists_and_keeps_what_lies_above():
    squad = {"data": [{"title": "Ulm", "qas": [{"id": 7, "question": "Where?"}, {"id": 8, "question": "When?"}]}]}
    rows = read_sources(json.dumps(squad).encode(), path="data.qas.question").rows
    assert [(row.ref, row.text, row.extra) for row in rows] == [
        ("7", "Where?", {"title": "Ulm"}),
        ("8", "When?", {"title": "Ulm"}),
    ]
    with pytest.raises(ReadError, match="Nothing lies at the path “train”. Set path to one of “data”"):
        read_sources(json.dumps(squad).encode(), path="train")
