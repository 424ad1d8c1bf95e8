"""What an answer to gold says about the worker or, while a harvested unit is on trial, about the unit."""

from typing import Any

from hits.db.locking import needs_lock
from hits.kinds import KINDS
from hits.models import Hit, Pool, Worker
from hits.trust import gold, harvest, runs


@needs_lock
def grade(pool: Pool, worker: Worker, unit: Hit, answer: dict[str, Any]) -> bool | None:
    """Whether the answer is right, or None if it is not graded. `unit` must have been read under the lock."""
    if not unit.open:
        return None
    agrees = KINDS[unit.kind].grade(answer, unit.expected)
    if not harvest.is_on_trial(unit):
        return agrees
    if unit.basis and harvest.is_good_judge(worker.trust, worker.gold_run):
        if agrees:
            unit.basis["backers"].append(worker.pk)
            unit.basis["barred"].append(worker.pk)
        else:
            unit.open, unit.basis["stage"] = False, harvest.Stage.RESTING
        unit.save(update_fields=["open", "basis"])
        gold.reshuffle_if_few(pool)
    return None


def note(pool: Pool, worker: Worker, unit: Hit, correct: bool) -> None:
    """Add a grade to the worker's record, which the caller saves."""
    worker.gold_seen += 1
    worker.gold_missed += not correct
    if pool.harvest_gold:
        worker.gold_run = runs.extended(worker.gold_run, KINDS[unit.kind].side(unit.expected), correct)
