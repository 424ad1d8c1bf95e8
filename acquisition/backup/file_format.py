"""The file: gzipped JSON lines, whose checksum covers all of it.

    {"format": "retold-backup", "version": 1, "migrations": [[app, name], ...], ...}
    {"table": "hits_pool", "columns": ["id", ...]}
    [1, ...]                                              a row; further rows and tables follow
    {"rows": 1234}

Tables are as the recorded migrations define them, and not as today's models do. That is how a later release
restores an earlier one's backup.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any
from uuid import UUID

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils.crypto import salted_hmac
from django.utils.duration import duration_iso_string

FORMAT, VERSION = "retold-backup", 1
# A session's key signs its holder in, so it must not lie about in a file.
# A restored copy must not spend on Prolific until someone confirms the autopilot again.
LEFT_OUT = {"django_session", "acquisition_signinattempt", "hits_autopilot"}

Migration = tuple[str, str]


def read_header(file: IO[bytes]) -> dict[str, Any] | None:
    """None if the file does not begin as a backup does."""
    try:
        with gzip.open(file) as content:
            header = json.loads(content.readline(2**20))
    except (OSError, EOFError, zlib.error, ValueError):
        return None
    return header if isinstance(header, dict) and header.get("format") == FORMAT else None


def tables(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """Every model that these migrations make, by the name of its table."""
    apps = loader.graph.make_state(sorted(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in models
        if model._meta.managed and not model._meta.proxy and model._meta.db_table not in LEFT_OUT
    }


def fields(model: type[Model]) -> dict[str, Any]:
    """The fields of the model's own table, by column."""
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def encode(value: object) -> str:
    """What JSON has no type for, in the form that its field's `to_python` reads back exactly."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")


def key_fingerprint() -> str:
    """Tells whether two installations have the same secret key, and nothing about the key."""
    return salted_hmac("retold.backup", "fingerprint", algorithm="sha256").hexdigest()[:8]
