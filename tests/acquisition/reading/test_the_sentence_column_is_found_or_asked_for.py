import pytest

from acquisition.reading import AmbiguousColumn, read_sources

from .forms import TEXTS, delimited


def read(header, rows, **options):
    return read_sources(delimited([header, *rows] if header else rows).encode(), name="a.csv", **options)


@pytest.mark.parametrize(
    ("header", "column"),
    [
        (["Nummer", "Satz"], "Satz"),
        (["source", "text"], "text"),
        (["source", "Satz"], "Satz"),
        (None, "Column 2"),
    ],
)
def test_the_only_column_of_sentences_is_used(header, column):
    sources = read(header, enumerate(TEXTS))
    assert (sources.column, [row.text for row in sources.rows]) == (column, TEXTS)


@pytest.mark.parametrize("header", [["english", "german"], ["text", "sentence"], ["sentence1", "sentence2"]])
def test_two_columns_of_sentences_are_offered_as_a_choice(header):
    rows = [[text, text.upper()] for text in TEXTS]
    with pytest.raises(AmbiguousColumn) as caught:
        read(header, rows)
    assert (caught.value.columns, caught.value.line) == (header, 1)
    first = read(header, rows, column=header[1].upper()).rows[0]
    assert (first.text, first.extra) == (TEXTS[0].upper(), {header[0]: TEXTS[0]})


def test_a_repeated_name_is_a_choice_too():
    with pytest.raises(AmbiguousColumn, match=r"text \(2\)"):
        read(["text", "text"], [[text, text] for text in TEXTS])


def test_an_unknown_column_is_named():
    with pytest.raises(AmbiguousColumn, match="no column “body”"):
        read(["id", "text"], enumerate(TEXTS), column="body")


def test_a_row_without_a_sentence_is_kept_so_that_it_can_be_reported():
    assert [(row.line, row.text) for row in read(["id", "text"], [[1, ""], [2]]).rows] == [(2, ""), (3, "")]
