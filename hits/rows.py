"""Plain SQL for model rows, for the paths on which compiling ORM queries costs more than running them.

Every answer passes through the pool's lock, so the time spent here caps the size of the crowd.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Field, JSONField, Model
from psycopg2.extras import execute_batch, execute_values

M = TypeVar("M", bound=Model)
BATCH = 2000


@cache
def _fields(model: type[Model]) -> list[Field]:
    return list(model._meta.concrete_fields)


@cache
def columns(model: type[Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in _fields(model))


@cache
def _converters(model: type[Model]) -> list[tuple[int, Callable[..., Any], Any]]:
    db = connections[DEFAULT_DB_ALIAS]
    found = []
    for position, field in enumerate(_fields(model)):
        column = field.get_col(model._meta.db_table)
        found += [(position, f, column) for f in db.ops.get_db_converters(column) + column.get_db_converters(db)]
    return found


def query(model: type[M], sql: str, params: Sequence[Any]) -> list[M]:
    """Instances from a statement that selects `columns(model)`."""
    db = connections[DEFAULT_DB_ALIAS]
    with db.cursor() as cursor:
        cursor.execute(sql, params)
        found = [list(row) for row in cursor.fetchall()]
    for position, convert, column in _converters(model):
        for row in found:
            row[position] = convert(row[position], column, db)
    return [_instance(model, row) for row in found]


def _instance(model: type[M], values: list[Any]) -> M:
    instance = model(*values)
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
    return instance


def select(model: type[M], where: str, *params: Any) -> list[M]:
    return query(model, f"SELECT {columns(model)} FROM {model._meta.db_table} WHERE {where}", params)


def among(model: type[M], column: str, values: Sequence[int]) -> list[M]:
    return select(model, f"{column} IN ({', '.join(['%s'] * len(values))})", *values) if values else []


def first(model: type[M], where: str, *params: Any) -> M | None:
    return next(iter(select(model, where, *params)), None)


def get(model: type[M], pk: int, *, lock: bool = False) -> M:
    # NO KEY leaves other transactions free to insert rows that point at this one.
    locking = lock and connections[DEFAULT_DB_ALIAS].vendor == "postgresql"
    row = first(model, "id = %s FOR NO KEY UPDATE" if locking else "id = %s", pk)
    if row is None:
        raise model.DoesNotExist(f"{model.__name__} {pk} does not exist")  # type: ignore[attr-defined]
    return row


def _values(row: Model, fields: Sequence[Field], db: Any) -> list[Any]:
    values = []
    for field in fields:
        value = getattr(row, field.attname)
        plain = value is None or (type(value) in (int, str, bool, float) and not isinstance(field, JSONField))
        values.append(value if plain else field.get_db_prep_save(value, db))
    return values


@cache
def _update_plan(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field]]:
    by_name = {field.name: field for field in _fields(model)}
    fields = [by_name[name] for name in names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    table = by_name["id"].model._meta.db_table  # for a subclass of Pool, the pool's own table
    return f"UPDATE {table} SET {assignments} WHERE id = %s", [*fields, by_name["id"]]


def update(row: Model, *names: str) -> None:
    update_all([row], *names)


def update_all(changed: Sequence[Model], *names: str) -> None:
    if not changed:
        return
    db = connections[DEFAULT_DB_ALIAS]
    sql, fields = _update_plan(type(changed[0]), names)
    values = [_values(row, fields, db) for row in changed]
    with db.cursor() as cursor:
        if len(values) == 1:
            cursor.execute(sql, values[0])
        elif db.vendor == "postgresql":
            execute_batch(cursor, sql, values)
        else:
            cursor.executemany(sql, values)


@cache
def _insert_plan(model: type[Model]) -> tuple[str, str, list[Field]]:
    fields = [field for field in _fields(model) if not field.primary_key]
    names = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ", f"({', '.join(['%s'] * len(fields))})", fields


def insert(row: M) -> M:
    db = connections[DEFAULT_DB_ALIAS]
    head, slots, fields = _insert_plan(type(row))
    with db.cursor() as cursor:
        cursor.execute(f"{head}{slots} RETURNING id", _values(row, fields, db))
        row.pk = cursor.fetchone()[0]
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_all(new: Iterable[Model]) -> None:
    """Insert rows of one model in batches. They do not learn their ids."""
    db = connections[DEFAULT_DB_ALIAS]
    remaining = iter(new)
    while batch := list(islice(remaining, BATCH)):
        head, slots, fields = _insert_plan(type(batch[0]))
        values = [_values(row, fields, db) for row in batch]
        with db.cursor() as cursor:
            if db.vendor == "postgresql":
                with db.wrap_database_errors:
                    execute_values(cursor.cursor, head + "%s", values, page_size=BATCH)
            else:
                cursor.executemany(head + slots, values)


def refresh_statistics(*models: type[Model]) -> None:
    """After a bulk insert, so that PostgreSQL does not plan its queries for empty tables."""
    db = connections[DEFAULT_DB_ALIAS]

    def analyse() -> None:
        with db.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in models)}")

    if db.vendor == "postgresql":
        transaction.on_commit(analyse, robust=True)
