"""The rows of an XLSX file."""

import datetime
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from acquisition.reading import limits
from acquisition.reading.decoding import Content, dedented, storable
from acquisition.reading.errors import ReadError
from acquisition.reading.headers import Record, known_header

_MAX_RATIO = 100
_SMALL = 10 * 1024 * 1024
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,9}):[A-Z]{1,3}(\d{1,9})"')
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>]*?(/?)>')


def records(content: Content, wanted: str | int | None) -> tuple[str, list[Record]]:
    """The title and the rows of the wanted sheet, or of the one visible sheet that holds a table."""
    try:
        sheets = _sheets(content, wanted)
    except ReadError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise.
        raise ReadError("The file is a damaged workbook, or not one. Save it again as XLSX or CSV.") from error
    tables = {title: rows for title, rows in sheets.items() if known_header(rows[:200]) is not None} or sheets
    if len(tables) > 1:
        raise ReadError("Several sheets hold data.", None, "sheet", sheets)
    title, rows = next(iter(tables.items()), ("", []))
    margin = next((at for at in range(2**14) if any(cells[at].strip() for _, cells in rows)), 0)
    return title, [(line, cells[margin:]) for line, cells in rows] if margin else rows


def _sheets(content: Content, wanted: str | int | None) -> dict[str, list[Record]]:
    import openpyxl  # Slow to import, and most files are not workbooks.

    data = content.read()
    _check_archive(data, content.max_bytes)
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we never read.
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if wanted:
            by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
            sheets = [book[wanted] if wanted in book else by_number.get(str(wanted))]
        if None in sheets:
            raise ReadError("There is no such sheet.", None, "sheet", book.sheetnames)
        with limits.open_zip(data) as archive:  # In read-only mode, openpyxl does not tell which cells are merged.
            found = {sheet.title: list(_rows(sheet, archive.read(sheet._worksheet_path))) for sheet in sheets}  # noqa: SLF001
        return {title: rows for title, rows in found.items() if rows}


def _check_archive(data: bytes, max_bytes: int | None) -> None:
    with limits.open_zip(data) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise ReadError("The file is a ZIP archive or a document, not a workbook. Unpack it, or save it as XLSX.")
        # zipfile never yields more than a member's stated size, so a false one cannot get past this.
        inflated, most = sum(member.file_size for member in archive.infolist()), max(_SMALL, _MAX_RATIO * len(data))
        if inflated > (most := min(most, 2 * (max_bytes or most))):
            raise ReadError(
                f"The workbook inflates to {inflated / 2**20:,.0f} MB, and the limit for a file of its size is "
                f"{most / 2**20:,.0f} MB. Save the sheet as CSV."
            )
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/") and max_bytes):
            _check_sheet(archive.read(name))


def _check_sheet(xml: bytes) -> None:
    """From the markup alone, as openpyxl would take a minute to reach a limit."""
    from openpyxl.utils import column_index_from_string

    limits.check(xml.count(b"<c ") + xml.count(b"<c>") + xml.count(b"<c/"), limits.CELLS, "cells in a sheet")
    limits.check(xml.count(b"</row>") - 1, limits.ROWS, "rows")
    spanned = widest = 0
    is_narrow = xml.count(b"</row>") * 26 < limits.CELLS and not re.search(rb' r="[A-Z]{2}', xml)
    for row in [xml] if is_narrow else xml.split(b"</row>"):
        if last := _CELL.match(row, max(0, row.rfind(b'<c r="'))):
            width = column_index_from_string(last[1].decode())
            widest = max(widest, 0 if last[3] else width)
            _check_span(spanned := spanned + width, int(last[2]))
    limits.check(widest, limits.COLUMNS, "columns")


def _check_span(cells: int, line: int) -> None:
    """Gaps count too: one far-off cell takes a few bytes but spans a whole sheet."""
    if cells > limits.CELLS or line > 2**20:
        raise ReadError(f"The sheet spans more than {limits.CELLS:,} cells or {2**20:,} rows. Save it as CSV.", line)


def _rows(sheet: Any, xml: bytes) -> Iterator[Record]:
    """A cell that is merged down several rows belongs to each of them."""
    from openpyxl.utils import column_index_from_string
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers state a wrong size, and rows beyond it would be lost.
    starting, spanned, merged = defaultdict(list), 0, list[tuple[int, int, str]]()
    for column, top, bottom in _MERGED.findall(xml):
        starting[int(top)].append((column_index_from_string(column.decode()) - 1, int(bottom)))
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        is_filled = any(map(str.strip, cells))
        for at, _, value in (merged := merged and [each for each in merged if each[1] >= number]):
            cells += [""] * (at + 1 - len(cells))
            cells[at] = cells[at] or value
        merged += [(at, bottom, cells[at]) for at, bottom in starting.get(number, ()) if at < len(cells)]
        _check_span(spanned := spanned + len(cells) + len(merged), number)
        if is_filled:
            yield number, [storable(unescape(cell), number) if "_x" in cell else cell for cell in cells]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else dedented(str(value))
