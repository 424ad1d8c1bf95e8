"""Sending the few statements that every answer repeats. On SQLite they simply run.

On PostgreSQL each is prepared once for a connection, since planning costs more than running it, unless
`RETOLD_PREPARED_STATEMENTS` is off. Under the pool's lock, writes also wait to travel with the next statement, since
every round trip there holds up the whole crowd.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections

from hits.db import writes

Statement = tuple[str, Sequence[Any]]
REPLAN_SECONDS = 5  # a plan that suited an empty table must not outlive it
# Left to choose, PostgreSQL would plan the search of the queues anew each time. LOCAL ends with the transaction.
_KEEP_PLANS = "SET LOCAL plan_cache_mode = force_generic_plan; "
# It frees the lock without waiting for a round trip or for the disk. Django then commits the transaction that follows,
# and as that writes to the log, its commit waits until the log is on disk, and with it all that came before.
_COMMIT_EARLY = (
    "SET LOCAL synchronous_commit = off; COMMIT AND CHAIN; SELECT pg_logical_emit_message(true, 'retold', '')"
)


@dataclass
class _Session:
    calls: dict[str, str] = field(default_factory=dict)  # for each prepared statement, the one that runs it
    replan_at: float = 0


_sessions: WeakKeyDictionary[Any, _Session] = WeakKeyDictionary()  # by the driver's connection
_waiting: dict[Any, list[Statement]] = {}  # by Django's connection, inside `pipelined`


def fetch(db: Any, sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    """The rows of a statement whose text is one of few, and has no percent sign but its placeholders."""
    writes.note(sql)
    with db.cursor() as cursor:
        statement = (_prepare(db, sql), params)
        _send(db, cursor, [*_take_waiting(db), statement])
        return cursor.fetchall()


def write(db: Any, sql: str, params: Sequence[Any]) -> None:
    """As `fetch`, for a statement with no result. An error in it may be raised by a later statement."""
    writes.note(sql)
    if db in _waiting:
        _waiting[db].append((_prepare(db, sql), params))
        return
    with db.cursor() as cursor:
        _send(db, cursor, [(_prepare(db, sql), params)])


@contextmanager
def pipelined() -> Iterator[None]:
    """The whole of a transaction. Order is kept: any other query, the ORM's too, sends the waiting writes first."""
    db = connections[DEFAULT_DB_ALIAS]
    if db.vendor != "postgresql":
        yield
        return

    def flush_first(execute: Callable[..., Any], *query: Any) -> Any:
        _flush(db)
        return execute(*query)

    _waiting[db] = []
    try:
        with db.execute_wrapper(flush_first):
            yield
            if _waiting[db] and not db.savepoint_ids:
                _waiting[db].append((_COMMIT_EARLY, ()))
            _flush(db)
    finally:
        del _waiting[db]


def _prepares(db: Any) -> bool:
    return db.vendor == "postgresql" and settings.HITS_PREPARED_STATEMENTS


def _prepare(db: Any, sql: str) -> str:
    if not _prepares(db):
        return sql
    session = _sessions.get(db.connection) or _sessions.setdefault(db.connection, _Session())
    if sql not in session.calls:
        name, count = f"retold_{len(session.calls)}", sql.count("%s")
        with db.cursor() as cursor:
            cursor.execute(f"PREPARE {name} AS " + sql % tuple(f"${n + 1}" for n in range(count)))
        session.calls[sql] = f"EXECUTE {name}({', '.join(['%s'] * count)})"
    if monotonic() < session.replan_at:
        return session.calls[sql]
    session.replan_at = monotonic() + REPLAN_SECONDS
    return f"DISCARD PLANS; {session.calls[sql]}"


def _take_waiting(db: Any) -> list[Statement]:
    waiting = _waiting.get(db, [])
    taken = waiting.copy()
    waiting.clear()
    return taken


def _flush(db: Any) -> None:
    if waiting := _take_waiting(db):
        with db.cursor() as cursor:
            _send(db, cursor, waiting)


def _send(db: Any, cursor: Any, statements: list[Statement]) -> None:
    sql = (_KEEP_PLANS if _prepares(db) else "") + "; ".join(sql for sql, _ in statements)
    cursor.execute(sql, [value for _, params in statements for value in params])
