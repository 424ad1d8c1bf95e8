"""Stopping or allowing one worker's writing. Their texts, votes and pay stay as they are."""

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Campaign, Study
from hits.db.locking import locked
from hits.errors import Refused
from hits.models import Worker

# Each move's `Worker.writing_ruling`. Its name is the verb in the log.
MOVES = {"stop_writing": False, "allow_writing": True, "follow_verdicts": None}


def rule(study: Study, worker: Worker, move: str, user: User | None, reason: str = "") -> Worker:
    """Make one of `MOVES`. A text that they are writing just now is still taken, and paid."""
    if not isinstance(study, Campaign):
        raise Refused("Only a campaign's writing can be stopped on its own. In a job, exclude the worker.")
    with locked(study.pk) as pool:
        worker = pool.workers.get(pk=worker.pk)
        if worker.withdrawn_at or worker.erased_at:
            raise Refused("This worker has withdrawn their consent, and gets no more tasks of any kind.")
        if worker.writing_ruling is not MOVES[move]:
            worker.writing_ruling = MOVES[move]
            worker.save(update_fields=["writing_ruling"])
            access.log(pool, user, move, worker=worker.pseudonym, reason=reason)
    return worker
