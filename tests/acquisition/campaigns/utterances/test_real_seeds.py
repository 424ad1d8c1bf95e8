"""Both jobs from end to end, on public seeds with a simulated crowd."""

import csv
import io
import json
import re
from collections import Counter, defaultdict

import pytest
import yaml

from acquisition.campaigns.utterances import slot_values
from acquisition.reading import read_sources
from acquisition.simulation.crowd import Mix, simulate
from acquisition.simulation.visitor import Visitor
from tests.acquisition.campaigns.utterances.helpers import download, lines, running
from tests.acquisition.release.releases import files_of, rows, unpacked
from tests.support.campaigns import NO_GOLD, assert_verified
from tests.support.needs import need_module

pytestmark = pytest.mark.django_db(transaction=True)
QUICK = {"vote_lead": 1, "max_votes": 1, "paraphrases_per_input": 1, **NO_GOLD}
RASA_ENTITY = re.compile(r"\[([^\]]+?)\]\(([^:)]+?)\)")


@pytest.fixture
def seen(monkeypatch):
    """Every page that a simulated worker is shown."""
    pages, show = [], Visitor._show
    monkeypatch.setattr(Visitor, "_show", lambda self, response: pages.append(show(self, response)) or pages[-1])
    return pages


@pytest.fixture
def offline_datasets(monkeypatch):
    need_module("datasets", "readers")
    import datasets

    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return datasets


def test_70_snips_seeds_become_training_data_that_other_programs_read(public_data, seen, offline_datasets, tmp_path):
    need_module("seqeval", "readers")
    from seqeval.metrics.sequence_labeling import get_entities

    by_intent = defaultdict(list)
    for row in csv.DictReader(io.StringIO((public_data / "snips/validate.csv").read_text("utf-8"))):
        by_intent[row["intent"]].append(row)
    seeds = {RASA_ENTITY.sub(r"\1", row["text"]).strip(): row for found in by_intent.values() for row in found[:10]}
    campaign = running(list(seeds.values()), rounds=2, taboo_words=2, **QUICK)
    assert simulate(campaign, Mix(careful=2, sloppy=2)).state == "finished"
    assert len({page.hidden["task"] for page in seen if "Your text must keep" in page.markup}) > 10
    assert_verified()

    corpus = {row["id"]: row for row in lines()}
    assert len(seeds) == 70 and len(corpus) > 120
    for row in corpus.values():
        seed = seeds[row["source"]]
        wanted = Counter((name, value.strip().casefold()) for value, name in RASA_ENTITY.findall(seed["text"]))
        assert Counter((slot["name"], slot["value"].casefold()) for slot in row["slots"]) == wanted
        assert all(row["paraphrase"][slot["start"] : slot["end"]] == slot["value"] for slot in row["slots"])
        assert row["intent"] == seed["intent"]

    files = files_of(campaign)
    for split in ("train", "dev", "test"):
        accepted = [row for row in rows(files, f"pairs/natural/{split}.jsonl") if row["label"]]
        assert {chain.extra["intent"] for chain in campaign.chains.filter(split=split)} == by_intent.keys()
        assert {row["id"] for row in accepted} == {pk for pk, row in corpus.items() if row["split"] == split}
        assert (
            files[f"conll/{split}.conll"].count("# id = ")
            == files[f"rasa/{split}.yml"].count("    - ")
            == len(accepted)
        )
    assert len({(row["source_id"], row["split"]) for row in corpus.values()}) == len(
        {r["source_id"] for r in corpus.values()}
    )
    # An intent has a single source in dev and in test, and with these sloppy judges that may end with no survivor.
    covered = sum(len({r["split"] for r in corpus.values() if r["intent"] == intent}) == 3 for intent in by_intent)
    assert covered >= 6
    assert f"Of 7 groups with an accepted paraphrase, {covered} have one in every split." in files["README.md"]

    nlu = download("nlu.yml")
    assert b"# This data is simulated" in nlu and "# origin = simulated" in files["conll/train.conll"]
    assert "Programs wrote the texts in a simulation, " in files["DATA_STATEMENT.md"]
    assert "web form" not in files["DATA_STATEMENT.md"] and "multiple-choice" in files["DATA_STATEMENT.md"]
    document = yaml.safe_load(nlu)
    assert document["version"] == "3.1" and [item["intent"] for item in document["nlu"]] == list(by_intent)
    assert all(line.startswith("- ") for item in document["nlu"] for line in item["examples"].splitlines())
    read_back = []
    for row in read_sources(io.BytesIO(nlu), name="nlu.yml").rows:
        source = slot_values.parse(row.text, "rasa")
        assert RASA_ENTITY.sub(r"\1", row.text) == source.text
        read_back.append(json.dumps([source.text, row.extra["intent"], slot_values.as_slots(source.text, source.kept)]))
    assert Counter(read_back) == Counter(
        json.dumps([r["paraphrase"], r["intent"], r["slots"]]) for r in corpus.values()
    )

    blocks = download("corpus.conll").decode().removesuffix("\n\n").split("\n\n")
    assert len(blocks) == len(corpus)
    for block in blocks:
        row = corpus[int(block.split()[3])]
        tokens, tags = zip(*(line.split("\t") for line in block.splitlines() if "\t" in line), strict=True)
        found = [(name, " ".join(tokens[first : last + 1])) for name, first, last in get_entities(list(tags))]
        assert found == [(slot["name"], " ".join(slot["value"].split())) for slot in row["slots"]]
        assert "".join(tokens) == "".join(row["paraphrase"].split())

    (tmp_path / "corpus.parquet").write_bytes(download("corpus.parquet"))
    options = {"split": "train", "cache_dir": str(tmp_path / "cache")}
    loaded = offline_datasets.load_dataset("parquet", data_files=str(tmp_path / "corpus.parquet"), **options)
    assert [row | {"source_columns": json.loads(row["source_columns"])} for row in loaded] == list(corpus.values())
    released = offline_datasets.load_dataset(str(unpacked(campaign, tmp_path / "release")), **options)
    assert released.to_list() == rows(files, "pairs/natural/train.jsonl")


def test_50_gsm8k_questions_keep_their_numbers_and_answers_which_no_writer_sees(public_data, seen):
    questions = [json.loads(line) for line in (public_data / "gsm8k/test_200.jsonl").read_text().splitlines()[:50]]
    settings = QUICK | {"gold_min_seen": 4, "gold_rate": 0.1, "rounds": 1}
    asking = {"equivalence_question": "Is the answer still {answer}?"}
    campaign = running(questions, "benchmark", texts=asking, **settings)
    assert simulate(campaign, Mix(careful=4)).state == "finished"
    assert_verified()

    reworded = lines("benchmark.jsonl")
    assert sorted(int(row["id"]) for row in reworded) == list(range(1, 51))
    for row in reworded:
        original = questions[int(row["id"]) - 1]
        assert list(row) == ["id", "question", "answer", "paraphrase_id", "origin"] and row["origin"] == "simulated"
        assert row["answer"] == original["answer"] and row["question"] != original["question"]
        numbers = [Counter(re.findall(r"\d+(?:[.,]\d+)*", each["question"])) for each in (original, row)]
        assert numbers[0] <= numbers[1]
    assert rows(files_of(campaign), "benchmark.jsonl") == reworded

    writing = [page for page in seen if page.kind == "paraphrase"]
    assert len({page.texts["input"] for page in writing}) == 50
    assert not [page for page in writing if "####" in page.markup or 'data-label="answer"' in page.markup]
    judged = {page.texts["a"]: page.texts for page in seen if page.kind == "equivalence"}
    for question in questions:
        shown = judged[question["question"]]
        assert shown["context"] == shown["value"] == question["answer"].rpartition("#### ")[2]
