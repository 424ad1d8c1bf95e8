"""A few unpaid, ungraded questions with explanations, before the first task."""

from hits.db.locking import locked
from hits.models import Hit, Worker
from hits.trust import gold
from hits.work import leasing


def units(pool_id: int) -> list[Hit]:
    return list(gold.units(pool_id, Hit.Role.PRACTICE))


def step(worker: Worker, shown: str, answer: bool | None) -> None:
    """Move on from the step that was shown: from a question to its explanation, and from there to the next."""
    with locked(worker.pool_id) as pool:
        worker = Worker.objects.get(pk=worker.pk)
        if worker.practice_step is None or str(worker.practice_step) != shown:
            return
        following = worker.practice_step + 1
        worker.practice_step = following if following < 2 * len(units(pool.pk)) else None
        worker.practice_answer = answer
        worker.save(update_fields=["practice_step", "practice_answer"])
        leasing.lease_next(pool, worker)
