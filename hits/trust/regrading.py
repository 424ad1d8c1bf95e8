"""Retiring a gold unit, and grading workers as if it had never been asked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from fractions import Fraction

from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.models import Assignment, Hit, Pool, Worker
from hits.trust import gold, standing


@dataclass
class Regraded:
    """How many workers had been graded on the unit, and the pseudonyms of those whose standing it touched."""

    workers: int = 0
    returned: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)


@needs_lock
def retire(pool: Pool, unit: Hit, held: Collection[str] = ()) -> Regraded:
    """Stop dealing a unit and strike it from every record. `held` names those whom earlier calls kept out.

    Losing a grade can put an excluded worker back under the probation minimum, where answers count. One who
    has already missed too many to pass probation is kept out by a ruling instead.
    """
    if not unit.open:
        raise Refused("This unit is already retired.")
    unit.open = False
    unit.save(update_fields=["open"])
    gold.reshuffle(pool)
    graded = Assignment.objects.filter(gold=unit, gold_correct__isnull=False)
    outcome = Regraded()
    for grading in graded.select_related("worker").order_by("id"):
        worker = grading.worker
        worker.gold_seen -= 1
        worker.gold_missed -= not grading.gold_correct
        if worker.pseudonym in held:
            worker.ruling = None
        _review(pool, worker, outcome)
    graded.update(gold_correct=None)
    return outcome


def _review(pool: Pool, worker: Worker, outcome: Regraded) -> None:
    counted = worker.counts
    cannot_pass = worker.gold_missed > Fraction(str(pool.gold_max_miss)) * pool.gold_min_seen
    if not counted and cannot_pass and standing.deserved(pool, worker) == Worker.Trust.PROBATION:
        worker.ruling = False
        outcome.held.append(worker.pseudonym)
    standing.review(pool, worker)
    outcome.workers += 1
    if worker.counts != counted:
        (outcome.returned if worker.counts else outcome.excluded).append(worker.pseudonym)
