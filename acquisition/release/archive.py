"""A zip file that is sent as it is written, and whose bytes depend on its contents alone."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain

from acquisition.downloads import Outbox

_UNIX, _READABLE_FILE = 3, 0o100644 << 16


class Archive:
    """Each method gives the next bytes of the zip file."""

    def __init__(self) -> None:
        self.checksums: dict[str, str] = {}  # SHA-256, by path
        self._outbox = Outbox()
        self._zip = zipfile.ZipFile(self._outbox, "w")

    def add(self, path: str, content: Iterable[bytes]) -> Iterator[bytes]:
        """A file with no content is left out, as dataset loaders refuse one."""
        chunks, digest = iter(content), hashlib.sha256()
        if (first := next(chunks, None)) is None:
            return
        entry = zipfile.ZipInfo(path)  # dated 1980, the format's zero
        entry.compress_type, entry.create_system, entry.external_attr = zipfile.ZIP_DEFLATED, _UNIX, _READABLE_FILE
        with self._zip.open(entry, "w", force_zip64=True) as file:  # its size is not known yet
            for chunk in chain([first], chunks):
                digest.update(chunk)
                file.write(chunk)
                if ready := self._outbox.take():
                    yield ready
        self.checksums[path] = digest.hexdigest()

    def close(self) -> bytes:
        self._zip.close()
        return self._outbox.take()
