from collections import Counter

import pytest

import scoring
from acquisition.campaigns import starter


def test_gold_is_balanced_between_yes_and_no():
    assert Counter((unit.kind, unit.answer) for unit in starter.of_material("sentences", "gold")) == {
        ("grammaticality", True): 35,
        ("grammaticality", False): 35,
        ("equivalence", True): 50,
        ("equivalence", False): 50,
    }


def test_practice_has_a_yes_and_a_no_of_each_kind():
    assert sorted((unit.kind, unit.answer) for unit in starter.of_material("sentences", "practice")) == [
        ("equivalence", False),
        ("equivalence", True),
        ("grammaticality", False),
        ("grammaticality", True),
    ]


def test_every_unit_is_complete_and_as_long_as_a_source():
    for unit in starter.of_material("sentences", "gold") + starter.of_material("sentences", "practice"):
        assert 15 <= len(unit.text_a.split()) <= 35
        assert bool(unit.text_b) == (unit.kind == "equivalence")
        assert unit.explanation


def test_no_text_appears_twice():
    units = starter.of_material("sentences", "gold") + starter.of_material("sentences", "practice")
    texts = [text for unit in units for text in (unit.text_a, unit.text_b) if text]
    for source, rewrites in starter.demo_sources().items():
        texts += [source, *rewrites]
    assert len({scoring.token_key(text) for text in texts}) == len(texts)


@pytest.mark.parametrize(
    "cue",
    [
        pytest.param(lambda a, b: len(b.split()) / len(a.split()), id="words"),
        pytest.param(lambda a, b: len(b) / len(a), id="characters"),
        pytest.param(lambda a, b: scoring.divergence(a, b).pinc, id="pinc"),
    ],
)
def test_no_threshold_on_a_surface_cue_passes_the_equivalence_gold(cue):
    units = [
        (cue(u.text_a, u.text_b), u.answer) for u in starter.of_material("sentences", "gold") if u.kind == "equivalence"
    ]
    for threshold, _ in units:
        right = sum((value >= threshold) == answer for value, answer in units) / len(units)
        assert 0.3 < right < 0.7


def test_each_demo_source_has_six_rewrites_of_rising_divergence():
    sources = starter.demo_sources()
    assert len(sources) == 16
    for source, rewrites in sources.items():
        scores = [scoring.divergence(source, rewrite).pinc for rewrite in rewrites]
        assert len(source.split()) >= 15
        assert len(scores) == 6
        assert scores == sorted(scores)
