from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.campaigns.utterances import slot_values
from hits.kinds import kept_values, taboo_words


class Case(NamedTuple):
    marked: str
    text: str
    found: list  # each value's start in the text, or None

    @property
    def values(self):
        return slot_values.parse(self.marked, "rasa", True).values


CASES = [
    Case("[York](a) and [New York](b)", "New York, York", [10, 0]),
    Case("[York](a) and [New York](b)", "New York", [None, 0]),
    Case("[two](a) for [two](b)", "two only", [0, None]),
    Case("from [Rome](a) to [Rome](b)", "to Rome from Rome", [13, 3]),
    Case("at [ham](a)", "Birmingham hams", [None]),
    Case("in [İzmir](a) on [Straße](b)", "STRASSE, izmir", [9, 0]),
    Case("[Zoë's](a)", "ask Zoe\u0308’s", [4]),
    Case("[New York](a)", "New\u00a0 York", [0]),
    Case("去[北京](a)", "我想飞往北京市", [4]),
    Case("[서울](a) 날씨", "서울의 날씨", [0]),
    Case("two [album](a)s", "some albums", [5]),
    Case("add 5", "add 15, 5.5, 5,000 or -5", [None]),
    Case("add 5", "add $5.", [5]),
    Case("lose -5", "lose 5", [None]),
    Case("16GB for $80,000", "80,000 dollars, 16 GB", [16, 0]),
    Case("3 by 3", "a 3-by-3 grid", [2, 7]),
    Case("[a.c](a) [C++](b)", "abc C++", [None, 4]),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.text)
def test_each_value_needs_a_whole_place_of_its_own(case):
    assert [span and span[0] for span in kept_values.locate(case.values, case.text)] == case.found


WORDS = st.lists(st.sampled_from(["to", "York", "new", "5", "5.5", "é", "北", "😀", "a-b"]), min_size=1, max_size=3)


@given(st.lists(st.tuples(WORDS.map(" ".join), st.booleans()), min_size=1, max_size=5))
def test_a_source_holds_its_own_values_and_marking_them_reads_back(parts):
    source = slot_values.parse(
        " ".join(f"[{text}](s{n})" if slot else text for n, (text, slot) in enumerate(parts)), "rasa"
    )
    found = source.found_in(source.text)
    assert source.text == " ".join(text for text, _ in parts) and len(found) == sum(slot for _, slot in parts)
    read_back = slot_values.parse(slot_values.mark(source.text, found), "rasa")
    assert slot_values.as_slots(read_back.text, read_back.kept) == slot_values.as_slots(source.text, found)


@pytest.mark.parametrize(
    ("word", "language", "text", "used"),
    [
        ("book", "en-GB", "Booking a bookcase, booked", 2),
        ("fly", "en", "flew or flies", 2),
        ("karte", "de", "zwei Karten", 1),
        ("kitabu", "sw", "Kitabu vitabu", 1),
    ],
)
def test_a_taboo_word_is_found_in_its_inflections(word, language, text, used):
    assert len(taboo_words.used(text, [word], language)) == used
