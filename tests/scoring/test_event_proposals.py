import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from acquisition.reading.webanno import read_webanno
from scoring.alignment import is_available, proposals, propose_events
from tests.support.needs import missing
from tests.support.spans import span_text


@pytest.fixture(scope="module")
def parser():
    if not is_available():
        missing("spaCy with en_core_web_sm", 'pip install ".[analysis]"; python -m spacy download en_core_web_sm')


def events(text):
    return {
        span_text(text, event): [(part["role"], span_text(text, part)) for part in event["elements"]]
        for event in propose_events(text)
    }


def test_each_verb_gets_an_event_and_joined_verbs_share_their_subject(parser):
    assert events("The baker opened the shop and sold a cake.") == {
        "The baker opened the shop": [
            ("argument", "The baker"),
            ("verb", "opened"),
            ("argument", "the shop"),
        ],
        "The baker … sold a cake": [("argument", "The baker"), ("verb", "sold"), ("argument", "a cake")],
    }


def test_a_reported_clause_is_an_argument_but_a_clause_before_so_is_not(parser):
    assert ("argument", "it rained") in events("He said it rained.")["He said it rained"]
    assert list(events("The council rejected the plan, so the builders left.")) == [
        "The council rejected the plan",
        "the builders left",
    ]


def test_negations_and_modals_are_elements_but_the_future_is_not(parser):
    assert events("She couldn't come.") == {
        "She couldn't come": [("argument", "She"), ("modal", "could"), ("negation", "n't"), ("verb", "come")]
    }
    assert events("She will come.") == {"She will come": [("argument", "She"), ("verb", "come")]}


@given(st.lists(st.sampled_from(["We ", "saw ", "a cat", "👩‍👩‍👧", "e\u0301", " and ", "ran", "!", "\n", " "])))
def test_ranges_rise_and_never_split_a_character(parser, pieces):
    text = "".join(pieces)
    breaks = {0, *(match.end() for match in regex.finditer(r"\X", text))}
    for event in propose_events(text):
        for span in [event, *event["elements"]]:
            offsets = [offset for piece in span["ranges"] for offset in piece]
            assert offsets and offsets == sorted(set(offsets)) and set(offsets) <= breaks
            assert all(text[start:end].strip() for start, end in span["ranges"])


def test_the_proposed_verbs_are_mostly_those_that_samesame_marks(parser, public_data):
    marked, proposed = set(), set()
    for pair in read_webanno(public_data / "samesame").pairs:
        for side in "ab":
            text = pair.text(side)
            by_hand = [s for one in pair.alignments.values() for s in one["spans"] if s["side"] == side]
            parsed = [part for event in propose_events(text) for part in event["elements"]]
            for verbs, spans in ((marked, by_hand), (proposed, parsed)):
                verbs |= {(text, span["ranges"][0][0]) for span in spans if span.get("role") == "verb"}
    assert len(marked & proposed) > max(0.9 * len(marked), 0.7 * len(proposed))


def test_a_missing_parser_and_a_huge_text_are_named(monkeypatch):
    monkeypatch.setattr(proposals, "_MODEL", "no_such_model")
    assert not is_available()
    with pytest.raises(RuntimeError, match=r"retold\[analysis\]"):
        propose_events("She left.")
    with pytest.raises(ValueError, match="at most 10,000"):
        propose_events("a" * 10_001)
