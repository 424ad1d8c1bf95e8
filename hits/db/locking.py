"""The one lock. See "Locking" in docs/internals/architecture.md."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from hits.db import rows, statements, writes
from hits.models import Pool

P = TypeVar("P", bound=Pool)
F = TypeVar("F", bound=Callable[..., Any])
_held: ContextVar[int | None] = ContextVar("held", default=None)  # the pool whose lock this thread holds
COUNTERS = ("next_ticket", "committed", "spent", "earmarked", "open_sittings")


@contextmanager
def locked(pool_id: int) -> Iterator[Pool]:
    """A transaction that holds the pool's lock. Read state after entering, and keep slow work outside.

    Changes to the pool's counters are saved on the way out, so a block must not nest in another. Its `revision`
    rises if the block wrote anything.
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
def creating(pool: Pool) -> Iterator[None]:
    """Stands in for the lock in the transaction that inserted the pool, as nobody else can see it yet."""
    if not transaction.get_connection().in_atomic_block:
        raise RuntimeError("Outside its transaction, others can see the pool: take its lock.")
    with _noting(pool.pk):
        yield


def needs_lock(function: F) -> F:
    """Makes the function fail outside the lock of its first argument: a pool, its id, or a row that has a `pool`."""
    first = next(iter(signature(function).parameters))

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        subject = args[0] if args else kwargs.get(first)
        pool_id = subject.pk if isinstance(subject, Pool) else getattr(subject, "pool_id", subject)
        if _held.get() != pool_id:
            raise RuntimeError(f"{function.__name__} needs the lock of pool {pool_id}: see hits.db.locking.locked.")
        return function(*args, **kwargs)

    return cast(F, checked)


@contextmanager
def _holding(pool_id: int) -> Iterator[None]:
    with transaction.atomic(durable=True), statements.pipelined():
        _take(pool_id)
        with _noting(pool_id):
            yield


@contextmanager
def _noting(pool_id: int) -> Iterator[None]:
    before = _held.set(pool_id)
    try:
        yield
    finally:
        _held.reset(before)


def _take(pool_id: int) -> None:
    """SQLite took its own lock at BEGIN. NO KEY leaves others free to insert rows that point at the pool."""
    db = connections[DEFAULT_DB_ALIAS]
    if db.vendor == "postgresql":
        statements.write(db, "SELECT 1 FROM hits_pool WHERE id = %s FOR NO KEY UPDATE", [pool_id])


@contextmanager
def _counting(pool: P) -> Iterator[P]:
    before = [getattr(pool, name) for name in COUNTERS]
    with writes.watching() as has_written:
        yield pool
        if has_written() or before != [getattr(pool, name) for name in COUNTERS]:
            pool.revision += 1
            rows.update(pool, *COUNTERS, "revision")
