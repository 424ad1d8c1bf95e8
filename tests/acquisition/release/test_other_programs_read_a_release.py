import json
import socket

import pytest

from acquisition.describing import pairs as describing
from acquisition.reading import read_pairs
from tests.acquisition.release.releases import AWKWARD, awkward_campaign, unpacked, worked_campaign
from tests.support.needs import need_module

pytestmark = pytest.mark.django_db(transaction=True)
CAMPAIGNS = {"three chains": lambda: worked_campaign(people=2), "one chain, no negatives": awkward_campaign}


@pytest.fixture(params=CAMPAIGNS)
def folder(request, tmp_path, monkeypatch):
    found = unpacked(CAMPAIGNS[request.param](), tmp_path / "release")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a reader went online"))
    return found


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def by_split(folder):
    found = {}
    for row in read(folder / "paraphrases.jsonl"):
        found.setdefault(row["split"], []).append(row)
    return found


def test_datasets_loads_every_configuration_exactly(folder, tmp_path, monkeypatch):
    need_module("datasets", "readers")
    import datasets

    # Not through the environment: it is read once, at import, and would keep later tests from their models.
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def load(*config):
        found = datasets.load_dataset(str(folder), *config, cache_dir=str(tmp_path / "cache"))
        return {name: split.to_list() for name, split in found.items()}

    assert load() == load("natural")
    for version in (folder / "pairs").iterdir():
        assert load(version.name) == {path.stem: read(path) for path in version.iterdir()}
    assert load("paraphrases") == by_split(folder)
    assert load("votes") == {"train": read(folder / "votes.jsonl")}


def test_mlcroissant_reads_every_record_set(folder):
    need_module("mlcroissant", "readers")
    import mlcroissant

    dataset = mlcroissant.Dataset(folder / "croissant.json")
    tables = {f"{path.parent.name}_{path.stem}": read(path) for path in folder.glob("pairs/*/*")}
    tables |= {f"paraphrases_{split}": rows for split, rows in by_split(folder).items()}
    tables["votes"] = read(folder / "votes.jsonl")
    assert {found.uuid for found in dataset.metadata.record_sets} == tables.keys()
    for name, rows in tables.items():
        records = [
            {key.split("/")[1]: value.decode() if isinstance(value, bytes) else value for key, value in record.items()}
            for record in dataset.records(name)
        ]
        assert records == [pytest.approx(row) for row in rows]


def test_crowd_kit_reaches_the_same_verdicts_from_the_votes(campaign, tmp_path):
    need_module("crowdkit", "readers")
    import pandas
    from crowdkit.aggregation import MajorityVote

    votes = pandas.read_json(unpacked(campaign, tmp_path) / "votes.jsonl", lines=True)
    verdicts = MajorityVote().fit_predict(votes[votes.counted & (votes.kind == "equivalence")])
    labels = {row["id"]: row["label"] for row in read(tmp_path / "paraphrases.jsonl") if row["label"] is not None}
    assert (verdicts == "yes").astype(int).to_dict() == labels


def test_describe_reads_both_layouts_alike(folder):
    def pairs(layout):
        train, test = describing.read_folder(folder / layout / "natural")
        return [(pair.label, pair.paraphrase.split()) for pair in [*train, *(test or [])]]

    expected = [row for path in sorted((folder / "pairs/natural").iterdir()) for row in read(path)]
    assert sorted(pairs("pairs")) == sorted((bool(row["label"]), row["paraphrase"].split()) for row in expected)
    unchanged = [(label, " ".join(words).replace("“", '"').removeprefix("'").split()) for label, words in pairs("msrp")]
    assert unchanged == pairs("pairs")
    assert read_pairs(folder / "msrp/natural/train.tsv").layout == "msrp"


def test_awkward_text_is_exact_in_jsonl_and_keeps_to_its_cell_in_the_msrp_layout(tmp_path):
    unpacked(awkward_campaign(), tmp_path)
    assert [row["paraphrase"] for row in read(tmp_path / "pairs/natural/train.jsonl")] == AWKWARD
    lines = (tmp_path / "msrp/natural/train.tsv").read_text().splitlines()
    assert [line.count("\t") for line in lines] == [4] * (len(AWKWARD) + 1)
