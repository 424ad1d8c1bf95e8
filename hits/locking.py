"""The one lock. See "Locking" in docs/architecture.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from django.db import transaction

from hits import rows, statements
from hits.models import Pool

P = TypeVar("P", bound=Pool)
COUNTERS = ("next_ticket", "committed", "spent", "earmarked", "open_sittings")


@contextmanager
def locked(pool_id: int) -> Iterator[Pool]:
    """A transaction that holds the pool's lock. Read state after entering, and keep slow work outside.

    Changes to the pool's counters are saved on the way out, so a block must not nest in another.
    """
    with (
        transaction.atomic(durable=True),
        statements.pipelined(),
        _counting(rows.get(Pool, pool_id, lock=True)) as pool,
    ):
        yield pool


@contextmanager
def locked_again(stale: P) -> Iterator[P]:
    """As `locked`, but gives a fresh copy of the same subclass of Pool."""
    with locked(stale.pk), _counting(type(stale)._default_manager.get(pk=stale.pk)) as pool:
        yield cast(P, pool)


@contextmanager
def _counting(pool: P) -> Iterator[P]:
    before = [getattr(pool, name) for name in COUNTERS]
    yield pool
    if before != [getattr(pool, name) for name in COUNTERS]:
        rows.update(pool, *COUNTERS)
