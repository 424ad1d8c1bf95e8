"""Values whose type a reader might guess come through `datasets`, `mlcroissant` and pandas as they were."""

import json
import socket
import zipfile

import pytest

from acquisition.studies import lifecycle
from tests.acquisition.campaigns.utterances.helpers import ALONE, download, draft, written
from tests.acquisition.machines import helpers as machines
from tests.support.needs import need_module

pytestmark = pytest.mark.django_db(transaction=True)
TEXTS = ["NA", "0007", "2026-05-04", "=1+1 \u2028 橋"]
SEEDS = [
    {"id": f"000{n}", "text": f"ask about thing{n}", "intent": "08", "code": "NA", "index": "1e3", "a b/c": "true"}
    | {"date": f"2026-05-0{n + 1}", "seen_at": f"2026-05-04T1{n}:00:00+02:00"}
    for n in range(len(TEXTS) + 1)
]
SEEDS[-1]["text"] = 'go from [Ghent]{"entity": "city", "role": "from"} on [Friday](day)'
PUBLISHED = ["code", "index", "a b/c", "date", "seen_at"]


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The downloads of a campaign with people and a machine, beside its unpacked release."""
    draft(SEEDS, slots="rasa", publish_columns=PUBLISHED, **ALONE)
    assert machines.upload([(SEEDS[0]["text"], "0009", "01")]).json()["added"] == 1
    texts = iter([*TEXTS, "Friday, out of Ghent"])
    campaign = lifecycle.launch(machines.study(), None)
    for _ in range(2):
        written(campaign, lambda shown: next(texts))
        machines.background()
    for name in ("corpus.jsonl", "corpus.csv", "corpus.parquet", "votes.jsonl", "benchmark.jsonl", "release.zip"):
        (tmp_path / name).write_bytes(download(name))
    zipfile.ZipFile(tmp_path / "release.zip").extractall(tmp_path / "release")
    found = read(tmp_path / "release/paraphrases.jsonl")
    assert [row["paraphrase"] for row in found[:-1]] == TEXTS
    assert [[row[name] for name in ["source_ref", "intent", *PUBLISHED]] for row in found] == [
        [seed[name] for name in ["id", "intent", *PUBLISHED]] for seed in SEEDS
    ]
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a reader went online"))
    return tmp_path


def tables(release):
    """The rows of each JSONL file, by the card's configuration and split."""
    found = {(path.parent.name, path.stem): read(path) for path in release.glob("pairs/*/*")}
    for config in ("paraphrases", "votes", "machine_paraphrases", "machine_votes"):
        for row in read(release / f"{config.replace('machine_', 'machines/')}.jsonl"):
            found.setdefault((config, row.get("split", "train")), []).append(row)
    return found


def corpus(folder):
    """As Parquet holds it."""
    return [row | {"source_columns": json.dumps(row["source_columns"])} for row in read(folder / "corpus.jsonl")]


def test_datasets(folder, monkeypatch):
    need_module("datasets", "readers")
    import datasets

    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    cache = {"cache_dir": str(folder / "cache")}
    for (config, split), rows in tables(folder / "release").items():
        assert datasets.load_dataset(str(folder / "release"), config, split=split, **cache).to_list() == rows
    assert datasets.Dataset.from_parquet(str(folder / "corpus.parquet"), **cache).to_list() == corpus(folder)


def test_mlcroissant(folder):
    need_module("mlcroissant", "readers")
    import mlcroissant

    def plain(value):
        if isinstance(value, dict):
            return {names[key]: plain(inner) for key, inner in value.items()}
        return (
            list(map(plain, value))
            if isinstance(value, list)
            else value.decode()
            if isinstance(value, bytes)
            else value
        )

    dataset, expected = mlcroissant.Dataset(folder / "release/croissant.json"), tables(folder / "release")
    fields = [field for found in dataset.metadata.record_sets for field in found.fields]
    names = {each.id: each.name for field in fields for each in (field, *field.sub_fields)}
    assert len(dataset.metadata.record_sets) == len(expected)
    for (config, split), rows in expected.items():
        name = config if config.endswith("votes") else f"{config}_{split}"
        assert list(map(plain, dataset.records(name))) == rows


def test_pandas_as_the_manual_calls_it(folder):
    need_module("pandas", "readers")
    import pandas

    def records(frame):
        return json.loads(json.dumps(frame.to_dict("records"), default=list), parse_constant=lambda nan: None)

    for (config, split), rows in tables(folder / "release").items():
        assert records(pandas.read_parquet(folder / f"release/parquet/{config}/{split}.parquet")) == rows
    assert records(pandas.read_parquet(folder / "corpus.parquet")) == corpus(folder)
    for name in ("corpus.jsonl", "votes.jsonl", "benchmark.jsonl"):
        frame = pandas.read_json(folder / name, lines=True, dtype=False, convert_dates=False, precise_float=True)
        assert records(frame) == read(folder / name)
    sheet = pandas.read_csv(folder / "corpus.csv", dtype=str, keep_default_na=False)
    assert list(sheet.paraphrase[:-1]) == [*TEXTS[:-1], f"'{TEXTS[-1]}"]
    assert sheet[PUBLISHED].to_dict("records") == [{name: seed[name] for name in PUBLISHED} for seed in SEEDS]
