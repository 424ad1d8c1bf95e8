"""One step of the autopilot: read the study on Prolific, and bring it in line with the study here.

Each write is an absolute value worked out from what has just been read, or an approval, which Prolific pays once. So a
step may die anywhere, or get no answer, and the next one buys nothing twice. An order of bonuses is recorded before it
is sent, and is never sent again.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone

from acquisition.models import Errand, Study
from acquisition.models.study import Progress
from acquisition.recruiting.prolific import billing, manual_step, paying, places, remote_study, screening, submissions
from acquisition.recruiting.prolific.cap import Cap
from acquisition.recruiting.prolific.step import NAME, PATIENCE, Halted, Step, SwitchedOff
from acquisition.recruiting.prolific.submission_counts import Crowd
from acquisition.recruiting.prolific.submissions import Review
from acquisition.studies import lifecycle
from hits import events
from hits.db.locking import locked
from hits.models import Autopilot, Sitting
from hits.pay import autopilot_permission, money
from hits.recruiting.prolific.client import ProlificError
from hits.recruiting.prolific.records import ACTIVE, PAUSED, UNPUBLISHED

__all__ = ["NAME", "run_errand", "step"]

Stance = Autopilot.Stance
EVERY = timedelta(seconds=25)
WHEN_IDLE = timedelta(minutes=10)
WATCH_UNPAID_FOR = timedelta(days=1)  # Prolific gives nobody longer to hand in their code
SLOW_AFTER = timedelta(hours=1)  # of not being able to read the study at all


def run_errand(errand: Errand, progress: Progress) -> None:
    if study := lifecycle.of_pool(errand.pool_id or 0):
        step(study)
        manual_step.look(study)


def step(study: Study) -> None:
    """Does nothing unless the autopilot is confirmed. Failures go on its record, and are not raised."""
    pilots = autopilot_permission.in_force().select_related("recruiter__pool")
    if pilot := pilots.filter(recruiter__pool=study.pk).first():
        _take(Step(study, pilot))


def _take(step: Step) -> None:
    stance = autopilot_permission.stance(step.recruiter.pool, step.recruiter)
    with suppress(SwitchedOff):
        # The next step is booked first, so that it comes whatever happens to this one.
        step.save(due_at=timezone.now() + EVERY, stance=stance)
        step.attempt(_work)
        _report(step)


def _work(step: Step) -> None:
    _read(step)
    study, recruiter, pilot = step.study, step.recruiter, step.pilot
    recruiting = pilot.stance == Stance.RECRUIT
    if not recruiting and step.remote.status == ACTIVE:  # before the list is read, which may fail
        step.attempt(places.stop if pilot.stance == Stance.FINISH else places.pause)
    reviews = [] if step.remote.status == UNPUBLISHED else submissions.read(study, recruiter)
    paying.free_returned(step, reviews)
    crowd = Crowd.of(reviews)
    places.notice_halt(step, crowd)
    if pilot.stance == Stance.FINISH and step.remote.status == PAUSED:
        step.attempt(places.stop)
    place = billing.place_price(study, recruiter)
    screen_outs = screening.price(recruiter, place), screening.slots(study, recruiter)
    step.cap = Cap(study, pilot.cap or 0, place, pilot.bonuses, *screen_outs)
    step.attempt(_bill, reviews, not recruiting)  # so that decliners' places are out of the budget
    if recruiting:
        step.attempt(places.recruit, crowd)
    earned = submissions.payable(step.remote, reviews)
    payable = paying.within_cap(step, earned, crowd)
    paying.approve(step, payable)
    due = paying.bonuses_due(step, reviews)
    if due.pay:
        step.attempt(paying.pay_bonuses, reviews, crowd)
    if payable or due.pay:
        step.attempt(_bill, reviews, False)
    step.save(
        looked_at=timezone.now(),
        bought=math.ceil(step.cap.used(step.remote, crowd) / money.CENT) * money.CENT,
        to_review=len(earned) - len(payable),  # the bill counts the others that need a person
        given_back=crowd.given_back if step.remote.status == ACTIVE else pilot.given_back,
    )
    if not (recruiting or crowd.live or payable or due.pay or step.troubles or step.remote.status == ACTIVE):
        _rest(step, reviews)


def _bill(step: Step, reviews: Sequence[Review], with_bonuses: bool) -> None:
    billing.update(step.study, step.recruiter, step.remote, reviews, bonuses=with_bonuses)


def _read(step: Step) -> None:
    known = step.recruiter.status, step.recruiter.places
    step.recruiter, step.remote = remote_study.read(step.study)
    step.has_read = True
    if step.remote.status == ACTIVE and step.pilot.halt:  # here, as after a lost answer `remote` is out of date
        step.save(halt="")
    if known != (step.remote.status, step.remote.places):  # such as by a step that got no answer
        step.log("seen_on_prolific", status=step.remote.status.lower(), places=step.remote.places)


def _rest(step: Step, reviews: Sequence[Review]) -> None:
    """Nobody is on their way or at work on Prolific. A change of state here, or a new bonus, wakes it at once."""
    now = timezone.now()
    unpaid = Sitting.objects.filter(pool=step.study.pk, reward__gt=0, approved=False, payout=None)
    due_at: datetime | None = now + WHEN_IDLE
    if step.pilot.stance == Stance.FINISH and not unpaid.exclude(ended_at__lt=now - WATCH_UNPAID_FOR).exists():
        due_at = now + manual_step.WHEN_FINISHED if any(each.open for each in reviews) else None
    step.row.filter(due_at=step.pilot.due_at).update(due_at=due_at)  # unless it was woken during this step


def _report(step: Step) -> None:
    if not step.troubles:
        if step.pilot.failing_since:
            step.save(failing_since=None, stuck=False)
            step.log("autopilot_recovered")
        return
    now, lasting = timezone.now(), [each for each in step.troubles if _needs_a_person(each)]
    worst, since = (lasting or step.troubles)[0], step.pilot.failing_since or now
    stuck = bool(lasting) or step.pilot.stuck or now - since >= PATIENCE
    with locked(step.study.pk):
        if not step.pilot.failing_since or stuck != step.pilot.stuck:
            step.log("autopilot_stuck" if stuck else "autopilot_failed", trouble=_for_anyone(worst))
        if stuck and not step.pilot.stuck:
            kind = events.Kind.STALLED if isinstance(worst, Halted) else events.Kind.FAILING
            events.record(step.study.pk, kind, f"The autopilot needs you. {_for_anyone(worst)}")
        step.save(trouble=str(worst), trouble_at=now, failing_since=since, stuck=stuck)
        if not step.has_read and now - since >= SLOW_AFTER:
            step.save(due_at=now + WHEN_IDLE)


def _for_anyone(error: Exception) -> str:
    """For viewers, mail and webhooks. Prolific's own words may name a participant."""
    if not isinstance(error, ProlificError):
        return str(error)
    status = f" with HTTP {error.status}" if error.status else ""
    return f"A call to Prolific failed{status}. The study's Prolific page says why."


def _needs_a_person(error: Exception) -> bool:
    """A refusal, here or there, as for a bad token or an empty balance. Waiting cures a 429 or a server error."""
    return not isinstance(error, ProlificError) or error.status in (400, 401, 402, 403, 404)
