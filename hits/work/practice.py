"""A few ungraded questions with explanations before the first judging, and one page of examples before writing."""

from hits.db.locking import locked
from hits.kinds import check_form
from hits.models import Hit, Worker
from hits.trust import gold
from hits.work import leasing


def units(pool_id: int) -> list[Hit]:
    return list(gold.units(pool_id, Hit.Role.PRACTICE))


def step(worker: Worker, shown: str, choice: str) -> None:
    """Move on from the step that was shown: from a question to its explanation, and from there to the next."""
    with locked(worker.pool_id) as pool:
        worker = Worker.objects.get(pk=worker.pk)
        if worker.practice_step is None or str(worker.practice_step) != shown:
            return
        steps = [unit for unit in units(pool.pk) for _ in ("question", "explanation")]
        at, worker.practice_answer = worker.practice_step, None
        if at < len(steps) and choice in check_form.ANSWERS:
            expected = steps[at].expected or {}
            # The wrong one of a check's two ways to fail a text is stored as a yes, so that it shows as wrong.
            worker.practice_answer = (choice == check_form.word(expected)) == bool(expected.get("answer"))
        worker.practice_step = at + 1 if at + 1 < len(steps) else None
        worker.save(update_fields=["practice_step", "practice_answer"])
        leasing.lease_next(pool, worker)
