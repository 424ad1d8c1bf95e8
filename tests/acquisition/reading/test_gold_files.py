import json

import pytest

from acquisition.reading import GoldRow, ReadError, read_gold

from .forms import xlsx

HEADER = b"kind,text_a,text_b,answer\n"


def test_names_and_answers_may_be_spelled_freely():
    data = xlsx([["Kind", "Text A", "Text B", "ANSWER", "Explanation"], ["Equivalence", "A.", "B.", False, "Why."]])
    assert read_gold(data) == [GoldRow(2, "equivalence", "A.", "B.", False, "Why.")]


def test_grammaticality_needs_no_second_text():
    data = json.dumps({"kind": "grammaticality", "text_a": "A.", "answer": True}).encode()
    assert read_gold(data) == [GoldRow(1, "grammaticality", "A.", "", True, "")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"spelling,A.,,yes", "“spelling”"),
        (b"equivalence,A.,B.,maybe", "“maybe”"),
        (b"equivalence,A.,,yes", "text_b is empty"),
        (b"grammaticality,,,yes", "text_a is empty"),
        (b"grammaticality,A.,B.,yes", "one sentence"),
    ],
)
def test_a_bad_unit_is_named_by_its_line(row, cause):
    with pytest.raises(ReadError, match=f"Line 3: .*{cause}"):
        read_gold(HEADER + b"equivalence,A.,B.,yes\n" + row)


def test_a_missing_column_is_named():
    with pytest.raises(ReadError, match="no column “answer”"):
        read_gold(b"kind,text_a,text_b\nequivalence,A.,B.\n")
