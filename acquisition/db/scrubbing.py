"""SQLite keeps removed rows in its free space and its write-ahead log. This writes the file anew without them."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from acquisition.models import Errand
from acquisition.models.study import Progress

ERRAND = "scrubbing"
_AGAIN = timedelta(minutes=1)
_FOR_READERS = 300  # milliseconds. Every writer waits for as long as the log is being emptied


def ask(*, after: timedelta = _AGAIN, rewritten: bool = False) -> Errand | None:
    """Call it in the transaction that removes the data, so that it is done even if this process dies."""
    if connection.vendor != "sqlite":
        return None
    return Errand.objects.create(kind=ERRAND, due_at=timezone.now() + after, arguments={"rewritten": rewritten})


def do_now(asked: Errand | None) -> None:
    """Inside a transaction it cannot be done, and is left to the background."""
    if asked and not connection.in_atomic_block:
        run_errand(asked, lambda share: None)
        asked.delete()


def run_errand(errand: Errand, progress: Progress) -> None:
    with connection.cursor() as cursor:
        if not errand.arguments["rewritten"]:
            cursor.execute("VACUUM")
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_FOR_READERS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    if is_busy:  # a download still reads the old pages
        ask(after=timedelta(seconds=10), rewritten=True)
