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
    if asked:
        run_errand(asked, lambda share: None)
        asked.delete()


def run_errand(errand: Errand, progress: Progress) -> None:
    if connection.in_atomic_block:  # VACUUM cannot run in a transaction
        ask()
        return
    with connection.cursor() as cursor:
        if not errand.arguments["rewritten"]:
            others = Errand.objects.filter(kind=ERRAND, state=Errand.State.WAITING).exclude(pk=errand.pk)
            served = list(others.values_list("pk", flat=True))  # such as after several erasures in a row
            cursor.execute("VACUUM")
            Errand.objects.filter(pk__in=served).delete()
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_FOR_READERS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    if is_busy:  # a download still reads the old pages
        ask(after=timedelta(seconds=10), rewritten=True)
