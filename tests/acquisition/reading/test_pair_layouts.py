import gzip
import json
import tracemalloc

import pytest

from acquisition.reading import Pair, ReadError, read_aligned, read_pairs

from .forms import delimited

A, B = "The boats left at dawn.", "At dawn, the boats left."


@pytest.mark.parametrize(
    ("path", "layout", "pairs", "positive"),
    [
        ("msrp/msr_paraphrase_train.txt", "msrp", 4076, 2753),
        ("msrp/msr_paraphrase_test.txt", "msrp", 1725, 1147),
        ("stsb/stsb-en-dev.csv", "sts", 1500, 0),
        ("paradetox/paradetox.tsv", "paradetox", 11927, 0),
        ("paws/dev.tsv", "paws", 8000, 3539),
        ("scitail/dev.jsonl", "scitail", 1304, 657),
        ("negri_table2.tsv", "negri", 14, 6),
    ],
)
def test_public_corpora_have_their_exact_counts(public_data, path, layout, pairs, positive):
    corpus = read_pairs(public_data / path)
    labels = [pair.label for pair in corpus]
    assert (corpus.layout, len(labels), labels.count(True)) == (layout, pairs, positive)


def test_msrp_keeps_every_quote(public_data):
    path = public_data / "msrp/msr_paraphrase_train.txt"
    cells = [line.split("\t")[3:] for line in path.read_text("utf-8").rstrip("\n").split("\n")[1:]]
    assert [[pair.source, pair.paraphrase] for pair in read_pairs(path)] == [[a.strip(), b.strip()] for a, b in cells]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("header", "row", "layout", "label", "score", "ref"),
    [
        ("Quality,#1 ID,#2 ID,#1 String,#2 String", [1, 5, 6, A, B], "msrp", True, None, ""),
        ("id,sentence1,sentence2,label", [7, A, B, 0], "paws", False, None, "7"),
        ("id,qid1,qid2,question1,question2,is_duplicate", [7, 1, 2, A, B, 1], "quora", True, None, "7"),
        ("source,paraphrase,mean", [A, B, "7,5"], "ratings", None, 7.5, ""),
        ("paraphrase,source", [B, A], "table", None, None, ""),
        ("vorher,nachher", [A, B], "table", None, None, ""),
        ("sentence1,sentence2,label", [A, B, 3.8], "table", None, 3.8, ""),
        ("source,paraphrase,label", [A, B, "sport"], "table", None, None, ""),
        ("", [A, B], "table", None, None, ""),
        ("", [A, B, 1], "table", True, None, ""),
        ("", [A, B, 4.75], "sts", None, 4.75, ""),
        ("", [A, B, 1.0], "sts", None, 1.0, ""),
        ("", ["main-news", "MSRpar", "2012test", "0001", "4.400", A, B], "sts", None, 4.4, ""),
    ],
)
def test_a_layout_is_recognised(header, row, layout, label, score, ref, delimiter):
    corpus = read_pairs(delimited([header.split(","), row], delimiter=delimiter).encode())
    (pair,) = corpus
    assert corpus.layout == layout
    assert (pair.source, pair.paraphrase, pair.label, pair.score, pair.ref) == (A, B, label, score, ref)


def test_a_title_above_a_headerless_table_is_not_a_pair():
    corpus = read_pairs(delimited([["Spring batch", "", ""], [A, B, 4.5], [B, A, 4.5]]).encode())
    assert [pair.line for pair in corpus] == [2, 3]


def test_our_exports_status_gives_the_label():
    rows = [
        {"id": n, "source_id": 9, "source": A, "paraphrase": "'=1+1", "round": 1, "status": status}
        for n, status in enumerate(["accepted", "not_equivalent", "duplicate", "pending"])
    ]
    for data in ("\n".join(map(json.dumps, rows)), delimited([rows[0], *(row.values() for row in rows)])):
        corpus = read_pairs(data.encode())
        assert (corpus.layout, [pair.label for pair in corpus]) == ("retold", [True, False, None, None])
        first = next(iter(corpus))
        assert (first.ref, first.paraphrase) == ("0", "'=1+1")
        assert first.extra == {"source_id": "9", "round": "1", "status": "accepted"}


@pytest.mark.parametrize(
    ("row", "cause"), [("a", "no “paraphrase”"), ("a,b,perhaps,1", "“perhaps”"), ("a,b,1,high", "“high”")]
)
def test_a_bad_row_is_named_by_its_line(row, cause):
    with pytest.raises(ReadError, match=f"Line 4: .*{cause}"):
        list(read_pairs(f"source,paraphrase,label,score\na,b,1,2\na,b,0,2\n{row}".encode()))


@pytest.mark.parametrize("row", [[A], [A, B, A], [1, A]])
def test_a_file_without_two_clear_columns_is_refused(row):
    with pytest.raises(ReadError, match="which two columns"):
        read_pairs(delimited([row, row]).encode())


def test_aligned_files_pair_up_by_line(tmp_path):
    (tmp_path / "a.txt").write_text(f"{A}\n\n{B}")
    (tmp_path / "b.gz").write_bytes(gzip.compress(f"{B}\r\n\r\n{A}\r\n\r\n".encode()))
    corpus = read_aligned(tmp_path / "a.txt", tmp_path / "b.gz")
    assert corpus.layout == "aligned"
    assert list(corpus) == list(corpus) == [Pair(1, A, B), Pair(3, B, A)]


def test_aligned_files_of_different_lengths_are_refused():
    with pytest.raises(ReadError, match="2 lines and the second 1"):
        read_aligned(b"a\nb\n", b"a\n")


@pytest.mark.parametrize(
    "line",
    [f"{A * 40}\t{B * 40}", json.dumps({"source": A * 40, "paraphrase": B * 40})],
    ids=["tsv", "jsonl"],
)
def test_a_path_is_streamed(tmp_path, line):
    path = tmp_path / "pairs"
    path.write_text(f"{line}\n" * 8000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_pairs(path)) == 8000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
