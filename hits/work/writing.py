"""Who is given more writing. The study keeps each writer's credit: their accepted texts less their rejected ones."""

from django.db.models import Q

from hits.db import rows
from hits.db.locking import needs_lock
from hits.models import Assignment, Pool, Worker

KIND = "paraphrase"
PROVEN = 2  # the credit from which a writer does not wait for verdicts
MOST_AT_STAKE = 6  # an unproven writer's texts that wait for judges, plus the credit that they owe
STOPPED = Q(writing_ruling=False) | Q(writing_ruling=None, writing_credit__lte=Worker.STOPPING_CREDIT)


def is_proven(worker: Worker) -> bool:
    return bool(worker.writing_ruling) or worker.writing_credit >= PROVEN


def has_room(worker: Worker) -> bool:
    """Whether they may take a writing task now."""
    at_stake = len(worker.waiting_texts) + max(-worker.writing_credit, 0)
    return worker.may_write and (is_proven(worker) or at_stake < MOST_AT_STAKE)


@needs_lock
def note_text(pool: Pool, worker: Worker, task: Assignment) -> None:
    """A new text counts as waiting at once, or a quick writer would outrun the background step."""
    if pool.check_writers and not is_proven(worker):
        worker.waiting_texts.append(task.pk)
        rows.update(worker, "waiting_texts")
