"""CPU time to read and filter 100,000 generated rows: `python -m benchmarks.reading`."""

import csv
import io
import json
import random
import time
from collections.abc import Callable
from functools import partial

import openpyxl

from acquisition.campaigns.filters import skip_reason
from acquisition.reading import read_sources

ROWS = 100_000
WORDS = ["the", "river", "bridge,", "café", "opened", "in", "1921", "and", "its", "keeper", "sold", '"maps"']


def report(label: str, run: Callable[[], object]) -> None:
    start = time.process_time()
    run()
    print(f"{label:12} {time.process_time() - start:5.1f} s")


def main() -> None:
    words = partial(random.Random(0).choices, WORDS, k=25)
    rows = [("id", "text"), *((str(n), f"The {' '.join(words())}.") for n in range(ROWS))]
    table, workbook, book = io.StringIO(), io.BytesIO(), openpyxl.Workbook(write_only=True)
    csv.writer(table).writerows(rows)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(workbook)
    files = {
        "rows.txt": "\n".join(text for _, text in rows).encode(),
        "rows.csv": table.getvalue().encode(),
        "rows.jsonl": "\n".join(json.dumps({"id": ref, "text": text}) for ref, text in rows[1:]).encode(),
        "rows.xlsx": workbook.getvalue(),
    }
    for name, data in files.items():
        report(name, partial(read_sources, data, name=name))
    check = partial(skip_reason, min_words=15, self_contained=True, language="en")
    report("filters", lambda: [check(text) for _, text in rows[1:]])


if __name__ == "__main__":
    main()
