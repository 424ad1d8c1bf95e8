"""Reading a live campaign as it stood at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Not `atomic`, which takes SQLite's write lock and would stop every worker.
_BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the same state, and blocks no writer. Nothing inside may write."""
    if connection.in_atomic_block:  # the caller's transaction decides what is seen
        yield
        return
    connection.cursor().execute(_BEGIN[connection.vendor])
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")
