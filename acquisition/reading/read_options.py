"""The readers' options, as the admin, REST and the commands offer them."""

from collections.abc import Iterable, Mapping
from typing import Any

HELP = {
    "encoding": "Such as utf-8 or cp1254.",
    "separator": "One character, or comma, semicolon, tab, pipe or none.",
    "quotes": "Whether quotes mark cells (true), or are part of the text (false).",
    "header": "Whether the first row names the columns: true or false.",
    "sheet": "A workbook's sheet: its name, or its number from 1.",
    "path": "The list or field inside nested JSON, such as train or data.text.",
    "column": "The column with the sentences: its name, or its number from 1.",
    "source_column": "The column with each pair's first text: its name, or its number from 1.",
    "paraphrase_column": "The column with each pair's second text.",
    "label_column": "The column that says whether they are paraphrases, or none.",
    "score_column": "The column with their similarity, or none.",
    "id_column": "The column with each row's id, or none.",
}
FLAGS = ("quotes", "header")
TABLE = ("encoding", "separator", *FLAGS, "sheet", "path")
SOURCES = ("column", "id_column", *TABLE)
PAIRS = ("source_column", "paraphrase_column", "label_column", "score_column", "id_column", *TABLE)
CANDIDATES = ("source_column", "id_column", "paraphrase_column", *TABLE)


def given(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: values[name] for name in names if values.get(name) not in (None, "")}
