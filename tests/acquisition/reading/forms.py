"""One small table, and ways to save it."""

import csv
import io

import openpyxl

TEXTS = [
    "The café on the square opened in 1921, and it has served crêpes ever since.",
    '"Salt" is a long novel about a fisherman’s daughter; it sold 1,500 copies.',
    "NA is what the form says when a bridge costs more than €5 to cross.",
]
ROWS = [["id", "text", "topic"], *([f"00{n}", text, f"t{n}"] for n, text in enumerate(TEXTS, 1))]


def delimited(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def xlsx(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
