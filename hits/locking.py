"""The one lock. See "Locking" in docs/architecture.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from hits import rows, statements
from hits.models import Pool

P = TypeVar("P", bound=Pool)
COUNTERS = ("next_ticket", "committed", "spent", "earmarked", "open_sittings")


@contextmanager
def locked(pool_id: int) -> Iterator[Pool]:
    """A transaction that holds the pool's lock. Read state after entering, and keep slow work outside.

    Changes to the pool's counters are saved on the way out, so a block must not nest in another.
    """
    with _holding(pool_id), _counting(rows.get(Pool, pool_id)) as pool:
        yield pool


@contextmanager
def locked_reading(pool_id: int, join: rows.Join, *params: Any) -> Iterator[list[Any]]:
    """As `locked`, but gives the rows of a join whose first model is Pool, and takes one round trip for all."""
    with _holding(pool_id):
        found = join.first(*params)
        with _counting(found[0]):
            yield found


@contextmanager
def locked_again(stale: P) -> Iterator[P]:
    """As `locked`, but gives a fresh copy of the same subclass of Pool."""
    with _holding(stale.pk), _counting(type(stale)._default_manager.get(pk=stale.pk)) as pool:
        yield cast(P, pool)


@contextmanager
def _holding(pool_id: int) -> Iterator[None]:
    with transaction.atomic(durable=True), statements.pipelined():
        _take(pool_id)
        yield


def _take(pool_id: int) -> None:
    """SQLite took its own lock at BEGIN. NO KEY leaves others free to insert rows that point at the pool."""
    db = connections[DEFAULT_DB_ALIAS]
    if db.vendor == "postgresql":
        statements.write(db, "SELECT 1 FROM hits_pool WHERE id = %s FOR NO KEY UPDATE", [pool_id])


@contextmanager
def _counting(pool: P) -> Iterator[P]:
    before = [getattr(pool, name) for name in COUNTERS]
    yield pool
    if before != [getattr(pool, name) for name in COUNTERS]:
        rows.update(pool, *COUNTERS)
