"""How much a file may hold. Each check is cheap, and runs before the work that it guards."""

import io
import zipfile

from acquisition.reading.errors import ReadError

ROWS = 1_000_000  # Tiny rows take far more memory than their bytes.
LINES = 3_000_000  # Empty lines are not rows, yet each takes time.
LINE = 2_000_000
COLUMNS = 1000
CELLS = 5_000_000
JSON_VALUES = 4_000_000
ZIP_ENTRIES = 30_000


def check(count: int, most: int, what: str, line: int | None = None) -> None:
    if count > most:
        raise ReadError(f"The file has more than {most:,} {what}. Split it, or keep only what you need.", line)


def check_json(text: str) -> None:
    """Counted without parsing, since 50 MB of `[],` would become gigabytes of lists."""
    values = text.count(",") + 2 * (text.count("[") + (objects := text.count("{")))
    check(values, JSON_VALUES, "JSON values, counting a list or an object as two")
    check(objects, ROWS, "JSON objects")


def open_zip(data: bytes) -> zipfile.ZipFile:
    check(data.count(b"PK\x01\x02"), ZIP_ENTRIES, "zip entries")  # Merely opening a zip lists them all.
    return zipfile.ZipFile(io.BytesIO(data))
