import json

import pyarrow.parquet
import pytest

from acquisition.describing.pairs import describe_pairs
from acquisition.reading import read_pairs, read_sources
from tests.acquisition.release.releases import files_of, unpacked, varied, work_on, worked_campaign
from tests.support.campaigns import make_campaign


def corpus(*rows):
    return "".join(json.dumps({"status": "accepted", "round": 1} | row) + "\n" for row in rows).encode()


def slots(text, **values):
    return [
        {"name": name, "value": value, "start": text.index(value), "end": text.index(value) + len(value)}
        for name, value in values.items()
    ]


@pytest.mark.parametrize(
    ("source", "column", "marked"),
    [
        ("From Leeds to York", None, "From [Leeds](origin) to [York](goal)"),
        ("From Leeds to York", "paraphrase", "[york](goal), leaving [Leeds](origin)"),
        ("From Leeds to York, not York Road", None, ""),
    ],
)
def test_a_corpus_gives_sources_with_their_slots(source, column, marked):
    text = "york, leaving Leeds"
    file = corpus({"source": source, "paraphrase": text, "slots": slots(text, goal="york", origin="Leeds")})
    assert [row.marked for row in read_sources(file, name="corpus.jsonl", column=column).rows] == [marked]


def test_a_withdrawn_row_is_not_described_as_an_empty_paraphrase():
    row = {"source": "The ferry leaves at noon.", "paraphrase": "The boat leaves at noon."}
    alone, beside = (
        describe_pairs(read_pairs(corpus(*rows), name="corpus.jsonl"), name="Ours", profile=False)
        for rows in ([row], [row, row | {"paraphrase": None, "status": "withdrawn"}])
    )
    assert (beside["pairs"], beside["metrics"]) == (1, alone["metrics"])
    assert set(beside["notes"]) - set(alone["notes"]) == {"Withdrawn paraphrases that have no text are left out."}


@pytest.mark.django_db(transaction=True)
def test_no_source_loads_in_another_split_whatever_its_texts_say(tmp_path):
    campaign = make_campaign(3, preset="pilot", rounds=1)
    work_on(campaign, lambda text, number: varied(text, number) + ' , "split": "dev"')
    folder = unpacked(campaign, tmp_path) / "parquet/paraphrases"
    found = {path.stem: pyarrow.parquet.read_table(path)["split"].to_pylist() for path in folder.iterdir()}
    assert found == {"train": ["train"], "dev": ["dev"], "test": ["test"]}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("asked", [True, False])
def test_the_card_has_instructions_on_grammar_only_if_judges_saw_them(asked):
    card = files_of(worked_campaign(1, rounds=1, check_grammar=asked))["README.md"]
    assert ("Is this sentence grammatical?" in card) is asked
