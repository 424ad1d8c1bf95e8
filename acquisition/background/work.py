"""The work itself, the same with Celery and without. Any number of processes may run it at once."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection
from django.db.models import Q
from django.utils import timezone

from acquisition.models import Study
from acquisition.studies import lifecycle
from hits import changes, leasing, stalls, states
from hits.locking import locked
from hits.models import Assignment, Pool

log = logging.getLogger(__name__)
BATCH = 60  # Changes reconciled under one hold of a pool's lock
SWEEP_SECONDS = 2


def drain(pool_id: int | None = None) -> None:
    """Reconcile until no full batch is due. What arrives meanwhile waits for the next call."""
    while True:
        claimed = changes.claim(BATCH, pool_id)
        for pk, topics in claimed.items():
            if study := lifecycle.of_pool(pk):
                _reconcile(study, sorted(set(topics)))
        if sum(map(len, claimed.values())) < BATCH:
            return


def _reconcile(study: Study, topics: list[int]) -> None:
    try:
        lifecycle.method(study).reconcile(study, topics)
    except (OperationalError, InterfaceError):
        raise  # the database is away; the claim runs out by itself
    except Exception as error:
        if len(topics) == 1:
            log.exception("topic %s of %s failed, and will be tried again", topics[0], study.slug)
            changes.back_off(study.pk, topics[0], error)
        else:
            for topic in topics:
                _reconcile(study, [topic])


def sweep() -> None:
    """Do whatever no message announced: lost wake-ups, run-out leases, HITs that everyone skipped."""
    drain()
    overdue = Assignment.objects.filter(state=Assignment.State.LEASED, expires_at__lt=timezone.now())
    live = Pool.objects.filter(
        Q(state=Pool.State.RUNNING) | Q(reason=Pool.Reason.BUDGET) | Q(pk__in=overdue.values("pool"))
    )
    for pk in live.values_list("pk", flat=True):
        tidy(pk)


def tidy(pool_id: int) -> None:
    with locked(pool_id) as pool:
        leasing.reap(pool)
        stalls.give_up_skipped(pool)
        states.review(pool)


def survive(step: Callable[[], object]) -> None:
    """Run a step of a loop that must outlive any failure, such as a restart of the database."""
    try:
        step()
    except Exception:
        log.exception("background work failed, and will be tried again")
        connection.close()


def repeat(step: Callable[[], object], seconds: float) -> None:
    """Run a step again and again, on a thread that ends with the process."""

    def loop() -> None:
        while True:
            survive(step)
            time.sleep(seconds)

    threading.Thread(target=loop, name=step.__name__, daemon=True).start()
