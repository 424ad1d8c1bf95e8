import json
import sys

import pytest

from benchmarks.evidence.meaning import asset_ratings, auc, table_2
from scoring import meaning
from tests.support.needs import need_module

SOURCE = "The museum opened in 1962 and holds the largest collection of clocks in the north of the country."
FAITHFUL = "Opened in 1962, the museum has the biggest clock collection in the country's north."
SHORTENED = "The museum holds a collection of clocks."


@pytest.fixture(scope="module")
def model():
    need_module("torch", "meaning")
    return meaning.load(meaning.DEFAULT_MODEL)


@pytest.fixture
def tiny_model(tmp_path):
    """The folder of a real, untrained model."""
    need_module("torch", "meaning")
    from transformers import BertConfig, BertForSequenceClassification

    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = BertConfig(vocab_size=8, id2label={0: "OTHER", 1: "ENTAILMENT"}, **sizes)
    BertForSequenceClassification(config).save_pretrained(tmp_path / "tiny")
    (tmp_path / "tiny/vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\nmuseum\nclocks\n")
    return tmp_path / "tiny"


def test_dropped_and_added_details_are_flagged_and_a_faithful_rewrite_is_not(model):
    faithful, dropped, added = model.scores([(SOURCE, FAITHFUL), (SOURCE, SHORTENED), (SHORTENED, SOURCE)])
    assert 0 <= max(dropped, added) < meaning.THRESHOLD < faithful <= 1


def test_the_papers_omissions_are_flagged_and_its_good_rows_are_not(model, public_data):
    good, omissions = map(model.scores, table_2(public_data))
    assert (len(good), len(omissions)) == (6, 5)
    assert max(omissions) < meaning.THRESHOLD <= min(good)


def test_scores_follow_the_asset_meaning_ratings(model, public_data):
    assert round(auc(*map(model.scores, asset_ratings(public_data))), 3) >= 0.875


def test_a_score_does_not_depend_on_the_other_pairs(model):
    assert model.scores(iter([("A b.", "C."), (SOURCE, FAITHFUL)]))[1:] == model.scores([(SOURCE, FAITHFUL)])


def test_a_dropped_ending_is_seen_beyond_the_models_window(model):
    opening = " ".join(f"Room {number} was built in {1900 + number}." for number in range(50))
    whole = f"{opening} {SOURCE}"
    same, shortened = model.scores([(whole, whole), (whole, f"{opening} {SHORTENED}")])
    assert shortened < meaning.THRESHOLD < same


def test_an_empty_text_keeps_no_meaning(model):
    assert model.scores([(SOURCE, " "), ("", SOURCE), ("", "")]) == [0, 0, 1]


def test_a_model_loads_once_and_signs_its_scores(model):
    assert meaning.is_installed()
    assert meaning.load(meaning.DEFAULT_MODEL) is meaning.load(meaning.DEFAULT_MODEL)
    assert meaning.DEFAULT_MODEL in model.signature


def test_the_setting_names_a_folder_whose_path_stays_out_of_the_signature(tiny_model, monkeypatch):
    monkeypatch.setenv("RETOLD_MEANING_MODEL", str(tiny_model))
    loaded = meaning.load()
    assert loaded.signature.startswith("nli|tiny|")
    assert loaded.scores([(SOURCE, FAITHFUL), ("人" * 2000, "a")])[0] == pytest.approx(0.5, abs=0.05)


def test_a_blank_setting_means_the_default(monkeypatch):
    monkeypatch.setenv("RETOLD_MEANING_MODEL", " ")
    assert meaning.model_name() == meaning.DEFAULT_MODEL


@pytest.mark.parametrize(("lost", "cause"), [("model.safetensors", "could not be loaded"), ("vocab.txt", "tokenizer")])
def test_a_broken_folder_is_explained_and_loads_once_mended(tiny_model, lost, cause):
    aside = (tiny_model / lost).rename(tiny_model.parent / lost)
    with pytest.raises(meaning.MeaningUnavailable, match=f"{cause}.*RETOLD_MEANING_MODEL"):
        meaning.load(str(tiny_model))
    aside.rename(tiny_model / lost)
    assert len(meaning.load(str(tiny_model)).scores([(SOURCE, FAITHFUL)])) == 1


def test_a_model_for_another_task_is_refused(tiny_model):
    path = tiny_model / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"id2label": {0: "sad", 1: "happy"}}))
    with pytest.raises(meaning.MeaningUnavailable, match="no entailment label, only sad, happy"):
        meaning.load(str(tiny_model))


def test_a_missing_folder_is_named(tmp_path):
    need_module("torch", "meaning")
    with pytest.raises(meaning.MeaningUnavailable, match="nowhere: it is not a folder"):
        meaning.load(str(tmp_path / "nowhere"))


def test_without_torch_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert not meaning.is_installed()
    with pytest.raises(meaning.MeaningUnavailable, match=r"retold\[meaning\]"):
        meaning.load(str(tmp_path))
