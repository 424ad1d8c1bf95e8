"""The one lock. See "Locking" in docs/architecture.md."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from hits import rows
from hits.models import Pool

COUNTERS = ("next_ticket", "committed", "spent", "earmarked")


@contextmanager
def locked(pool_id: int) -> Iterator[Pool]:
    """A transaction that holds the pool's lock. Read state after entering, and keep slow work outside.

    Changes to the pool's counters are saved on the way out, so a block must not nest in another.
    """
    with transaction.atomic(durable=True):
        pool = rows.get(Pool, pool_id, lock=True)
        before = [getattr(pool, name) for name in COUNTERS]
        yield pool
        if before != [getattr(pool, name) for name in COUNTERS]:
            rows.update(pool, *COUNTERS)
