"""People qualify for a kind of task when they first do it.

Judging takes practice and a probation, which are dear; writing takes one page. So a writer goes on writing, and judges
are added only as fast as votes pile up. Without gold, or without `check_writers`, everyone does both from the start.
"""

from hits.db.locking import needs_lock
from hits.models import Hit, Pool, Sitting, Worker
from hits.pay import timing
from hits.recruiting import sittings
from hits.trust import gold
from hits.work import presence

WRITING_STEP = 1000  # the `Worker.practice_step` of the practice of writing
FEWEST_JUDGES = 3  # a verdict takes several people
# The waiting votes for each judge from which a newcomer is made another, and from which a writer is.
VOTES_FOR_A_NEWCOMER, VOTES_FOR_A_WRITER = 6, 12
# In sittings: the votes that a writer brings while a newcomer qualifies, and those that a judge should have ahead.
VOTES_FROM_A_WRITER, VOTES_AHEAD_OF_A_JUDGE = 12, 22
_SHARE_TO_QUALIFY = 0.3  # of a sitting: with less left, practice and probation would fill it


def apply(pool: Pool) -> bool:
    return pool.check_writers and pool.uses_gold


def judges(pool: Pool, worker: Worker) -> bool:
    return worker.began_judging or not apply(pool)


def writes(pool: Pool, worker: Worker) -> bool:
    return worker.began_writing or not apply(pool)


def has_time_to_qualify(worker: Worker, sitting: Sitting | None) -> bool:
    return not sitting or worker.done == sitting.done_before or sitting.share_left(worker.done) >= _SHARE_TO_QUALIFY


def starts_as_judge(pool: Pool) -> bool:
    """For a newcomer to a sitting, who then keeps to one role: a change would pay for qualifying twice."""
    judges, writers, votes = presence.load(pool)
    coming = votes + VOTES_FROM_A_WRITER * writers
    return coming > VOTES_AHEAD_OF_A_JUDGE * judges or (votes > 0 and judges < FEWEST_JUDGES)


def is_wanted_as_judge(pool: Pool, worker: Worker, *, has_writing: bool) -> bool:
    """For someone who has not judged yet, while votes are waiting."""
    here, _, votes = presence.load(pool)
    if worker.began_writing and has_writing:
        return votes >= VOTES_FOR_A_WRITER * (here + 1)
    return here < FEWEST_JUDGES or votes > VOTES_FOR_A_NEWCOMER * here


@needs_lock
def begin_judging(pool: Pool, worker: Worker, sitting: Sitting | None) -> None:
    units = gold.units(pool.pk, Hit.Role.PRACTICE).count()
    worker.began_judging, worker.practice_step = True, 0 if units else None
    _save(worker, sitting, units * timing.PRACTICE_UNIT)


@needs_lock
def begin_writing(pool: Pool, worker: Worker, sitting: Sitting | None) -> None:
    worker.began_writing, worker.practice_step = True, WRITING_STEP
    _save(worker, sitting, timing.WRITING_PRACTICE)


def _save(worker: Worker, sitting: Sitting | None, seconds: float) -> None:
    worker.save(update_fields=["began_judging", "began_writing", "practice_step"])
    if sitting:
        sittings.count(sitting, {timing.Use.ONBOARDING: seconds})
