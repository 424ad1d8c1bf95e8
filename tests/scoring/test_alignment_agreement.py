from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.alignment import AlignedPair, LevelAgreement, agreement_by_level, compositionality_tables
from tests.support.alignment import build
from tests.support.needs import need_module

A, B = "Ann sang, Bob left.", "Bob went as Ann hummed."
GRADES = ["same_wording", "sure", "unsure"]
EVENTS = [
    ("e1", "a", "Ann sang", {"ann": ("argument", "Ann"), "sang": ("verb", "sang")}),
    ("e2", "a", "Bob left", {"bob": ("argument", "Bob"), "left": ("verb", "left")}),
    ("f1", "b", "Bob went", {"bob2": ("argument", "Bob"), "went": ("verb", "went")}),
    ("f2", "b", "Ann hummed", {"ann2": ("argument", "Ann"), "hummed": ("verb", "hummed")}),
]
CELLS = {
    "event": list(product(["e1", "e2"], ["f1", "f2"])),
    "element": list(product(["ann", "sang", "bob", "left"], ["bob2", "went", "ann2", "hummed"])),
}


def pair(*alignments):
    return AlignedPair(A, B, {str(number): alignment for number, alignment in enumerate(alignments)})


@pytest.mark.parametrize("level", ["sentence", "event", "element"])
def test_kappa_and_f_equal_scikit_learns(level):
    need_module("sklearn", "test")
    from sklearn.metrics import cohen_kappa_score, f1_score

    cells = CELLS.get(level, [("a", "b")])
    label = st.sampled_from([*GRADES, "none", "none"])
    sheet = st.lists(label, min_size=len(cells), max_size=len(cells))

    def alignment(labels):
        links = [(*cell, label) for cell, label in zip(cells, labels, strict=True) if label != "none"]
        return build(A, B, "none", EVENTS, links)

    @given(st.lists(st.tuples(sheet, sheet), min_size=1, max_size=4))
    def check(sheets):
        found = agreement_by_level(pair(*map(alignment, both)) for both in sheets)[level]
        first, second = ([label for both in sheets for label in both[who]] for who in (0, 1))
        assert found.items == len(first)
        if len({*first, *second}) == 1:
            assert found.kappa is None
            return
        assert found.kappa == pytest.approx(cohen_kappa_score(first, second))
        linked = [[label != "none" for label in labels] for labels in (first, second)]
        assert found.f == pytest.approx(f1_score(*linked))
        assert found.f_labelled == pytest.approx(f1_score(first, second, labels=GRADES, average="micro"))

    check()


@pytest.mark.parametrize(
    ("event", "f"),
    [
        (("x", "a", "Ann sang,", {}), 1),
        (("x", "a", "Ann sang, Bob", {"v": ("verb", "sang")}), 1),
        (("x", "a", "Ann sang", {"v": ("verb", "Ann")}), 0),
        (("x", "a", "Ann sang, Bob", {}), 0),
    ],
)
def test_events_are_the_same_by_their_verb_or_else_by_their_words(event, f):
    first = build(A, B, events=EVENTS, links=[("e1", "f2", "sure")])
    second = build(A, B, events=[event, EVENTS[3]], links=[("x", "f2", "sure")])
    assert agreement_by_level([pair(first, second)])["event"].f == f


def test_one_annotator_gives_no_figures_and_three_give_three_comparisons():
    assert agreement_by_level([pair(build(A, B))])["sentence"] == LevelAgreement(0, None, None, None)
    found = agreement_by_level([pair(build(A, B), build(A, B), build(A, B, "none"))])["sentence"]
    assert (found.items, found.f) == (3, 0.5)


def test_compositionality_averages_the_shares_within_each_upper_pair():
    links = [("e2", "f1", "sure"), ("bob", "bob2", "same_wording"), ("left", "went", "sure")]
    multi = build(A, B, "unsure", EVENTS, [*links, ("ann", "ann2", "same_wording")])
    single = build(A, B, "unsure", EVENTS[1:3], [("e2", "f1", "sure"), ("left", "went", "antonym")])
    tables = compositionality_tables([pair(multi, single, build(A, B))])
    found = {
        name: {row.label: (row.count, {k: v for k, v in row.shares.items() if v}) for row in table.rows}
        for name, table in tables.items()
    }
    assert found == {
        "single_event_sentences_by_event": {"unsure": (1, {"sure": 1})},
        "multi_event_sentences_by_event": {"unsure": (1, {"sure": 0.5, "none": 0.5})},
        "sentences_by_element": {"unsure": (2, {"same_wording": 0.25, "sure": 0.125, "antonym": 0.25, "none": 0.375})},
        "events_by_element": {
            "sure": (2, {"same_wording": 0.25, "sure": 0.25, "antonym": 0.25, "none": 0.25}),
            "none": (1, {"same_wording": 0.5, "none": 0.5}),
        },
    }
