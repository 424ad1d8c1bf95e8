"""The autopilot's paying: approving finished sittings and ordering bonuses, within its cap."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from acquisition.recruiting.prolific import bonuses, remote_study, submissions
from acquisition.recruiting.prolific.step import NAME, PATIENCE, Halted, Step
from acquisition.recruiting.prolific.submission_counts import Crowd
from acquisition.recruiting.prolific.submissions import Review
from hits import states
from hits.db.locking import locked
from hits.models import Assignment, Autopilot, Payout
from hits.recruiting import sittings
from hits.recruiting.prolific.client import ProlificError
from hits.work import leasing

Stance = Autopilot.Stance
BONUSES_EVERY = timedelta(hours=1)
APPROVALS_A_STEP = 20


def approve(step: Step, payable: Sequence[Review]) -> None:
    for review in payable[:APPROVALS_A_STEP]:
        if not step.attempt(_approve, review) and not _about_one_submission(step.troubles[-1]):
            break


def _about_one_submission(error: Exception) -> bool:
    return isinstance(error, ProlificError) and error.status in (400, 404, 409)


def _approve(step: Step, review: Review) -> None:
    step.require_permission()
    submissions.pay(step.recruiter, step.remote, review, NAME)


def within_cap(step: Step, payable: list[Review], crowd: Crowd) -> list[Review]:
    late = [each for each in payable if each.late]
    beyond = late[step.cap.late_rewards(crowd) :]
    if beyond:
        message = "Someone timed out on Prolific but finished here, and the cap has no room for their reward."
        step.troubles.append(Halted(f"{message} Confirm a higher cap, or approve them yourself."))
    return [each for each in payable if each not in beyond]


def bonuses_due(step: Step, reviews: Sequence[Review], most: int | None = None) -> bonuses.Bonuses:
    """To those who are no longer at work, so that a sitting's piece rates go in one payment."""
    at_work = {each.participant for each, _ in reviews if each.live}
    done = [each for each in reviews if step.pilot.bonuses and each.submission.participant not in at_work]
    return bonuses.bonuses_due(step.study, done, most) if done else bonuses.Bonuses({}, {})


def pay_bonuses(step: Step, reviews: Sequence[Review], crowd: Crowd) -> None:
    if _must_wait_to_order(step):
        return
    remote_study.require_currency(step.study, step.remote)
    room = step.cap.amount - step.cap.used(step.remote, crowd)
    no_room = Halted("Bonuses are due, and the cap has no room for them. Confirm a higher cap, or pay by hand.")

    def check(charge: int) -> None:
        step.require_permission()
        if charge > room:
            raise no_room

    if (due := bonuses_due(step, reviews, room)).pay:
        with suppress(bonuses.Changed):  # the next step works them out again
            bonuses.order(step.study, step.recruiter, due, NAME, check)
    elif step.pilot.stance == Stance.FINISH or step.remote.places <= crowd.taken:  # else a stop may free some
        raise no_room


def _must_wait_to_order(step: Step) -> bool:
    """Orders are gathered while it recruits, and one that Prolific has refused is not tried again at once."""
    last = step.study.payouts.filter(through_prolific=True, created_at__gte=step.pilot.confirmed_at).last()
    if last is None:
        return False
    age = timezone.now() - last.created_at
    if last.state != Payout.State.CANCELLED:
        return step.pilot.stance == Stance.RECRUIT and age < BONUSES_EVERY
    if step.pilot.failing_since and age < PATIENCE:
        raise ProlificError(step.pilot.trouble)
    return False


def free_returned(step: Step, reviews: Sequence[Review]) -> None:
    """Whoever has given their place back will not be paid, so their task and their reward go to someone else."""
    gone = [sitting.pk for each, sitting in reviews if each.status == "RETURNED" and sitting and not sitting.end]
    if gone:
        with locked(step.study.pk) as pool:
            for sitting in list(sittings.under_way(pool).filter(pk__in=gone).select_related("worker")):
                if task := leasing.current(sitting.worker):
                    leasing.release(pool, task, Assignment.State.EXPIRED)
                sittings.deny(pool, sitting)
                step.log("returned_on_prolific", worker=sitting.worker.pseudonym)
            states.review(pool)
