"""Retiring a gold unit, and grading workers as if it had never been asked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from fractions import Fraction

from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Worker
from hits.trust import gold, harvest, runs, standing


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
    if is_retired(unit):
        raise Refused("This unit is already retired.")
    unit.open = False
    if unit.basis:
        unit.basis["stage"] = harvest.Stage.STRUCK
    unit.save(update_fields=["open", "basis"])
    gold.reshuffle(pool)
    graded = Assignment.objects.filter(gold=unit, gold_correct__isnull=False)
    outcome = Regraded()
    for grading in graded.select_related("worker").order_by("id"):
        worker = grading.worker
        worker.gold_seen -= 1
        worker.gold_missed -= not grading.gold_correct
        worker.gold_run = _run_without(unit, worker) if pool.harvest_gold else ""
        if worker.pseudonym in held:
            worker.ruling = None
        _review(pool, worker, outcome)
    graded.update(gold_correct=None)
    return outcome


def is_retired(unit: Hit) -> bool:
    """A harvested unit that is no longer dealt may still have grades."""
    return unit.basis["stage"] == harvest.Stage.STRUCK if unit.basis else not unit.open


def _run_without(unit: Hit, worker: Worker) -> str:
    grades = worker.assignments.filter(gold_correct__isnull=False).exclude(gold=unit).order_by("id")
    run = ""
    for kind, expected, correct in grades.values_list("gold__kind", "gold__expected", "gold_correct"):
        run = runs.extended(run, KINDS[kind].side(expected), bool(correct))
    return run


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
