import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.reading import MAX_BYTES, ReadError, read_gold, read_pairs, read_sources, read_table
from benchmarks.reading import refusal

from . import oversized
from .forms import ROWS, sheet, with_sheet, xlsx

BAD = {
    "empty": (b"", "no rows", None),
    "header only": (b"id,text\n", "no rows", None),
    "empty list": (b"[]", "no rows", None),
    "nul": (b"A fine line of text.\nA bad\x00line of text.\n", "NUL", 2),
    "nul in json": (b'{"text": "a"}\n{"text": "a\\u0000"}', "NUL", 2),
    "nul in a workbook": (xlsx([["text"], ["a_x0000_"]]), "NUL", 2),
    "surrogate": (b'[\n"a",\n"\\ud800"]', "surrogate", 3),
    "surrogate in a nested value": (b'{"text": "a", "more": ["\\udc00"]}', "surrogate", 1),
    "cut utf-16": ("one\ntwo".encode("utf-16")[:-1], "UTF-16", 2),
    "bare comma": (b"id,text\n1,Fine.\n2,Not fine, sadly.\n", "double quotes", 3),
    "broken json line": (b'{"text": "a"}\n{"text": }\n', "JSON", 2),
    "broken json": (b'[\n{"text": "a"}\n{"text": "b"}]', "JSON", 3),
    "deep json": (b'{"text": ' + b"[" * 100_000, "nests", 1),
    "pdf": (b"%PDF-1.7\n", "PDF", None),
    "old excel": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls", None),
    "cut workbook": (xlsx(ROWS)[:900], "damaged", None),
    "cut gzip": (gzip.compress(b"A line of text.\n" * 9)[:-9], "damaged", None),
    "two tables": (xlsx(ROWS, ROWS), "Sheet1.*Sheet2", None),
    "endless line": (b"One line.\n\n" + b"a" * 2_000_001, "2,000,000 characters", 3),
    "endless empty lines": (b"\n" * 3_000_001, "3,000,000 lines", None),
    "too wide": (b"id,text" + b",x" * 1000 + b"\n1,a", "1,000 columns", 1),
}


@pytest.mark.parametrize("case", BAD)
def test_the_message_names_the_cause_and_the_line(case):
    data, cause, line = BAD[case]
    with pytest.raises(ReadError, match=cause) as caught:
        read_sources(data)
    assert caught.value.line == line
    assert str(caught.value).startswith(f"Line {line}: ") == (line is not None)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(ReadError, match="gone.csv"):
        read_sources(tmp_path / "gone.csv")


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "big.txt"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ReadError, match="more than 50 MB"):
        read_sources(path)


@pytest.mark.parametrize("wrap", [bytes, io.BytesIO, gzip.compress])
def test_the_limit_counts_unpacked_bytes_and_can_be_lifted(wrap):
    data = b"source,paraphrase\n" + b"a,b\n" * 5000
    with pytest.raises(ReadError, match="more than"):
        read_pairs(wrap(data), max_bytes=len(data) - 1)
    assert len(list(read_pairs(wrap(data), max_bytes=None))) == 5000


@pytest.mark.parametrize("name", oversized.CASES)
def test_an_input_past_a_limit_is_refused_with_the_limit(name):
    make, limit = oversized.CASES[name]
    assert limit in refusal(make(), name)


def test_a_workbook_that_inflates_hugely_is_refused_unparsed():
    with pytest.raises(ReadError, match="inflates to 20 MB"):
        read_sources(with_sheet(b" " * 20 * 2**20))


def test_a_small_workbook_that_spans_a_huge_sheet_is_refused():
    with pytest.raises(ReadError, match="spans more than"):
        read_sources(sheet("".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 400))))


PIECES = [b'"', b",", b";", b"\t", b"\n", b"\r", b"{", b"}", b"[", b"]", b":", b" ", b"1", b"\x00", b"\xe9"]
PIECES += [b"text", b"source", b"paraphrase", b"label", b'"text"', b"\xff\xfe", b"\\ud800", b"It is a cat."]


@pytest.mark.parametrize("read", [read_sources, read_table, read_gold, lambda *a, **k: list(read_pairs(*a, **k))])
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["", "a.csv", "a.json", "a.jsonl"]))
def test_any_bytes_give_storable_text_or_a_read_error(read, pieces, name):
    try:
        shown = repr(read(b"".join(pieces), name=name)).replace("\\\\", "")
    except ReadError as error:
        shown = repr(str(error).encode()).replace("\\\\", "")
    assert "\\x00" not in shown and "\\ud8" not in shown
