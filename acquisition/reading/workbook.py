"""The rows of an XLSX file."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from .decoding import Content, storable
from .errors import ReadError, listed
from .headers import Record, known_header

_MAX_CELLS = 5_000_000  # Counts the gaps too: one far-off cell takes a few bytes but spans a whole sheet.
_MAX_RATIO = 100
_SMALL = 10 * 1024 * 1024


def records(content: Content) -> list[Record]:
    """The rows of the one visible sheet that holds a table."""
    try:
        sheets = _sheets(content)
    except ReadError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise.
        raise ReadError("The file is a damaged workbook, or not one. Save it again as XLSX or CSV.") from error
    tables = {title: rows for title, rows in sheets.items() if known_header(rows) is not None} or sheets
    if len(tables) > 1:
        raise ReadError(f"Several sheets hold data: {listed(tables)}. Hide or delete all but one.")
    rows = next(iter(tables.values()), [])
    margin = min((next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in rows), default=0)
    return [(line, cells[margin:]) for line, cells in rows]


def _sheets(content: Content) -> dict[str, list[Record]]:
    import openpyxl  # Slow to import, and most files are not workbooks.

    data = content.read()
    _check_archive(data, content.max_bytes)
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we never read.
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: rows for sheet in visible if (rows := list(_rows(sheet)))}


def _check_archive(data: bytes, max_bytes: int | None) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never yields more than a member's stated size, so a false one cannot get past this.
        inflated = sum(member.file_size for member in archive.infolist())
        is_workbook = any(name.startswith("xl/") for name in archive.namelist())
    if not is_workbook:
        raise ReadError("The file is a ZIP archive or a document, not a workbook. Unpack it, or save it as XLSX.")
    if inflated > max(_SMALL, _MAX_RATIO * len(data)) or (max_bytes and inflated > 2 * max_bytes):
        raise ReadError(f"The workbook inflates to {inflated / 2**20:,.0f} MB. Save the sheet as CSV.")


def _rows(sheet: Any) -> Iterator[Record]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers state a wrong size, and rows beyond it would be lost.
    spanned = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        spanned += len(values) + 1
        if spanned > _MAX_CELLS:
            raise ReadError(f"The sheet spans more than {_MAX_CELLS:,} cells. Save it as CSV.", number)
        cells = ["" if value is None else storable(unescape(_text(value)), number) for value in values]
        if any(map(str.strip, cells)):
            yield number, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return str(value)
