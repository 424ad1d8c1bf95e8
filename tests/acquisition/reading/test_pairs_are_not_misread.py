import json

import pytest

from acquisition.reading import ReadError, read_pairs, read_sources

SOURCES = ["The mill burned down in 1902.", "The school opened late."]
PARAPHRASES = ["Fire destroyed the mill in 1902.", "The school was late to open."]
PAIRS = list(zip(SOURCES, PARAPHRASES, strict=True))


def texts(content, name):
    return [(pair.source, pair.paraphrase) for pair in read_pairs(content.encode(), name=name)]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.mark.parametrize(
    ("header", "row"), [("source,original,paraphrase", "wikipedia,{},{}"), ("source,target,paraphrase", "{},{},1")]
)
def test_a_named_column_without_sentences_gives_way_to_one_with_them(header, row):
    assert texts("\n".join([header, *(row.format(*pair) for pair in PAIRS)]), "pairs.csv") == PAIRS


def test_short_pairs_stay_the_pairs_beside_a_longer_column():
    assert texts("source,paraphrase,sentence\nbig,large,The house is big.", "pairs.csv") == [("big", "large")]


@pytest.mark.parametrize(
    "document",
    [
        {"source": dict(enumerate(SOURCES)), "paraphrase": dict(enumerate(PARAPHRASES))},
        {"columns": ["source", "paraphrase"], "index": [0, 1], "data": PAIRS},
        {"columns": ["source", "paraphrase"], "data": PAIRS},
        {f"r{n}": {"source": a, "paraphrase": b} for n, (a, b) in enumerate(PAIRS)},
    ],
    ids=["columns", "split", "split without index", "index"],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_the_json_that_pandas_writes_gives_its_rows(document, indent):
    content = json.dumps(document, indent=indent)
    assert texts(content, "pairs.json") == PAIRS
    assert [row.text for row in read_sources(content.encode(), column="source").rows] == SOURCES


def test_a_list_is_not_taken_for_a_sentence():
    content = jsonl([{"source": SOURCES[0], "paraphrase": "Fine."}, {"source": SOURCES[1], "paraphrase": PARAPHRASES}])
    with pytest.raises(ReadError, match="Line 2: “paraphrase” holds a list"):
        list(read_pairs(content))
    with pytest.raises(ReadError, match="Line 2: “paraphrase” holds a list"):
        read_sources(content, column="paraphrase")


def test_a_missing_text_written_as_nan_is_empty():
    [pair] = read_pairs(jsonl([{"source": SOURCES[0], "paraphrase": float("nan")}]), name="pairs.jsonl")
    assert pair.paraphrase == ""


def test_a_label_and_score_count_when_the_first_rows_have_none():
    row = {"source": SOURCES[0], "paraphrase": PARAPHRASES[0]}
    *_, last = read_pairs(jsonl([row] * 250 + [row | {"label": 0, "score": 1.5}]))
    assert (last.label, last.score) == (False, 1.5)


@pytest.mark.parametrize(("yes", "no"), [("1.00", "0.00"), ("1,0", "0,0"), ("1E+00", "0E+00")])
def test_labels_may_be_formatted_as_decimals(yes, no):
    content = f"source;paraphrase;label\nA b.;C d.;{yes}\nA b.;E f.;{no}\n".encode()
    assert [pair.label for pair in read_pairs(content, name="pairs.csv")] == [True, False]


@pytest.mark.parametrize(
    "header", ["paraphrase_text,original_text", "rewrite,original", "target,b", "a,source_sentence"]
)
def test_a_telling_name_settles_which_column_is_the_source(header):
    assert texts("\n".join([header, *(f"{b},{a}" for a, b in PAIRS)]), "pairs.csv") == PAIRS


def test_the_advice_on_a_path_leads_to_the_texts():
    asked = [{"question": {"stem": text, "choices": ["a", "b"]}} for text in SOURCES]
    content, path = json.dumps({"version": "1", "data": [{"qas": asked}]}).encode(), "data"
    for _ in range(3):
        try:
            found = read_sources(content, name="set.json", path=path)
        except ReadError as error:
            path = error.choices[0]
    assert [(row.text, row.extra["choices"]) for row in found.rows] == [(text, '["a", "b"]') for text in SOURCES]


def test_code_keeps_the_indents_of_its_lines_to_each_other():
    (row,) = read_sources(b'id,text\n1,"    if a:\n        b()\n    c()"\n', name="code.csv").rows
    assert row.text == "if a:\n    b()\nc()"
