"""Whose answers count: excluding and reinstating workers, and retiring the gold that misjudged them."""

from copy import copy

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.studies.retiring import MOVES, held, retire_under_lock
from hits.db.locking import locked, locked_again
from hits.errors import Refused
from hits.models import Hit, Worker
from hits.trust import regrading, standing

__all__ = ["MOVES", "held", "retire", "retire_under_lock", "rule", "would_count"]


def rule(study: Study, worker: Worker, move: str, user: User | None, reason: str = "") -> Worker:
    """Make one of `MOVES`. The worker's past answers stop or start counting, and their pay stays."""
    with locked(study.pk) as pool:
        worker = pool.workers.get(pk=worker.pk)
        if worker.erased_at:
            raise Refused("This person was erased, which has withdrawn their answers for good.")
        if worker.withdrawn_at:
            raise Refused("This worker has withdrawn their consent, so their answers can never count again.")
        worker.ruling = MOVES[move]
        standing.review(pool, worker)
        access.log(pool, user, move, worker=worker.pseudonym, reason=reason)
    return worker


def would_count(study: Study, worker: Worker, move: str) -> bool:
    ruled = copy(worker)
    ruled.ruling = MOVES[move]
    return standing.deserved(study, ruled) != Worker.Trust.UNTRUSTED


def retire(study: Study, unit: Hit, user: User | None) -> regrading.Regraded:
    with locked_again(study) as study:
        return retire_under_lock(study, Hit.objects.get(pk=unit.pk), user)
