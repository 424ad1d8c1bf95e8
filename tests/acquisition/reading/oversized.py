"""Inputs past each limit, with the words that their refusal must have. The benchmark times the same ones."""

import gzip
import io
import json
import zipfile

import pyarrow
import pyarrow.parquet

from .forms import sheet, with_sheet, zipped

MB = 2**20
CAMPAIGN = b'{"format": "retold-campaign", "version": 1, "settings": {}, '


def packed(data):
    return gzip.compress(data, 1)


def parquet(columns, **options):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), out, compression="zstd", store_schema=False, **options)
    return out.getvalue()


def repeated(text, times):
    return pyarrow.DictionaryArray.from_arrays([0] * times, [text])


def stored_sheet(rows):
    """Not compressed, so that its size is no reason to refuse it."""
    with zipfile.ZipFile(io.BytesIO(sheet(rows))) as book:
        return zipped({name: book.read(name) for name in book.namelist()}, zipfile.ZIP_STORED)


def unfolding():
    return json.dumps({"context": "x" * MB, "texts": ["a"] * 100_000}).encode()


CASES = {  # by file name: the content, and the limit
    "bytes.txt.gz": (lambda: packed(b"a" * 51 * MB), "50 MB"),
    "lines.txt.gz": (lambda: packed(b"\n" * 49 * MB), "3,000,000 lines"),
    "rows.txt": (lambda: b"a b\n" * 1_000_002, "1,000,000 rows"),
    "quoted-rows.csv": (lambda: b"id,text\n" + b'"1","a"\n' * 1_000_001, "1,000,000 rows"),
    "late-long-line.csv": (lambda: b"id,text\n" + b"1,a\n" * 900_000 + b"a" * 3 * MB, "2,000,000 characters"),
    "columns.csv.gz": (lambda: packed((b"a," * 900_000 + b"\n") * 25), "1,000 columns"),
    "lists.json.gz": (lambda: packed(b"[" + b"[[]]," * 10_000_000 + b"[]]"), "4,000,000 JSON values"),
    "objects.json": (lambda: b"[" + b'{"text":"ab"},' * 1_300_000 + b"{}]", "1,000,000 JSON objects"),
    "strings.json": (lambda: b"[" + b'"ab",\n' * 2_900_000 + b'""]', "1,000,000 rows"),
    "run-together.json": (lambda: b'"a"' * 15_000_000, "1,000 JSON items"),
    "deep.json": (lambda: b"[" * MB, "1,000 levels"),
    "unfolding.json": (unfolding, "104,857,600 characters"),
    "rows.jsonl": (lambda: b'{"text":"a"}\n' * 1_000_001, "1,000,000 rows"),
    "long-line.jsonl.gz": (lambda: packed(b'{"text":"a"}\n[' + b"[]," * 16_000_000 + b"[]]"), "2,000,000 characters"),
    "columns.jsonl.gz": (lambda: packed((b"[" + b"[]," * 600_000 + b"[]]\n") * 25), "1,000 columns"),
    "inflating.xlsx": (lambda: with_sheet(b" " * 101 * MB), "limit for a file of its size"),
    "cells.xlsx": (lambda: stored_sheet(("<row>" + "<c/>" * 1000 + "</row>") * 5001), "5,000,000 cells"),
    "rows.xlsx": (lambda: stored_sheet("<row><c><v>1</v></c></row>" * 1_000_002), "1,000,000 rows"),
    "far-row.xlsx": (lambda: sheet('<row r="900000000"><c r="A900000000"><v>1</v></c></row>'), "1,048,576 rows"),
    "entries.xlsx": (lambda: zipped({f"xl/{n}": b"" for n in range(30_001)}, zipfile.ZIP_STORED), "30,000 zip entries"),
    "rows.parquet": (lambda: parquet({"text": repeated("a", 1_000_001)}), "1,000,000 rows"),
    "cells.parquet": (lambda: parquet({"text": [[None] * 5_000_001]}), "5,000,000 cells"),
    "repeating.parquet": (lambda: parquet({"text": repeated("a" * 500_000, 100_000)}), "104,857,600 bytes"),
    "deep.yml": (lambda: b"nlu:\n " + b"[" * MB, "50 levels"),
    "values.yml": (lambda: b"nlu:\n [" + b"a," * 10_000_000 + b"]", "200,000 YAML values"),
    "aliases.yml": (lambda: b"a: &a [x, x]\nb: &b [*a, *a]\nnlu: [*b, *b]", "alias"),
    "lines.yml": (lambda: b"nlu:\n- intent: a\n  examples: |\n" + b"    - a\n" * 1_000_001, "1,000,000 lines"),
    "files.zip": (lambda: zipped({f"{n}.xmi": b"<a/>" for n in range(5001)}), "5,000 files"),
    "inner.zip": (
        lambda: zipped(dict.fromkeys(("a.zip", "b.zip"), zipped({f"{n}.xmi": b" " * MB for n in range(50)}))),
        "100,000,000 bytes",
    ),
    "lists.campaign": (lambda: CAMPAIGN + b'"sources": [' + b"[[]]," * 10_000_000 + b"[]]}", "4,000,000 JSON values"),
    "sources.campaign": (lambda: CAMPAIGN + b'"sources": [' + b"[]," * 1_000_000 + b"{}]}", "1,000,000 entries"),
    "gold.campaign": (lambda: CAMPAIGN + b'"gold": [' + b"{}," * 500_000 + b"{}]}", "5,000 entries"),
}
