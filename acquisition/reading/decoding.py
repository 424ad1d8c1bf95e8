"""From a path, bytes or an upload to lines of clean text, as often as needed and within a size limit."""

import codecs
import gzip
import io
import os
import re
import textwrap
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import IO, Any

import chardet

from acquisition.reading import limits
from acquisition.reading.errors import ReadError

File = str | os.PathLike[str] | bytes | IO[bytes]

MAX_BYTES = 50 * 1024 * 1024

_CHUNK = 1 << 16
# Plain ASCII can look like the first two. Windows' code pages hold the others' letters, and are far commoner.
_NEVER_MEANT = ("hz", "utf-7", "iso8859-1", "iso8859-9", "iso8859-15")
_USUAL = ("utf-8", "utf-16-le", "cp1250", "cp1251", "cp1252", "cp1254", "mac-roman", "shift_jis", "gb18030")
_OTHER_FORMATS = {
    (b"%PDF-",): "a PDF",
    (b"\xd0\xcf\x11\xe0",): "an old Office file (.xls, .doc) or has a password",
    (b"{\\rtf",): "rich text (RTF)",
    (b"\x89PNG", b"\xff\xd8\xff"): "an image",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"): "XML or a web page",
}

codecs.register_error("retold.mark", lambda error: ("\x00", error.end))  # so that the line can be named


def storable(text: str, line: int) -> str:
    """`text`, unless it holds one of the two things that PostgreSQL and UTF-8 cannot store."""
    if 0 in text.encode("utf-8", "retold.mark"):
        what = "a NUL character" if "\x00" in text else "half of a character (a lone surrogate)"
        raise ReadError(f"There is {what} in the text. Remove it.", line)
    return text


class Content:
    """A file's bytes. A path is read again for each pass; anything that may not rewind is held in memory."""

    def __init__(self, file: File, name: str, max_bytes: int | None, encoding: str | None = None) -> None:
        self.max_bytes, self._given, self._gzipped = max_bytes, encoding, False
        name = name or (os.fspath(file) if isinstance(file, str | os.PathLike) else str(getattr(file, "name", "")))
        try:
            self._source = self._held(Path(file) if isinstance(file, str | os.PathLike) else file)
            self._gzipped = next(self._chunks(), b"").startswith(b"\x1f\x8b")
        except OSError as error:
            raise ReadError(f"Cannot open {name or 'the file'}: {error.strerror}. Check the path.") from error
        self.suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
        self._head = next(self._chunks(), b"")
        self.is_zip = self._head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        self.is_parquet = self._head.startswith(b"PAR1\x15")

    def read(self) -> bytes:
        return b"".join(self._chunks())

    def lines(self) -> Iterator[str]:
        """Each line without its ending. A lone CR is one only in a file whose lines mostly end so."""
        blocks = self._blocks() if self.survey[0] else ()
        return chain.from_iterable(block.split("\n") for block in blocks)

    @cached_property
    def encoding(self) -> str:
        """As given, or as chardet finds. Its sample starts where ASCII ends, so that a late accent counts."""
        chunks = list(islice(dropwhile(bytes.isascii, self._chunks()), 3))
        sample = b"".join(chunks) or self._head
        found = self._given or chardet.detect(sample, compat_names=False, exclude_encodings=_NEVER_MEANT)["encoding"]
        if not found:
            before, nul, _ = self.read().partition(b"\0")
            cause = "There is a NUL character." if nul else "There are many control characters."
            line = before.count(b"\n") + 1 if nul else None
            raise ReadError(f"{cause} If the file is text, clean it or name its encoding.", line, "encoding", _USUAL)
        return found

    @cached_property
    def survey(self) -> tuple[int, int]:
        """The number of lines, and of the first that is too long for a row. Bad bytes are refused before any row."""
        for magic, what in _OTHER_FORMATS.items():
            if self._head.startswith(magic):
                raise ReadError(f"The file is {what}. Save it as TXT, CSV or XLSX.")
        sum(map(len, self._chunks()))  # Refuses a gzip that is damaged or too large.
        count = too_long = 0
        for block in self._blocks():
            if (bad := (data := block.encode(errors="retold.mark")).find(0)) >= 0:
                line = count + data.count(b"\n", 0, bad) + 1
                cause = f"There is a NUL character, or bytes that are not {self.encoding.upper()}."
                raise ReadError(f"{cause} Save the file as UTF-8, or set encoding.", line, "encoding")
            count += block.count("\n") + 1
            # A block is shorter than the limit, apart from its last line, so only that one needs measuring.
            if len(block) - block.rfind("\n") - 1 > limits.LINE:
                too_long = too_long or count
            if self.max_bytes is not None:
                limits.check(count, limits.LINES, "lines")
        return count, too_long

    def check_lines(self) -> None:
        if line := self.survey[1]:
            raise ReadError(f"The line has more than {limits.LINE:,} characters. Give each row a line.", line)

    def _blocks(self) -> Iterator[str]:
        """Many whole lines at a time."""
        encoding = self.encoding
        try:
            with self._open() as raw, io.TextIOWrapper(raw, encoding, "retold.mark", newline="") as stream:
                start = re.sub('"[^"]*"', "_", stream.read(_CHUNK))  # A Mac's CR file has LF inside cells.
            newline = None if len(re.findall("\r[^\r\n]", start)) > start.count("\n") else "\n"
            with self._open() as raw, io.TextIOWrapper(raw, encoding, "retold.mark", newline) as stream:
                while block := stream.read(_CHUNK):
                    block = (block + stream.readline()).replace("\r\n", "\n").removesuffix("\n")
                    # Joined files have a mark at each seam, DOS ends with ^Z, and Python on Windows may double the CR.
                    if "\ufeff" in block or "\x1a" in block or "\r" in block:
                        block = "\n".join(line.rstrip("\x1a\r").lstrip("\ufeff") for line in block.split("\n"))
                    yield block
        except (LookupError, ValueError) as error:
            raise ReadError(f"The file cannot be read as {encoding!r}.", None, "encoding", _USUAL) from error

    def _held(self, file: Path | bytes | IO[bytes]) -> Path | bytes:
        if isinstance(file, bytes | bytearray | memoryview):
            self._check_size(len(file))
            return bytes(file)
        if isinstance(file, Path) and file.is_file():
            self._check_size(file.stat().st_size)
            return file
        if isinstance(file, Path):
            with file.open("rb") as pipe:
                return self._held(pipe)
        if file.seekable():
            file.seek(0)
        held = io.BytesIO()
        while chunk := file.read(_CHUNK):
            held.write(chunk)
            self._check_size(held.tell())
        return held.getvalue()

    def _check_size(self, size: int) -> None:
        if self.max_bytes is not None and size > self.max_bytes:
            raise ReadError(f"The file holds more than {self.max_bytes / 2**20:g} MB. Split it into parts.")

    def _open(self) -> Any:
        if isinstance(self._source, Path):
            return gzip.open(self._source) if self._gzipped else self._source.open("rb")
        return gzip.open(io.BytesIO(self._source)) if self._gzipped else io.BytesIO(self._source)

    def _chunks(self) -> Iterator[bytes]:
        try:
            with self._open() as stream:
                while chunk := stream.read(_CHUNK):
                    self._check_size(stream.tell())
                    yield chunk
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError("The gzip file is damaged or cut short. Compress or fetch it again.") from error


def dedented(cell: str) -> str:
    """Cells are stripped, which would take the indent of their first line alone."""
    return textwrap.dedent(cell) if cell[:1].isspace() and "\n" in cell else cell
