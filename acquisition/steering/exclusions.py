"""Whose answers count: excluding and reinstating workers, and retiring the gold that misjudged them."""

from copy import copy
from dataclasses import asdict

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Action, Study
from hits.db.locking import locked, locked_again, needs_lock
from hits.errors import Refused
from hits.models import Hit, Worker
from hits.trust import regrading, standing

# Each move's `Worker.ruling`. Its name is the verb in the log.
MOVES = {"exclude": False, "reinstate": True, "follow_gold": None}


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


@needs_lock
def retire_under_lock(study: Study, unit: Hit, user: User | None) -> regrading.Regraded:
    outcome = regrading.retire(study, unit, held(study))
    access.log(study, user, "retire_gold", unit=unit.pk, **asdict(outcome))
    return outcome


def held(study: Study) -> set[str]:
    """The workers whom regrading kept excluded, and on whom no researcher has ruled since."""
    found: set[str] = set()
    for action in Action.objects.filter(pool=study.pk, verb__in=["retire_gold", *MOVES]).order_by("id"):
        if action.verb in MOVES:
            found.discard(action.detail["worker"])
        else:
            found = found.union(action.detail["held"]).difference(action.detail["returned"])
    return found
