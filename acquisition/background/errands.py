"""The one queue for long work, each piece of which is an errand. See "Errands" in docs/internals/architecture.md."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Least
from django.utils import timezone
from django.utils.module_loading import import_string

from acquisition.db import shared_connections
from acquisition.models import Errand
from acquisition.reading import ReadError
from hits.errors import Refused
from hits.models import Restore

log = logging.getLogger(__name__)

# Each is `function(errand, progress) -> JSON`, imported only when needed: some bring large libraries.
_LOCAL = {
    "rehearsal": "acquisition.simulation.rehearsal.run_errand",
    "meaning": "acquisition.campaigns.meaning_trial.run_errand",
    "describe": "acquisition.describing.errand.run_errand",
    "scoring": "acquisition.background.work.score_with_model",
    "ending": "acquisition.ending.errand.run_errand",
    "scrubbing": "acquisition.db.scrubbing.run_errand",
    "snapshots": "acquisition.reports.snapshots.run_due",
}
# These reach other machines, so they wait while a restored study is not confirmed.
_CALLING_OUT = {
    "arrivals": "acquisition.background.prolific_arrivals.check",
    "telling": "acquisition.notifications.deliveries.run_errand",
    "password_reset": "acquisition.notifications.password_resets.run_errand",
    "autopilot": "acquisition.recruiting.prolific.autopilot_step.run_errand",
    "writing": "acquisition.machines.writers.run_errand",
    "writer_trial": "acquisition.machines.writers.run_trial",
    "bonuses": "acquisition.recruiting.prolific.bonus_check.run_errand",
}
RUNNERS = _LOCAL | _CALLING_OUT
PRESUMED_DEAD = timedelta(seconds=15)
MOST_TRIES = 2
_AT_ONCE = 2  # errands of one kind in one process, so that no kind waits for another
_BEAT_SECONDS = 2
_State = Errand.State


class _Stopped(BaseException):
    """The errand was cancelled, deleted or taken over. Not an Exception, which its work might catch."""


def schedule(pool_id: int, kind: str, at: datetime | None = None) -> None:
    """Have one of Retold's own errands done for a study, now or at this time. One that waits already serves for both.

    In a transaction, the errand is stored together with its cause.
    """
    at = at or timezone.now()
    waiting: dict[str, Any] = {"pool_id": pool_id, "kind": kind, "user": None, "state": _State.WAITING}
    # The update locks the row, so a waiting errand cannot start before the cause is there for it to see.
    if not Errand.objects.filter(**waiting).update(due_at=Least("due_at", Value(at))):
        Errand.objects.get_or_create(**waiting, defaults={"due_at": at})


def ensure(kind: str, pool_ids: Iterable[int]) -> None:
    """Schedule it for each of these studies that has none, whether waiting or running."""
    wanted = set(pool_ids)
    queued = Errand.objects.filter(kind=kind, pool__in=wanted).values_list("pool", flat=True)
    for pool_id in wanted.difference(queued):
        schedule(pool_id, kind)


def cancel(errand: Errand) -> None:
    """One that is running stops when it next reports progress. One that has ended stays as it is."""
    unfinished = Errand.objects.filter(pk=errand.pk, state__in=[_State.WAITING, _State.RUNNING])
    unfinished.update(state=_State.CANCELLED, upload=None)


def run_next(**only: Any) -> bool:
    """Do one errand that is due, or one whose process died. False if there was none. `only` filters the errands."""
    errand = claim(**only)
    if errand:
        run(errand)
    return errand is not None


def due_errands() -> QuerySet[Errand]:
    now = timezone.now()
    abandoned = Q(state=_State.RUNNING, alive_at__lt=now - PRESUMED_DEAD)
    due = Errand.objects.filter(Q(state=_State.WAITING, due_at__lte=now) | abandoned)
    return due.exclude(kind__in=_CALLING_OUT, pool__in=Restore.objects.values("pool"))


def claim(running_here: Counter[str] | None = None, **only: Any) -> Errand | None:
    """The oldest errand of a study that has none of that kind running. Without a study, the researcher counts as one.

    Endless work such as scoring goes in slices, each of which joins the back of the queue, so studies take turns.
    """

    def turn(errand: Errand) -> tuple[str, int | None, int | None]:
        return errand.kind, errand.pool_id, None if errand.pool_id else errand.user_id

    full = [kind for kind, count in (running_here or {}).items() if count >= _AT_ONCE]
    due = list(
        due_errands()
        .filter(**only)
        .exclude(kind__in=full)
        .only("kind", "pool", "user", "tries")
        .order_by("due_at", "id")
    )
    alive = Errand.objects.filter(state=_State.RUNNING, alive_at__gte=timezone.now() - PRESUMED_DEAD)
    taken = {turn(errand) for errand in alive.only("kind", "pool", "user")} if due else set()
    for errand in (errand for errand in due if turn(errand) not in taken):
        unclaimed = due_errands().filter(pk=errand.pk, tries=errand.tries)
        if unclaimed.update(state=_State.RUNNING, tries=F("tries") + 1, progress=0, alive_at=timezone.now()):
            return Errand.objects.filter(pk=errand.pk).first()
    return None


def run(errand: Errand) -> None:
    # `tries` tells this run from one that has taken over, so that a process presumed dead changes nothing.
    ours = Errand.objects.filter(pk=errand.pk, state=_State.RUNNING, tries=errand.tries)
    try:
        with _beating(ours):
            outcome = _outcome(errand, ours)
    except _Stopped:
        return
    if errand.user_id:
        ours.update(upload=None, **outcome)
        return
    if outcome["state"] == _State.FAILED:
        log.error("the %s errand of pool %s failed: %s", errand.kind, errand.pool_id, outcome["error"])
    ours.delete()


@contextmanager
def _beating(ours: QuerySet[Errand]) -> Iterator[None]:
    """Show that the process lives, also while the work reports no progress, as when a model loads."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(_BEAT_SECONDS):
            try:
                with shared_connections.connected():
                    ours.update(alive_at=timezone.now())
            except (DatabaseError, InterfaceError):
                connection.close()
        connection.close()

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _outcome(errand: Errand, ours: QuerySet[Errand]) -> dict[str, Any]:
    reported = 0.0

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            with shared_connections.connected():
                if not ours.update(progress=share):
                    raise _Stopped

    try:
        if errand.tries > MOST_TRIES:
            raise Refused("The background worker stopped twice while doing this. Check its memory and its log.")
        return {"state": _State.DONE, "progress": 1, "result": import_string(RUNNERS[errand.kind])(errand, progress)}
    except (Refused, ReadError) as error:
        return {"state": _State.FAILED, "error": str(error)}
    except (OperationalError, InterfaceError):
        raise  # the database is away; the errand is taken over when it is back
    except Exception as error:
        log.exception("errand %s failed", errand.pk)
        return {"state": _State.FAILED, "error": f"{type(error).__name__}: {error}"}
