"""Plain SQL for model rows, for the paths on which compiling ORM queries costs more than running them.

Every answer passes through the pool's lock, so the time spent here caps the size of the crowd. Unlike the ORM,
this takes no expressions such as `F()`, sends no signals, and may raise a write's error at a later statement. A lint
rule lists the modules that may use it.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import DateTimeField, DecimalField, Field, JSONField, Model
from django.db.models.base import ModelState
from django.db.models.expressions import Combinable
from psycopg2.extras import execute_batch

from hits.db import statements
from hits.db.batches import batches

M = TypeVar("M", bound=Model)
T = TypeVar("T")
FEW = 100  # more writes than this go in batches of their own


@cache
def _fields(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _converters(model: type[Model]) -> list[tuple[str, Callable[..., Any], Any]]:
    """What turns the database's values into Python's."""
    db = connections[DEFAULT_DB_ALIAS]
    converters = []
    for name, field in _fields(model).items():
        column = field.get_col(model._meta.db_table)
        converters += [(name, f, column) for f in db.ops.get_db_converters(column) + column.get_db_converters(db)]
    return converters


@cache
def _selecting(model: type[Model]) -> str:
    return f"SELECT {_columns(_fields(model).values())} FROM {model._meta.db_table} WHERE "


def _columns(fields: Iterable[Field]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _instance(model: type[M], found: Iterable[Any], db: Any) -> M:
    """Takes one value for each field. It is made as unpickling would: `Model.__init__` is slower than the query."""
    values = dict(zip(_fields(model), found, strict=False))
    row = model.__new__(model)
    for name, convert, column in _converters(model):
        values[name] = convert(values[name], column, db)
    row.__dict__ = values
    row._state = ModelState()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def select(model: type[M], where: str, *params: Any) -> list[M]:
    db = connections[DEFAULT_DB_ALIAS]
    with db.cursor() as cursor:
        cursor.execute(_selecting(model) + where, params)
        return [_instance(model, found, db) for found in cursor.fetchall()]


def among(model: type[M], column: str, values: Sequence[int]) -> list[M]:
    return select(model, f"{column} IN ({', '.join(['%s'] * len(values))})", *values) if values else []


def first(model: type[M], where: str, *params: Any) -> M | None:
    """`where` is a fixed text, as it is prepared."""
    db = connections[DEFAULT_DB_ALIAS]
    found = statements.fetch(db, _selecting(model) + where, params)
    return _instance(model, found[0], db) if found else None


class Join:
    """Reads several models at once. `rest` follows FROM, and names the tables as `models` does."""

    def __init__(self, rest: str, plain: str = "", **models: type[Model]) -> None:
        self.models, self.plain = list(models.values()), plain.split(", ") if plain else []
        columns = [f'{alias}."{field.column}"' for alias, model in models.items() for field in _fields(model).values()]
        self.sql = f"SELECT {', '.join(self.plain + columns)} FROM {rest}"

    def all(self, *params: Any) -> list[list[Any]]:
        """For each row: the `plain` columns, then an instance of each model, or None where an outer join has none."""
        db = connections[DEFAULT_DB_ALIAS]
        found = []
        for values in statements.fetch(db, self.sql, params):
            start = len(self.plain)
            row = list(values[:start])
            for model in self.models:
                row.append(None if values[start] is None else _instance(model, values[start:], db))
                start += len(_fields(model))
            found.append(row)
        return found

    def first(self, *params: Any) -> list[Any]:
        return next(iter(self.all(*params)), [None] * (len(self.plain) + len(self.models)))


def get(model: type[M], pk: int) -> M:
    row = first(model, "id = %s", pk)
    if row is None:
        raise model.DoesNotExist(f"{model.__name__} {pk} does not exist")  # type: ignore[attr-defined]
    return row


def _stored(field: Field, value: Any, db: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, Combinable):
        raise TypeError(f"{field.name} holds an expression. Save it with the ORM.")
    if isinstance(field, JSONField):
        return json.dumps(value)
    return field.get_db_prep_save(value, db) if isinstance(field, (DateTimeField, DecimalField)) else value


def _values(row: Model, fields: Sequence[Field], db: Any) -> list[Any]:
    """`pre_save` fills in `auto_now` and `auto_now_add`."""
    return [_stored(field, field.pre_save(row, row._state.adding), db) for field in fields]


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field]]:
    by_name = {field.name: field for field in _fields(model).values()}
    fields = [by_name[name] for name in names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    table = by_name["id"].model._meta.db_table  # for a subclass of Pool, the pool's own table
    return f"UPDATE {table} SET {assignments} WHERE id = %s", [*fields, by_name["id"]]


def update(row: Model, *names: str) -> None:
    update_all([row], *names)


def update_all(changed: Sequence[Model], *names: str) -> None:
    if changed:
        db = connections[DEFAULT_DB_ALIAS]
        sql, fields = _updating(type(changed[0]), names)
        _write(db, sql, [_values(row, fields, db) for row in changed])


def _write(db: Any, sql: str, values: list[list[Any]]) -> None:
    if len(values) <= FEW:
        for row in values:
            statements.write(db, sql, row)
        return
    with db.cursor() as cursor:
        if db.vendor == "postgresql":
            execute_batch(cursor, sql, values)
        else:
            cursor.executemany(sql, values)


@cache
def _inserting(model: type[Model]) -> tuple[str, list[Field]]:
    fields = [field for field in _fields(model).values() if not field.primary_key]
    return f"INSERT INTO {model._meta.db_table} ({_columns(fields)}) VALUES ({', '.join(['%s'] * len(fields))})", fields


def insert(row: M) -> M:
    db = connections[DEFAULT_DB_ALIAS]
    sql, fields = _inserting(type(row))
    row.pk = statements.fetch(db, f"{sql} RETURNING id", _values(row, fields, db))[0][0]
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_all(new: Iterable[Model]) -> None:
    """Insert rows of one model. They do not learn their ids."""
    db = connections[DEFAULT_DB_ALIAS]
    for batch in batches(new):
        sql, fields = _inserting(type(batch[0]))
        _write(db, sql, [_values(row, fields, db) for row in batch])


def insert_like(template: Model, names: Sequence[str], varying: Iterable[Sequence[Any]]) -> None:
    """Insert a great many rows that differ from the template only in the named fields, keeping their order."""
    db = connections[DEFAULT_DB_ALIAS]
    given = [_fields(type(template))[name] for name in names]
    same = [field for field in _inserting(type(template))[1] if field not in given]
    head = f"INSERT INTO {template._meta.db_table} ({_columns(same + given)}) SELECT {'%s, ' * len(same)}"
    constants = _values(template, same, db)
    with db.cursor() as cursor:
        for batch in batches(varying):
            columns = [[_stored(field, row[n], db) for row in batch] for n, field in enumerate(given)]
            if db.vendor == "postgresql":
                # One JSON text a column is far cheaper to quote and to parse than a literal a value.
                casts = ", ".join(f"c{n}::{field.cast_db_type(db)}" for n, field in enumerate(given))
                arrays = ", ".join(["json_array_elements_text(%s)"] * len(given))
                sql = f"{head}{casts} FROM ROWS FROM ({arrays}) AS t({', '.join(f'c{n}' for n in range(len(given)))})"
                cursor.execute(sql, constants + [json.dumps(column, default=str) for column in columns])
            else:
                rows = [constants + list(row) for row in zip(*columns, strict=True)]
                cursor.executemany(head + ", ".join(["%s"] * len(given)), rows)


def refresh_statistics(*models: type[Model]) -> None:
    """After a bulk insert, so that PostgreSQL does not plan its queries for empty tables."""
    db = connections[DEFAULT_DB_ALIAS]

    def analyse() -> None:
        with db.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in models)}")

    if db.vendor == "postgresql":
        transaction.on_commit(analyse, robust=True)
