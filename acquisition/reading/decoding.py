"""From a path, bytes or an upload to lines of clean text, as often as needed and within a size limit."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from .errors import ReadError

File = str | os.PathLike[str] | bytes | IO[bytes]

MAX_BYTES = 50 * 1024 * 1024

_CHUNK = 1 << 20
_MAX_LINES = 3_000_000  # Empty lines are not rows, yet each takes time.
_SAVE_AS_UTF8 = "Save the file as UTF-8 (in Excel, “CSV UTF-8”)."
_BOMS = {  # UTF-32 comes first: its little-endian mark begins with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc) or has a password",
    b"{\\rtf": "rich text (RTF)",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"PAR1": "a Parquet file",
    b"<?xml": "XML",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
}
_FENCE = re.compile(r"```\w*\s*")  # Around text copied from Markdown.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}|\xf0[\x90-\xbf][\x80-\xbf]{2}")
# Almost any bytes decode as Windows-1252, so look for what Western text never holds: unassigned bytes,
# whole words of high bytes (Cyrillic, Greek, CJK), and Mac Roman's or Windows-1250's letters inside words.
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{5}|(?<=[A-Za-z])[\x87\x88\x8a\x8e\x9f\xb3\xb9\xbf\xd5][a-z]"
)


def storable(text: str, line: int) -> str:
    """`text`, unless it holds one of the two things that PostgreSQL and UTF-8 cannot store."""
    if found := _UNSTORABLE.search(text):
        what = "a NUL character" if found[0] == "\x00" else "half of a character (a lone surrogate)"
        raise ReadError(f"There is {what} in the text. Remove it.", line)
    return text


class Content:
    """A file's bytes. A path is read again for each pass; anything that may not rewind is held in memory."""

    def __init__(self, file: File, name: str, max_bytes: int | None) -> None:
        self.max_bytes = max_bytes
        self._source: Path | bytes
        try:
            if isinstance(file, str | os.PathLike):
                name = name or os.fspath(file)
                self._source = self._from_path(Path(file))
            elif isinstance(file, bytes | bytearray | memoryview):
                self._check_size(len(file))
                self._source = bytes(file)
            else:
                name = name or str(getattr(file, "name", ""))
                self._source = self._from_stream(file)
            with self._open_raw() as stream:
                self._gzipped = stream.read(2) == b"\x1f\x8b"
        except OSError as error:
            raise ReadError(f"Cannot open {name or 'the file'}: {error.strerror}. Check the path.") from error
        self.suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
        self._head = next(self._chunks(4096), b"")
        self.is_zip = self._head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def read(self) -> bytes:
        return b"".join(self._chunks())

    def lines(self) -> Iterator[str]:
        """Each line without its ending, which may be LF, CRLF or CR."""
        encoding = self._encoding
        with io.TextIOWrapper(self._open(), encoding, errors="replace") as stream:
            for number, line in enumerate(stream, 1):
                if "\x00" in line:
                    raise ReadError(f"There is a NUL character, which is not text. {_SAVE_AS_UTF8}", number)
                # Joined files have a byte-order mark at each seam, and DOS tools end with Ctrl-Z.
                line = line.rstrip("\n\x1a").lstrip("\ufeff")
                yield "" if line.startswith("```") and _FENCE.fullmatch(line) else line

    def _from_path(self, path: Path) -> Path | bytes:
        if path.is_file():
            self._check_size(path.stat().st_size)
            return path
        with path.open("rb") as pipe:
            return self._from_stream(pipe)

    def _from_stream(self, stream: IO[bytes]) -> bytes:
        if stream.seekable():
            stream.seek(0)
        held = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            held.write(chunk)
            self._check_size(held.tell())
        return held.getvalue()

    def _check_size(self, size: int) -> None:
        if self.max_bytes is not None and size > self.max_bytes:
            raise ReadError(f"The file holds more than {self.max_bytes / 2**20:g} MB. Split it into parts.")

    def _open_raw(self) -> IO[bytes]:
        return io.BytesIO(self._source) if isinstance(self._source, bytes) else self._source.open("rb")

    def _open(self) -> Any:
        if not self._gzipped:
            return self._open_raw()
        return gzip.open(io.BytesIO(self._source) if isinstance(self._source, bytes) else self._source)

    def _chunks(self, size: int = _CHUNK) -> Iterator[bytes]:
        total = 0
        try:
            with self._open() as stream:
                while chunk := stream.read(size):
                    total += len(chunk)
                    self._check_size(total)
                    yield chunk
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError("The gzip file is damaged or cut short. Compress or fetch it again.") from error

    @cached_property
    def _encoding(self) -> str:
        """Decided on the whole file, so that a late accent cannot spoil a half-finished pass."""
        for magic, what in _OTHER_FORMATS.items():
            if self._head.startswith(magic):
                raise ReadError(f"The file is {what}. Save it as TXT, CSV or XLSX.")
        ends = (max(chunk.count(b"\n"), chunk.count(b"\r")) for chunk in self._chunks())
        if self.max_bytes is not None and sum(ends) > _MAX_LINES:
            raise ReadError(f"The file has more than {_MAX_LINES:,} lines. Split it into parts.")
        marked = next((name for bom, name in _BOMS.items() if self._head.startswith(bom)), None)
        declared = marked or _unmarked_utf16(self._head)
        line = self._undecodable_line(declared or "utf-8")
        if line is None:
            return declared or "utf-8"
        if declared:
            raise ReadError(f"The text is not valid {declared.upper()}. {_SAVE_AS_UTF8}", line)
        for chunk in self._chunks():
            if _UTF8_LETTER.search(chunk) or _NOT_WESTERN.search(chunk):
                raise ReadError(f"The text is not all UTF-8, UTF-16 or Windows-1252. {_SAVE_AS_UTF8}", line)
        return "cp1252"

    def _undecodable_line(self, encoding: str) -> int | None:
        decoder = codecs.getincrementaldecoder(encoding)()
        try:
            for chunk in self._chunks():
                decoder.decode(chunk)
            decoder.decode(b"", final=True)
        except UnicodeError:
            number = 0
            with io.TextIOWrapper(self._open(), encoding, errors="retold.mark") as stream:
                for number, line in enumerate(stream, 1):
                    if "\udcff" in line:
                        return number
            return number
        return None


codecs.register_error("retold.mark", lambda error: ("\udcff", error.end))


def _unmarked_utf16(head: bytes) -> str | None:
    """Spaces, digits and line ends put UTF-16's zero bytes all on one side of its byte pairs."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(3, len(head) // 20) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
