"""Writing a backup while the site runs."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from acquisition.backup import file_format
from acquisition.db.consistent_read import snapshot
from hits.errors import Refused


def save(file: IO[bytes]) -> int:
    """Write every table as it was at one moment. Returns the number of rows."""
    encoder = json.JSONEncoder(default=file_format.encode, separators=(",", ":"))
    with snapshot(), io.TextIOWrapper(gzip.GzipFile("", "wb", 3, file), "ascii") as text:
        rows = 0
        for line in _lines():
            rows += isinstance(line, tuple)
            text.write(encoder.encode(line) + "\n")
        text.write(encoder.encode({"rows": rows}) + "\n")
    return rows


def _lines() -> Iterator[dict[str, Any] | tuple[Any, ...]]:
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    if not applied:
        raise Refused("There is no installation here to back up. Check RETOLD_DATA_DIR and DATABASE_URL.")
    if unknown := applied - set(loader.disk_migrations):
        raise Refused(f"The database has the migration {'.'.join(min(unknown))}. Back it up with a later release.")
    yield {
        "format": file_format.FORMAT,
        "version": file_format.VERSION,
        "made_at": timezone.now(),
        "migrations": sorted(applied),
        "key_fingerprint": file_format.key_fingerprint(),
    }
    for table, model in file_format.tables(loader, applied).items():
        fields = file_format.fields(model)
        yield {"table": table, "columns": list(fields)}
        holds_files = any(isinstance(field, models.BinaryField) for field in fields.values())
        rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields.values()))
        yield from rows.iterator(chunk_size=1 if holds_files else 1000)
