import dataclasses
import os
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.corpus.features import tag_ngrams
from scoring.corpus.profile import MAX_DEPTH, Features, Profile, ProfileError, matrix
from tests.support.needs import need_module


@pytest.fixture(scope="module")
def training():
    need_module("sklearn", "analysis")
    from scoring.corpus import training

    return training


@pytest.fixture
def stump():
    return Profile(
        tasks=["long", "short"],
        ngrams=["source NOUN"],
        roots=np.array([0]),
        children=np.array([[1, 2], [1, 1], [2, 2]]),
        column=np.array([0, 0, 0]),
        threshold=np.array([0.5, 0, 0]),
        votes=np.array([[0.5, 0.5], [0, 1], [1, 0]]),
    )


def test_tag_ngrams_give_each_sides_frequencies_and_their_change():
    assert tag_ngrams(["DT", "NN"], ["NN"]) == {
        **{"source DT": 0.5, "source NN": 0.5, "source DT NN": 1, "paraphrase NN": 1},
        **{"change DT": -0.5, "change NN": 0.5, "change DT NN": -1},
    }


def test_a_stored_forest_predicts_what_scikit_learn_does(training, tmp_path):
    chance = random.Random(0)
    features = [Features(tuple(chance.random() for _ in range(4)), {"X": chance.random()}) for _ in range(900)]
    forest = training.RandomForestClassifier(9, max_depth=MAX_DEPTH, random_state=0)
    forest.fit(matrix(features[:600], ["X"]), chance.choices("abc", k=600))
    assert max(tree.get_depth() for tree in forest.estimators_) == MAX_DEPTH
    training.flatten(forest, ["X"]).save(tmp_path / "profile")
    assert Profile.load(tmp_path / "profile").predict(features) == list(forest.predict(matrix(features, ["X"])))


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), max_size=25))
def test_no_sentence_is_in_two_folds(training, links):
    pairs = [(f"Text {a}.", f"text {b}") for a, b in links] + [(f"a{n}", f"b{n}") for n in range(10)]
    splits = training.folds(pairs, ["ab"[n % 2] for n in range(len(pairs))])
    assert sorted(index for _, held_out in splits for index in held_out) == list(range(len(pairs)))
    for split in splits:
        seen, unseen = ({text.lower().strip(".") for i in part for text in pairs[i]} for part in split)
        assert not seen & unseen


def test_too_little_data_is_refused_by_name(training):
    plenty = [(f"a{n}", f"b{n}") for n in range(9)]
    with pytest.raises(ProfileError, match="two tasks"):
        training.train({"one": plenty})
    with pytest.raises(ProfileError, match="task thin needs at least 5"):
        training.train({"one": plenty, "thin": [("same source", f"b{n}") for n in range(9)]})


def test_a_pickle_in_the_file_is_refused_and_not_run(stump, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    dataclasses.replace(stump, votes=np.array([Trap()])).save(tmp_path / "profile")
    with pytest.raises(ProfileError, match="not a task profile"):
        Profile.load(tmp_path / "profile")
    assert not (tmp_path / "ran").exists()


def test_a_damaged_file_is_refused(stump, tmp_path):
    path = tmp_path / "profile"
    stump.save(path)
    assert Profile.load(path).predict([Features((0.2, 0, 0, 0), {})]) == ["short"]
    whole = path.read_bytes()
    dataclasses.replace(stump, children=stump.children + 5).save(path)
    for content in (path.read_bytes(), whole[:200], b"", b"plain text"):
        path.write_bytes(content)
        with pytest.raises(ProfileError, match="not a task profile"):
            Profile.load(path)
