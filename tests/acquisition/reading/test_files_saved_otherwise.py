"""Another separator, encoding, line end or letter case changes nothing."""

import csv
import re
from itertools import product

import pytest

from acquisition.reading import read_gold, read_pairs, read_sources
from acquisition.reading.candidates import read_candidates
from tests.acquisition.setup.helpers import file

from .forms import delimited
from .test_labels_slots_and_groups import INPUTS, UTTERANCES, draft, send, stored

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")
CASES = (str.lower, str.upper, str.title)


def pairs(data, name):
    return [(pair.source, pair.paraphrase, pair.label) for pair in read_pairs(data, name=name)]


def sources(data, name):
    return [(row.text, row.marked, row.ref, list(row.extra.values())) for row in read_sources(data, name=name).rows]


TABLES = {
    "plus-minus-labels.tsv": ("\t", pairs),
    "stray-cr.tsv": ("\t", pairs),
    "seeds-second.csv": (",", pairs),
    "same-text-two-intents.csv": (";", sources),
    "markup-sources.csv": (",", sources),
    "labelled-pairs-as-gold.tsv": ("\t", lambda data, name: read_gold(data, name=name)),
    "markup-outputs.csv": (",", lambda data, name: read_candidates(data)[0]),
    "colon-output.csv": (",", lambda data, name: read_candidates(data)[0]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_same_rows(name):
    (mark, read), data = TABLES[name], (INPUTS / name).read_bytes()
    lines = data.decode().replace("\r", "¶").splitlines()
    header, *rows = ([cell.replace("¶", "\r") for cell in row] for row in csv.reader(lines, delimiter=mark))
    for separator, encoding, case, end in product(",;\t|", ENCODINGS, CASES, ("\n", "\r\n")):
        saved = delimited([map(case, header), *rows], delimiter=separator, lineterminator=end).encode(encoding)
        assert read(saved, name.upper()) == read(data, name), (separator, encoding, case, end)


@pytest.mark.parametrize(
    "name",
    ["bio.conll", "nlu.md", "offsets.json", "chunks.json", "quoted-entity.yml", "factorial.txt", "half-price.txt"],
)
def test_any_other_text_gives_the_same_rows(name):
    data = (INPUTS / name).read_bytes()
    for encoding, end in [*product(ENCODINGS, ("\n", "\r\n")), ("utf-8", "\r")]:
        saved = data.decode("cp1252").replace("\n", end).encode(encoding)
        assert sources(saved, name.upper()) == sources(saved, "") == sources(data, name), (encoding, end)
    assert sources(data.replace(b"\t", b" "), name) == sources(data, name)


@pytest.mark.django_db
@pytest.mark.parametrize("name", ["same-text-two-intents.csv", "offsets.json"])
def test_a_campaign_finds_its_columns_in_capitals(name):
    draft()
    text = re.sub(r"\b(text|intent|entities)\b", lambda found: found[0].upper(), (INPUTS / name).read_text("utf-8"))
    assert send(file(text, name))["read_as"]["renamed"] == {"INTENT": "intent"}
    assert stored() == UTTERANCES[name]
