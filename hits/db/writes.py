"""Noticing whether a transaction wrote anything, so that `Pool.revision` rises only when something has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

_seen: ContextVar[bool] = ContextVar("seen", default=False)


@contextmanager
def watching() -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether the block has written so far."""
    before = _seen.set(False)
    try:
        with connections[DEFAULT_DB_ALIAS].execute_wrapper(_run):
            yield _seen.get
    finally:
        _seen.reset(before)


def note(sql: str) -> None:
    """For a statement that reaches the database under another name, or later."""
    if sql.startswith(("INSERT", "UPDATE", "DELETE")):
        _seen.set(True)


def _run(execute: Callable[..., Any], sql: str | bytes, params: Any, many: bool, context: dict[str, Any]) -> Any:
    result = execute(sql, params, many, context)
    verb = sql[:6].decode() if isinstance(sql, bytes) else sql[:6]  # psycopg2 sends its batches as bytes
    # SQLite counts the rows of INSERT ... RETURNING only once they are fetched.
    if verb == "INSERT" or context["cursor"].rowcount:
        note(verb)
    return result
