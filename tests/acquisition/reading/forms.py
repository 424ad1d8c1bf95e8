"""One small table, and ways to save it."""

import csv
import io
import zipfile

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


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def with_sheet(xml):
    with zipfile.ZipFile(io.BytesIO(xlsx(ROWS))) as old:
        return zipped({name: xml if name.endswith("sheet1.xml") else old.read(name) for name in old.namelist()})


def sheet(rows):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return with_sheet(f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>')
