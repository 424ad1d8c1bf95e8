import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hits.kinds.alignment_form import MAX_CHARACTERS, MAX_LINKS, MAX_SPANS, AlignmentForm
from scoring.alignment import LABELS, ROLES, AlignedPair, agreement_by_level, compositionality_tables
from tests.support.alignment import A, B, build


def full():
    parts = {"v": ("verb", "feed"), "n": ("negation", "not"), "m": ("modal", "did"), "x": ("argument", "🐈")}
    return build(
        events=[("e", "a", "Mia … feed", parts), ("f", "b", "cat was starved", {"w": ("verb", "starved")})],
        links=[
            ("e", "f", "unsure"),
            ("v", "w", "antonym"),
            ("n", "v", "negation"),
            ("m", "v", "modal"),
            ("x", "w", "same_wording"),
        ],
    )


def form(value):
    posted = value if isinstance(value, str) else json.dumps(value)
    return AlignmentForm({"alignment": posted}, payload={"a": A, "b": B})


def test_every_label_and_role_that_scoring_knows_is_accepted():
    assert {link["label"] for link in full()["links"]} == set(LABELS)
    assert {span["role"] for span in full()["spans"] if "role" in span} == set(ROLES)
    checked = form(full())
    assert checked.is_valid() and checked.answer() == full()


@pytest.mark.parametrize(
    ("part", "index", "change", "message"),
    [
        ("spans", 2, {"ranges": [[0, len(A) + 1]]}, "Span 3: its ranges must rise"),
        ("spans", 2, {"ranges": [[4, 7], [0, 3]]}, "must rise"),
        ("spans", 2, {"ranges": [[-2, 3]]}, "must rise"),
        ("spans", 2, {"ranges": [[False, True]]}, "whole numbers"),
        ("spans", 2, {"ranges": [[3, 4]]}, "only spaces"),
        ("spans", 2, {"ranges": []}, "1 to 30 ranges"),
        ("spans", 2, {"id": "e\0"}, "its id must be"),
        ("spans", 2, {"id": "\ud800"}, "its id must be"),
        ("spans", 2, {"id": "a"}, "used twice"),
        ("spans", 2, {"note": "hi"}, "exactly id, level"),
        ("spans", 0, {"ranges": [[0, 3]]}, "whole sentence"),
        ("spans", 0, {"level": "event"}, "one sentence span on each side"),
        ("spans", 3, {"event": "f"}, "event of its own sentence"),
        ("spans", 3, {"role": "noun"}, "role is unknown"),
        ("links", 1, {"target": "gone"}, "Link 2: it names a span"),
        ("links", 1, {"target": "w"}, "different levels"),
        ("links", 1, {"label": "antonym"}, "does not exist on that level"),
        ("links", 1, {"source": "f", "target": "e"}, "from a to b"),
        ("links", 3, {"target": "w"}, "verb of the same sentence"),
        ("links", 5, {"source": "v"}, "already linked"),
    ],
)
def test_a_fault_is_named_with_its_place(part, index, change, message):
    value = full()
    value[part][index].update(change)
    assert message in form(value).errors["alignment"][0]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("", "Say in step 1"),
        ({"spans": [], "links": []}, "Say in step 1"),
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("9" * 5_000, "not valid JSON"),
        ("\0", "Null characters"),
        ("x" * (MAX_CHARACTERS + 1), "at most"),
        ({"spans": [{}] * (MAX_SPANS + 1), "links": []}, "at most 400"),
        ({**build(), "links": [{}] * (MAX_LINKS + 1)}, "at most 600"),
    ],
    ids=range(9),
)
def test_an_empty_broken_or_huge_answer_is_refused(value, message):
    assert message in form(value).errors["alignment"][0]


def test_a_refused_answer_is_sent_back_only_if_that_is_safe():
    assert form("{").editor_value() == "{"
    assert form("\ud800").editor_value() == form("x" * (MAX_CHARACTERS + 1)).editor_value() == ""


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 40) | st.floats() | st.sampled_from([*"abefvw", *LABELS, *ROLES]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=1),
    max_leaves=4,
)


@given(st.data())
def test_any_changed_value_is_refused_or_can_be_scored(data):
    value = full()
    item = data.draw(st.sampled_from(value["spans"] + value["links"]))
    item[data.draw(st.sampled_from(sorted(item)))] = data.draw(ANYTHING)
    checked = form(value)
    if checked.is_valid():
        pairs = [AlignedPair(A, B, {"one": checked.answer(), "two": full()})]
        assert agreement_by_level(pairs)["sentence"].items == 1
        assert compositionality_tables(pairs)["sentences_by_element"].rows
    else:
        assert len(checked.errors["alignment"]) == 1
