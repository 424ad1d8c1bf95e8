"""Long runs of writes that let other studies have their turn."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def then_rest() -> Iterator[None]:
    """SQLite has one writer and no queue for the next, so others get in only if the lock is free half of the time."""
    started = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(time.monotonic() - started)
