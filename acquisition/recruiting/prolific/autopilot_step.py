"""One step of the autopilot: read the study on Prolific, and bring it in line with the study here.

Each write is an absolute value worked out from what has just been read, or an approval, which Prolific pays once. So a
step may die anywhere, or get no answer, and the next one buys nothing twice. An order of bonuses is recorded before it
is sent, and is never sent again.
"""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from acquisition.models import Action, Errand, Study
from acquisition.models.study import Progress
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import billing, bonuses, manual_step, remote_study, submissions
from acquisition.recruiting.prolific.cap import Cap
from acquisition.recruiting.prolific.submission_counts import Crowd
from acquisition.recruiting.prolific.submissions import Review
from acquisition.studies import lifecycle
from hits import events, states
from hits.db.locking import locked
from hits.errors import Refused
from hits.models import Assignment, Autopilot, Payout, Sitting
from hits.pay import autopilot_permission, money
from hits.recruiting import sittings
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import Prolific, ProlificError
from hits.recruiting.prolific.records import ACTIVE, AWAITING_REVIEW, COMPLETED, PAUSED, UNPUBLISHED
from hits.work import leasing

log = logging.getLogger(__name__)
Halt, Stance = Autopilot.Halt, Autopilot.Stance
NAME = "the autopilot"  # in the log; no user name has a space
EVERY = timedelta(seconds=25)
WHEN_IDLE = timedelta(minutes=10)
WATCH_UNPAID_FOR = timedelta(days=1)  # Prolific gives nobody longer to hand in their code
BONUSES_EVERY = timedelta(hours=1)
PATIENCE = timedelta(minutes=10)  # with failures that may pass by themselves
SLOW_AFTER = timedelta(hours=1)  # of not being able to read the study at all
APPROVALS_A_STEP = 20
_ENDED = (AWAITING_REVIEW, COMPLETED)


class _SwitchedOff(Exception):
    """A researcher has switched the autopilot off, or confirmed it anew, during the step."""


class _Halted(Refused):
    """Nothing has failed, but recruiting waits for a researcher's decision."""


def run_errand(errand: Errand, progress: Progress) -> None:
    if study := lifecycle.of_pool(errand.pool_id or 0):
        step(study)
        manual_step.look(study)


def step(study: Study) -> None:
    """Does nothing unless the autopilot is confirmed. Failures go on its record, and are not raised."""
    pilots = autopilot_permission.in_force().select_related("recruiter__pool")
    if pilot := pilots.filter(recruiter__pool=study.pk).first():
        _Step(study, pilot).take()


class _Step:
    remote: records.Study
    cap: Cap

    def __init__(self, study: Study, pilot: Autopilot) -> None:
        self.study, self.pilot, self.recruiter = study, pilot, pilot.recruiter
        self.row = autopilot_permission.in_force().filter(pk=pilot.pk, confirmed_at=pilot.confirmed_at)
        self.troubles: list[Exception] = []
        self.has_read = False

    def take(self) -> None:
        stance = autopilot_permission.stance(self.recruiter.pool, self.recruiter)
        with suppress(_SwitchedOff):
            # The next step is booked first, so that it comes whatever happens to this one.
            self._save(due_at=timezone.now() + EVERY, stance=stance)
            self._attempt(self._work)
            self._report()

    def _attempt(self, part: Callable[..., object], *args: Any) -> bool:
        try:
            part(*args)
        except (_SwitchedOff, OperationalError, InterfaceError):
            raise
        except (ProlificError, Refused) as error:
            self.troubles.append(error)
            return False
        except Exception as error:
            log.exception("the autopilot of pool %s failed", self.study.pk)
            self.troubles.append(ProlificError(f"Retold failed with {type(error).__name__}. See the server's log."))
            return False
        return True

    def _work(self) -> None:
        self._read()
        recruiting = self.pilot.stance == Stance.RECRUIT
        if not recruiting and self.remote.status == ACTIVE:  # before the list is read, which may fail
            self._attempt(self._stop if self.pilot.stance == Stance.FINISH else self._pause)
        reviews = [] if self.remote.status == UNPUBLISHED else submissions.read(self.study, self.recruiter)
        self._free_returned(reviews)
        crowd = Crowd.of(reviews)
        self._notice_halt(crowd)
        if self.pilot.stance == Stance.FINISH and self.remote.status == PAUSED:
            self._attempt(self._stop)
        place = billing.place_price(self.study, self.recruiter)
        self.cap = Cap(self.study, self.pilot.cap or 0, place, self.pilot.bonuses)
        self._attempt(self._bill, reviews, not recruiting)  # so that decliners' places are out of the budget
        if recruiting:
            self._attempt(self._recruit, crowd)
        payable = self._within_cap(submissions.payable(self.remote, reviews), crowd)
        for review in payable[:APPROVALS_A_STEP]:
            if not self._attempt(self._approve, review) and not _about_one_submission(self.troubles[-1]):
                break
        due = self._bonuses_due(reviews)
        if due.pay:
            self._attempt(self._pay_bonuses, reviews, crowd)
        if payable or due.pay:
            self._attempt(self._bill, reviews, False)
        self._save(
            looked_at=timezone.now(),
            bought=math.ceil(self.cap.used(self.remote, crowd) / money.CENT) * money.CENT,
            to_review=sum(each.undecided or (each.late and each not in payable) for each in reviews),
            given_back=crowd.given_back if self.remote.status == ACTIVE else self.pilot.given_back,
        )
        if not (recruiting or crowd.live or payable or due.pay or self.troubles or self.remote.status == ACTIVE):
            self._rest(reviews)

    def _bill(self, reviews: Sequence[Review], with_bonuses: bool) -> None:
        billing.update(self.study, self.recruiter, self.remote, reviews, bonuses=with_bonuses)

    def _read(self) -> None:
        known = self.recruiter.status, self.recruiter.places
        self.recruiter, self.remote = remote_study.read(self.study)
        self.has_read = True
        if self.remote.status == ACTIVE and self.pilot.halt:  # here, as after a lost answer `remote` is out of date
            self._save(halt="")
        if known != (self.remote.status, self.remote.places):  # such as by a step that got no answer
            self._log("seen_on_prolific", status=self.remote.status.lower(), places=self.remote.places)

    def _notice_halt(self, crowd: Crowd) -> None:
        status, halt = self.remote.status, self.pilot.halt
        cut_short = status in _ENDED and crowd.handed_in < self.remote.places
        if status == PAUSED and not halt and crowd.explains_pause(self.remote.places, self.pilot.given_back):
            self._save(halt=Halt.PAUSED)
        elif (status == PAUSED and not halt) or (cut_short and halt != Halt.STOPPED):
            self._save(halt=Halt.THEIRS)

    def _recruit(self, crowd: Crowd) -> None:
        if self.pilot.halt == Halt.THEIRS:
            raise _Halted(
                "The study was paused or stopped on Prolific, and not by the autopilot, which leaves it so. "
                "Restart it there, or confirm the autopilot again."
            )
        try:
            wanted = self._wanted(crowd)
        except Refused:
            self._close_free_places(crowd)
            raise
        if wanted <= 0:
            self._close_free_places(crowd)
        elif self.remote.status in (UNPUBLISHED, ACTIVE, PAUSED, *_ENDED):  # and not on its way between two of them
            self._offer(wanted, crowd)

    def _wanted(self, crowd: Crowd) -> int:
        """How many more people should take a place now."""
        study = type(self.study)._default_manager.get(pk=self.study.pk)
        if autopilot_permission.stance(study, self.recruiter) != Stance.RECRUIT:
            return 0
        remote_study.require_currency(study, self.remote)
        billing.require_fee(study, self.recruiter)
        needed = ways_in.places(study, self.recruiter).now - crowd.coming
        room = self.cap.places(crowd) - crowd.taken
        if needed > 0 and room <= 0 and not crowd.live:
            raise self._cap_reached()
        return min(needed, room, self.pilot.at_once - crowd.live)

    def _within_cap(self, payable: list[Review], crowd: Crowd) -> list[Review]:
        late = [each for each in payable if each.late]
        beyond = late[self.cap.late_rewards(crowd) :]
        if beyond:
            message = "Someone timed out on Prolific but finished here, and the cap has no room for their reward."
            self.troubles.append(_Halted(f"{message} Confirm a higher cap, or approve them yourself."))
        return [each for each in payable if each not in beyond]

    def _cap_reached(self) -> Refused:
        cap = money.to_text(self.cap.amount)
        return _Halted(f"The cap of {cap} pays for no further place, and work is waiting. Confirm a higher cap.")

    def _close_free_places(self, crowd: Crowd) -> None:
        """Places cannot be taken back, so only a pause keeps people from those that have come free."""
        if self.remote.places > crowd.taken:
            self._pause()

    def _offer(self, wanted: int, crowd: Crowd) -> None:
        before = self.remote
        total = crowd.taken + wanted
        if before.status != UNPUBLISHED:
            only_places_restart = before.status == COMPLETED or (
                before.status == AWAITING_REVIEW and self.pilot.halt == Halt.STOPPED
            )
            total = max(total, before.places + only_places_restart)
            if total > max(before.places, self.cap.places(crowd)):
                raise self._cap_reached()
        # With more places free than people wanted, the limit on people at once holds the rest back.
        at_once = crowd.live + wanted if total - crowd.taken > wanted else self.pilot.at_once
        self._call(lambda client: client.change(before, total=total, repeat=self.recruiter.repeat, at_once=at_once))
        if (total, at_once) != (before.places, before.at_once):
            self._log("set_prolific_places", places=total, at_once=at_once)
        if self.remote.status == UNPUBLISHED:
            self._call(lambda client: client.publish(before.id))
            self._log("publish_on_prolific", places=total)
        elif self.remote.status in _ENDED and total > before.places:
            self._save(halt=Halt.THEIRS)  # places should have restarted it, so buy no more in that hope
        elif self.remote.status in (PAUSED, AWAITING_REVIEW):
            self._call(lambda client: client.start(before.id))
            self._log("resume_on_prolific")
        if self.remote.status == ACTIVE and self.pilot.halt:
            self._save(halt="")

    def _pause(self) -> None:
        if self.remote.status == ACTIVE:
            self._save(halt=Halt.PAUSED)  # first, as the answer may never come
            self._call(lambda client: client.pause(self.remote.id))
            self._log("pause_on_prolific")

    def _stop(self) -> None:
        if self.remote.status in (ACTIVE, PAUSED):
            theirs = self.remote.status == PAUSED and self.pilot.halt in ("", Halt.THEIRS)
            self._save(halt=Halt.THEIRS if theirs else Halt.STOPPED)
            self._call(lambda client: client.stop(self.remote.id))
            self._log("stop_on_prolific")

    def _approve(self, review: Review) -> None:
        self._require_permission()
        submissions.pay(self.recruiter, self.remote, review, NAME)

    def _bonuses_due(self, reviews: Sequence[Review], most: int | None = None) -> bonuses.Bonuses:
        """To those who are no longer at work, so that a sitting's piece rates go in one payment."""
        at_work = {each.participant for each, _ in reviews if each.live}
        done = [each for each in reviews if self.pilot.bonuses and each.submission.participant not in at_work]
        return bonuses.bonuses_due(self.study, done, most) if done else bonuses.Bonuses({}, {})

    def _pay_bonuses(self, reviews: Sequence[Review], crowd: Crowd) -> None:
        if self._must_wait_to_order():
            return
        remote_study.require_currency(self.study, self.remote)
        room = self.cap.amount - self.cap.used(self.remote, crowd)
        no_room = _Halted("Bonuses are due, and the cap has no room for them. Confirm a higher cap, or pay by hand.")

        def check(charge: int) -> None:
            self._require_permission()
            if charge > room:
                raise no_room

        if (due := self._bonuses_due(reviews, room)).pay:
            with suppress(bonuses.Changed):  # the next step works them out again
                bonuses.order(self.study, self.recruiter, due, NAME, check)
        elif self.pilot.stance == Stance.FINISH or self.remote.places <= crowd.taken:  # else a stop may free some
            raise no_room

    def _must_wait_to_order(self) -> bool:
        """Orders are gathered while it recruits, and one that Prolific has refused is not tried again at once."""
        last = self.study.payouts.filter(through_prolific=True, created_at__gte=self.pilot.confirmed_at).last()
        if last is None:
            return False
        age = timezone.now() - last.created_at
        if last.state != Payout.State.CANCELLED:
            return self.pilot.stance == Stance.RECRUIT and age < BONUSES_EVERY
        if self.pilot.failing_since and age < PATIENCE:
            raise ProlificError(self.pilot.trouble)
        return False

    def _free_returned(self, reviews: Sequence[Review]) -> None:
        """Whoever has given their place back will not be paid, so their task and their reward go to someone else."""
        gone = [sitting.pk for each, sitting in reviews if each.status == "RETURNED" and sitting and not sitting.end]
        if gone:
            with locked(self.study.pk) as pool:
                for sitting in list(sittings.under_way(pool).filter(pk__in=gone).select_related("worker")):
                    if task := leasing.current(sitting.worker):
                        leasing.release(pool, task, Assignment.State.EXPIRED)
                    sittings.deny(pool, sitting)
                    self._log("returned_on_prolific", worker=sitting.worker.pseudonym)
                states.review(pool)

    def _rest(self, reviews: Sequence[Review]) -> None:
        """Nobody is on their way or at work on Prolific. A change of state here, or a new bonus, wakes it at once."""
        now = timezone.now()
        unpaid = Sitting.objects.filter(pool=self.study.pk, reward__gt=0, approved=False, payout=None)
        due_at: datetime | None = now + WHEN_IDLE
        if self.pilot.stance == Stance.FINISH and not unpaid.exclude(ended_at__lt=now - WATCH_UNPAID_FOR).exists():
            due_at = now + manual_step.WHEN_FINISHED if any(each.open for each in reviews) else None
        self.row.filter(due_at=self.pilot.due_at).update(due_at=due_at)  # unless it was woken during this step

    def _report(self) -> None:
        if not self.troubles:
            if self.pilot.failing_since:
                self._save(failing_since=None, stuck=False)
                self._log("autopilot_recovered")
            return
        now, lasting = timezone.now(), [each for each in self.troubles if _needs_a_person(each)]
        worst, since = (lasting or self.troubles)[0], self.pilot.failing_since or now
        stuck = bool(lasting) or self.pilot.stuck or now - since >= PATIENCE
        with locked(self.study.pk):
            if not self.pilot.failing_since or stuck != self.pilot.stuck:
                self._log("autopilot_stuck" if stuck else "autopilot_failed", trouble=_for_anyone(worst))
            if stuck and not self.pilot.stuck:
                kind = events.Kind.STALLED if isinstance(worst, _Halted) else events.Kind.FAILING
                events.record(self.study.pk, kind, f"The autopilot needs you. {_for_anyone(worst)}")
            self._save(trouble=str(worst), trouble_at=now, failing_since=since, stuck=stuck)
            if not self.has_read and now - since >= SLOW_AFTER:
                self._save(due_at=now + WHEN_IDLE)

    def _call(self, write: Callable[[Prolific], records.Study]) -> None:
        self._require_permission()
        self.remote = write(account.client(self.recruiter))
        remote_study.note(self.recruiter, self.remote)

    def _require_permission(self) -> None:
        if not self.row.exists():
            raise _SwitchedOff

    def _save(self, **values: Any) -> None:
        if not self.row.update(**values):
            raise _SwitchedOff
        vars(self.pilot).update(values)

    def _log(self, verb: str, **detail: Any) -> None:
        Action.objects.create(pool_id=self.study.pk, researcher=NAME, verb=verb, detail=detail)


def _for_anyone(error: Exception) -> str:
    """For viewers, mail and webhooks. Prolific's own words may name a participant."""
    if not isinstance(error, ProlificError):
        return str(error)
    status = f" with HTTP {error.status}" if error.status else ""
    return f"A call to Prolific failed{status}. The study's Prolific page says why."


def _needs_a_person(error: Exception) -> bool:
    """A refusal, here or there, as for a bad token or an empty balance. Waiting cures a 429 or a server error."""
    return not isinstance(error, ProlificError) or error.status in (400, 401, 402, 403, 404)


def _about_one_submission(error: Exception) -> bool:
    return isinstance(error, ProlificError) and error.status in (400, 404, 409)
