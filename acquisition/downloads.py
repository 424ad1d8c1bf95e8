"""Rows as JSONL or CSV, and responses that stream them."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.http import StreamingHttpResponse

from hits.db.batches import batches
from hits.texts import formulas

Row = dict[str, Any]
LINES_A_PIECE = 500
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
}
json_text = json.JSONEncoder(ensure_ascii=False).encode


class Outbox(io.RawIOBase):
    """A file for a library to write to, whose bytes are sent as they come."""

    def __init__(self) -> None:
        self._held = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def take(self) -> bytes:
        taken, self._held = bytes(self._held), bytearray()
        return taken


def joined(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Lines, in pieces large enough to send."""
    return map(b"".join, batches(lines, LINES_A_PIECE))


def json_line(row: Row) -> bytes:
    """Exact. Unicode's own line breaks are escaped, as some readers split lines on them."""
    return json_bytes(json_text(row) + "\n")


def json_bytes(text: str) -> bytes:
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").encode()


def as_jsonl(rows: Iterable[Row]) -> Iterator[bytes]:
    return joined(map(json_line, rows))


def as_csv(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    """For spreadsheets: a BOM for Excel, and an apostrophe before any text that would run as a formula."""
    yield "\ufeff".encode() + _csv_lines([columns])
    for chunk in batches(rows, LINES_A_PIECE):
        yield _csv_lines([row.get(column) for column in columns] for row in chunk)


def _csv_lines(lines: Iterable[Sequence[Any]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in line] for line in lines)
    return out.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return json_text(value)
    return formulas.guarded(value) if isinstance(value, str) else value


def csv_text(text: str) -> str:
    """One cell as `as_csv` writes it, for a large file that encodes its repeated cells once."""
    text = formulas.guarded(text)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text or "\n" in text or "\r" in text else text


def download(content: Iterable[bytes], filename: str, media_type: str = "") -> StreamingHttpResponse:
    """`filename` must be safe in a header, as one made from a slug is."""
    return StreamingHttpResponse(
        content,
        content_type=media_type or MEDIA_TYPES[filename.rsplit(".", 1)[1]],
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )
