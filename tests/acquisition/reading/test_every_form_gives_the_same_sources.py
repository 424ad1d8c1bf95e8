import gzip
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from acquisition.reading import Row, read_sources, read_table

from .forms import ROWS, TEXTS, delimited, xlsx

CSV = delimited(ROWS)
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FORMS = {
    "plain.csv": CSV,
    "semicolons.csv": delimited(ROWS, delimiter=";"),
    "tabs.tsv": delimited(ROWS, delimiter="\t"),
    "stray-quotes.tsv": "\n".join("\t".join(row) for row in ROWS),
    "all-quoted.csv": delimited(ROWS, quoting=1),
    "sep-line.csv": "sep=;\n" + delimited(ROWS, delimiter=";"),
    "lf.csv": delimited(ROWS, lineterminator="\n"),
    "cr.csv": delimited(ROWS, lineterminator="\r"),
    "title.csv": "Sentences, second batch\n\n" + CSV,
    "padded-title.csv": delimited([["Sentences", "", ""], ["", "", ""], *ROWS]),
    "empty-rows.csv": delimited([[], ROWS[0], ["", "", ""], ROWS[1], [], *ROWS[2:], [" ", "", ""]]),
    "trailing-commas.csv": delimited([[*row, "", ""] for row in ROWS]),
    "header-case.csv": delimited([[" ID", "Text ", "topic"], *ROWS[1:]]),
    "joined.csv": delimited(ROWS[:2]) + "\ufeff" + delimited([ROWS[0], *ROWS[2:]]),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "table-named.txt": CSV,
    "array.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"next": None, "results": OBJECTS}),
    "columns.json": json.dumps({name: [item[name] for item in OBJECTS] for name in ROWS[0]}),
    "comment.json": "// second batch\n" + json.dumps(OBJECTS, indent=2),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.txt": delimited(ROWS, delimiter="\t").encode("utf-16"),
    "utf16-le-unmarked.csv": CSV.encode("utf-16-le"),
    "utf16-be-unmarked.csv": CSV.encode("utf-16-be"),
    "windows-1252.csv": CSV.encode("cp1252"),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "book.xlsx": xlsx(ROWS),
    "title.xlsx": xlsx([["My sentences"], [], *ROWS]),
    "cover-sheet.xlsx": xlsx([["Collected in spring"]], ROWS),
    "hidden-sheet.xlsx": xlsx(ROWS[:2], ROWS, hidden=[1]),
}


def texts(data, name=""):
    return [row.text for row in read_sources(data.encode(), name=name).rows]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_clean_files_rows(name, named):
    data = FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode()
    rows = read_sources(data, name=name if named else "").rows
    assert [[row.ref, row.text, row.extra["topic"]] for row in rows] == ROWS[1:]


def test_a_path_an_upload_and_a_used_stream_are_read_alike(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(CSV, encoding="utf-8")
    used = io.BytesIO(CSV.encode())
    used.read()
    for file in (path, str(path), SimpleUploadedFile("a.csv", CSV.encode()), used):
        assert [row.text for row in read_sources(file).rows] == TEXTS


@pytest.mark.parametrize("name", ["", "a.txt", "a.csv"])
@pytest.mark.parametrize(
    "lines",
    [
        TEXTS,
        ["At dawn, the boats left.", "At dusk, the boats came back."],
        ["Text, images and sound", "At dawn, the boats left.", "At dusk, they came back."],
        ["The guard asked twice.", "No, no", "The gate stayed shut."],
        ["The town has 1,200 houses."],
        ['"Stop, said the guard.', "Nobody stopped.", "The gate stayed open."],
        ["[1] A footnote opens this line.", "One line\u2028with a separator in it."],
        ["今天天气很好，我们去公园。", "明天下雨，我们在家。"],
    ],
)
def test_sentences_keep_their_own_punctuation(lines, name):
    assert texts("\n".join(lines), name) == lines


def test_plain_text_has_no_columns_and_keeps_its_quotes():
    sources = read_sources(b'"We left at dawn."\n\n  a,b,c\n', name="a.txt")
    assert sources.columns == []
    assert [(row.line, row.text) for row in sources.rows] == [(1, '"We left at dawn."'), (3, "a,b,c")]


@pytest.mark.parametrize("name", ["", "a.csv"])
def test_one_column_may_have_a_header_and_bare_commas(name):
    assert texts("\n".join(["Sentence", *TEXTS]), name) == TEXTS


def test_stray_quotes_swallow_no_rows():
    rows = [
        '"We will win, he said.',
        "Nothing happened.",
        'They said it was over."',
        '"All in quotes."',
        'A "b".',
    ]
    assert texts("id\ttext\n" + "".join(f"{n}\t{row}\n" for n, row in enumerate(rows))) == rows


def test_line_numbers_are_those_of_an_editor():
    def lines(data):
        return [row.line for row in read_sources(data).rows]

    assert lines(b'Title\n\nid,text\n1,"Two\nlines"\n\n2,One\n') == [4, 7]
    assert lines(b'[\n {"text": "a"},\n\n {\n"text": "b"}\n]') == [2, 4]
    assert lines(xlsx([[], ["text"], ["a"], [], ["b"]])) == [3, 5]


def test_a_workbooks_empty_margin_is_not_a_column():
    assert read_table(xlsx([[None, *row] for row in ROWS])).columns == ROWS[0]


def test_a_preview_has_one_cell_a_column():
    table = read_table(b"id,text,topic\n1,Short row\n2,b,c\n", limit=1)
    assert (table.columns, table.rows) == (["id", "text", "topic"], [Row(2, ["1", "Short row", ""])])


cells = st.text(st.sampled_from("ab é\",;\t\n'="), min_size=1, max_size=12).map(lambda text: f"x{text}x")


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=5),
    st.sampled_from(",;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_csv_writer_saves_comes_back(rows, delimiter, encoding):
    data = delimited([("text", "note"), *rows], delimiter=delimiter).encode(encoding)
    told = encoding if encoding == "cp1252" else None  # Random letters do not show their code page.
    assert [(row.text, row.extra["note"]) for row in read_sources(data, name="a.csv", encoding=told).rows] == rows
