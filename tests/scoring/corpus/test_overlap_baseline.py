import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.corpus.baseline import fit_threshold, overlap_baseline, overlaps
from scoring.corpus.overlap import surface_tokens, word_overlap

texts = st.lists(st.sampled_from(["The", "the", "cat", "cats", "ran", ",", "!"]), max_size=6).map(" ".join)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("The cat sat.", "the cat ran!", 0.5),
        ("a a a", "a", 0.5),
        ("", "", 0),
        ("我喜欢猫", "我喜欢狗", 0.75),
        ("किताब अच्छी", "किताब बुरी", 0.5),
    ],
)
def test_word_overlap_is_shared_tokens_over_average_length(a, b, expected):
    assert word_overlap(a, b) == expected


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_no_threshold_beats_the_fitted_one(rows):
    overlap, truth = np.array([value / 5 for value, _ in rows]), np.array([label for _, label in rows])
    best = max(((overlap >= tenth / 10) == truth).sum() for tenth in range(12))
    assert ((overlap >= fit_threshold(overlap, truth)) == truth).sum() == best


def plain_overlap(pair, training, norm, grams, weighting, local):
    def bag(text):
        tokens = surface_tokens(text)
        return Counter(tokens if grams == "U" else zip(tokens, tokens[1:], strict=False))

    known = [bag(text) for texts in training for text in texts]

    def weight(term):
        counts = [sentence[term] for sentence in known if term in sentence]
        entropy = sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)
        idf = math.log((1 + len(known)) / (1 + len(counts)))
        return {"N": 1, "I": idf, "E": 1 + entropy / math.log(len(known))}[weighting]

    def mass(terms):
        return sum(weight(term) * (count if local == "F" else 1) for term, count in terms.items())

    a, b = map(bag, pair)
    length = (mass(a) + mass(b)) / 2 if norm == "A" else max(mass(a), mass(b))
    return mass(a & b) / length if length > 1e-9 else 0


@given(st.lists(st.tuples(texts, texts), min_size=3, max_size=5))
def test_the_grid_agrees_with_the_formula_and_weighs_by_training_pairs_only(pairs):
    grid = dict(overlaps(pairs, 2, "xx"))
    names = [name for name in grid if ".P.W.S." in name]
    assert len(names) == 24
    for name in names:
        norm, _, _, _, *choices = name.split(".")
        expected = [plain_overlap(pair, pairs[:2], norm, *choices) for pair in pairs]
        assert list(grid[name]) == pytest.approx(expected, abs=1e-6), name


def test_each_preprocessing_choice_has_its_effect():
    common = " ".join(f"w{number}" for number in range(30))
    pairs = [(common, common), ("w1 Cats ran .", "w1 cat ran !")]
    grid = {name: overlap[1] for name, overlap in overlaps(pairs, 1, "en")}
    assert len(grid) == 288
    found = [grid[f"A.{choice}.U.N.F"] for choice in ("P.W.I", "W.W.I", "S.W.I", "W.B.S", "W.B.I")]
    assert found == pytest.approx([2 / 4, 2 / 3, 1 / 2, 2 / 3, 1])


def test_test_labels_move_neither_the_threshold_nor_the_pick():
    train = [("red fox runs", "red fox runs far", True), ("red fox runs", "red hen sits", False)] * 3
    honest = overlap_baseline(train, train, "en")["best"]
    flipped = overlap_baseline(train, [(a, b, not label) for a, b, label in train], "en")["best"]
    assert (honest["variant"], honest["threshold"]) == (flipped["variant"], flipped["threshold"])
    assert (honest["accuracy"], flipped["accuracy"]) == (1, 0)
