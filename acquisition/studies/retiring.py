"""Retiring a gold unit, with the entry in the log that later retirements read."""

from dataclasses import asdict

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Action, Study
from hits.db.locking import needs_lock
from hits.models import Hit
from hits.trust import regrading

# Each move's `Worker.ruling`. Its name is the verb in the log.
MOVES = {"exclude": False, "reinstate": True, "follow_gold": None}


@needs_lock
def retire_under_lock(study: Study, unit: Hit, user: User | None, **detail: str) -> regrading.Regraded:
    outcome = regrading.retire(study, unit, held(study))
    access.log(study, user, "retire_gold", unit=unit.pk, **asdict(outcome), **detail)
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
