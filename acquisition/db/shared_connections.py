"""Sharing PostgreSQL's connections when there are too few for every thread to keep one.

A thread keeps its connection only if that left some free. Otherwise it gives it back after each step, so that the web
threads can never shut out the background work, nor each other.
"""

import re
import select
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

KEPT_FREE = 4
PATIENCE = 5  # seconds to wait for a free connection
_NONE_FREE = re.compile("too many (clients|connections)|remaining connection slots")
_FREE = """
    SELECT LEAST(
        current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - COUNT(datid),
        (SELECT NULLIF(rolconnlimit, -1) FROM pg_roles WHERE rolname = session_user)
            - COUNT(*) FILTER (WHERE usename = session_user),
        (SELECT NULLIF(datconnlimit, -1) FROM pg_database WHERE datname = current_database())
            - COUNT(*) FILTER (WHERE datname = current_database())
    ) FROM pg_stat_activity
"""
_kept: WeakSet[Any] = WeakSet()  # the driver's connections


@contextmanager
def connected() -> Iterator[None]:
    """One step of a thread's work. If the database is away, the step finds that out itself."""
    db = connections[DEFAULT_DB_ALIAS]
    if db.vendor != "postgresql":
        yield
        return
    _drop_if_dead(db)
    if db.connection is None:
        with suppress(OperationalError, InterfaceError):
            _connect(db)
    try:
        yield
    finally:
        if db.connection is not None and db.connection not in _kept and not db.in_atomic_block:
            db.close()


def _connect(db: Any) -> None:
    give_up_at = time.monotonic() + PATIENCE
    while db.connection is None:
        try:
            db.ensure_connection()
        except OperationalError as error:
            if not _NONE_FREE.search(str(error)) or time.monotonic() > give_up_at:
                raise
            time.sleep(0.03)
    with db.cursor() as cursor:
        cursor.execute(_FREE)
        if cursor.fetchone()[0] >= KEPT_FREE:
            _kept.add(db.connection)


def _drop_if_dead(db: Any) -> None:
    """An idle connection has something to read only if PostgreSQL has hung up.

    Django's CONN_HEALTH_CHECKS would find out too, at the price of a query in every request.
    """
    raw = db.connection
    if raw is None:
        return
    poller = select.poll()
    if not raw.closed:
        poller.register(raw, select.POLLIN)
    if raw.closed or poller.poll(0):
        db.close()
