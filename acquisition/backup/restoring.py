"""Reading a backup into an empty installation, all or nothing."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg2.extras import execute_values

from acquisition.backup import file_format, hold
from hits.errors import Refused

BATCH_BYTES = 500_000
# Migrating fills these, so they do not make an installation non-empty. The backup's rows replace theirs.
GENERATED = ("auth_permission", "django_content_type")


@dataclass(frozen=True)
class Restored:
    rows: int
    made_at: datetime
    same_key: bool


def restore(file: IO[bytes]) -> Restored:
    """Bring the schema to where the backup's was, load the rows, and migrate on. The file is read twice."""
    header = _checked_header(file)
    loader = MigrationLoader(connection)
    recorded = {(app, name) for app, name in header["migrations"]}
    if unknown := (recorded | set(loader.applied_migrations)) - set(loader.disk_migrations):
        raise Refused(f"The migration {'.'.join(min(unknown))} is from a later release of Retold. Upgrade first.")
    _check_empty(file_format.tables(loader, loader.applied_migrations))
    _migrate_to(recorded)
    tables = file_format.tables(loader, recorded)
    file.seek(0)
    try:
        made_at = datetime.fromisoformat(header["made_at"])
        # One transaction, so that no study is ever there and free to pay. SQLite migrates inside one only if its
        # checks were turned off beforehand.
        with connection.constraint_checks_disabled(), transaction.atomic(), gzip.open(file) as lines:
            cursor = connection.cursor()
            _check_empty(tables)  # again, as a site may be running on it
            for table in GENERATED:
                cursor.execute(f"DELETE FROM {table}")
            next(lines)
            rows = _load(lines, tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
            connection.check_constraints()
            if connection.vendor == "postgresql":  # it alters no table that has checks pending
                cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            hold.hold(made_at)
    except (ValueError, TypeError, KeyError, ValidationError, DataError, IntegrityError) as error:
        raise Refused(f"The backup's content does not fit the database, so nothing was restored: {error}") from None
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # or it would plan the first queries for empty tables
    return Restored(rows, made_at, header["key_fingerprint"] == file_format.key_fingerprint())


def _checked_header(file: IO[bytes]) -> dict[str, Any]:
    header = file_format.read_header(file)
    if header is None:
        raise Refused("This is not a Retold backup, or its beginning is damaged. Nothing was restored.")
    file.seek(0)
    try:
        with gzip.open(file) as content:
            while content.read(2**20):
                pass
    except (OSError, EOFError, zlib.error) as error:
        raise Refused(f"The backup is damaged or cut short ({error}). Nothing was restored.") from None
    if header.get("version") != file_format.VERSION:
        raise Refused(f"The backup has format {header.get('version')}, from a later release of Retold. Upgrade first.")
    return header


def _check_empty(tables: dict[str, type[models.Model]]) -> None:
    for table, model in tables.items():
        if table not in GENERATED and model._base_manager.exists():
            raise Refused(
                f"This installation is not empty: it has rows in {table}. "
                "Point RETOLD_DATA_DIR at a new folder, or DATABASE_URL at a new database."
            )


def _migrate_to(wanted: set[file_format.Migration]) -> None:
    executor = MigrationExecutor(connection)
    order = [step for step, _ in executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)]
    applied = set(executor.loader.applied_migrations)
    undo = [(step, True) for step in reversed(order) if (step.app_label, step.name) in applied - wanted]
    do = [(step, False) for step in order if (step.app_label, step.name) in wanted - applied]
    for plan in filter(None, (undo, do)):
        MigrationExecutor(connection).migrate(None, plan=plan)


def _load(lines: Iterable[bytes], tables: dict[str, type[models.Model]]) -> int:
    waiting, rows = dict(tables), 0
    table: _Table | None = None
    for line in lines:
        item = json.loads(line)
        if table and isinstance(item, list):
            table.add(item, len(line))
            rows += 1
            continue
        if table:
            table.flush()
        if "table" in item:
            table = _Table(waiting.pop(item["table"]), item["columns"])
        elif item["rows"] == rows and not waiting:
            return rows
    raise ValueError("rows or tables are missing from it")


class _Table:
    """Inserts rows as they are. `bulk_create` would reset their times, and refuses inherited models."""

    def __init__(self, model: type[models.Model], columns: list[str]) -> None:
        fields, quote = file_format.fields(model), connection.ops.quote_name
        if sorted(columns) != sorted(fields):
            raise ValueError(f"{model._meta.db_table} has other columns")
        self._insert = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
        self._decoders = [_decoder(fields[column]) for column in columns]
        self._batch: list[list[Any]] = []
        self._size = 0

    def add(self, row: list[Any], size: int) -> None:
        self._batch.append([decode(value) for decode, value in zip(self._decoders, row, strict=True)])
        self._size += size
        if self._size > BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                execute_values(cursor.cursor, self._insert + "%s", self._batch, page_size=1000)
            else:
                cursor.executemany(f"{self._insert}({', '.join(['%s'] * len(self._decoders))})", self._batch)
        self._batch, self._size = [], 0


def _decoder(field: models.Field) -> Callable[[Any], Any]:
    database = transaction.get_connection()  # and not the proxy, which is looked up at each use
    if isinstance(field, models.JSONField):
        return lambda value: None if value is None and field.null else json.dumps(value)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), database)
