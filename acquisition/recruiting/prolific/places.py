"""The autopilot's recruiting: opening as many places on Prolific as there is work for, and halting the study there."""

from dataclasses import replace

from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import billing, remote_study, screening
from acquisition.recruiting.prolific.step import Halted, Step
from acquisition.recruiting.prolific.submission_counts import Crowd
from hits.errors import Refused
from hits.models import Autopilot
from hits.pay import autopilot_permission, money
from hits.recruiting.prolific.client import ProlificError
from hits.recruiting.prolific.records import ACTIVE, AWAITING_REVIEW, COMPLETED, PAUSED, UNPUBLISHED

Halt, Stance = Autopilot.Halt, Autopilot.Stance
ENDED = (AWAITING_REVIEW, COMPLETED)
SPARE_SLOTS = 5  # for screen-outs, beyond one for each person who is there or wanted


def notice_halt(step: Step, crowd: Crowd) -> None:
    status, halt = step.remote.status, step.pilot.halt
    cut_short = status in ENDED and crowd.handed_in < step.remote.places
    out_of_slots = bool(step.remote.screen_out and crowd.screened >= step.remote.screen_out.slots)
    by_itself = out_of_slots or crowd.explains_pause(step.remote.places, step.pilot.given_back)
    if status == PAUSED and not halt and by_itself:
        step.save(halt=Halt.PAUSED)
    elif (status == PAUSED and not halt) or (cut_short and halt != Halt.STOPPED):
        step.save(halt=Halt.THEIRS)


def recruit(step: Step, crowd: Crowd) -> None:
    if step.pilot.halt == Halt.THEIRS:
        raise Halted(
            "The study was paused or stopped on Prolific, and not by the autopilot, which leaves it so. "
            "Restart it there, or confirm the autopilot again."
        )
    try:
        wanted = _wanted(step, crowd)
    except Refused:
        _close_free_places(step, crowd)
        raise
    if wanted <= 0:
        _close_free_places(step, crowd)
    elif step.remote.status in (UNPUBLISHED, ACTIVE, PAUSED, *ENDED):  # and not on its way between two of them
        _keep_slots(step, wanted, crowd)
        _offer(step, wanted, crowd)


def _wanted(step: Step, crowd: Crowd) -> int:
    """How many more people should take a place now."""
    study = type(step.study)._default_manager.get(pk=step.study.pk)
    if autopilot_permission.stance(study, step.recruiter) != Stance.RECRUIT:
        return 0
    remote_study.require_currency(study, step.remote)
    billing.require_fee(study, step.recruiter)
    needed = ways_in.places(study, step.recruiter).now - crowd.coming
    room = step.cap.places(crowd) - crowd.taken
    if needed > 0 and room <= 0 and not crowd.live:
        raise _cap_reached(step)
    return min(needed, room, step.pilot.at_once - crowd.live)


def _cap_reached(step: Step) -> Refused:
    cap = money.to_text(step.cap.amount)
    return Halted(f"The cap of {cap} pays for no further place, and work is waiting. Confirm a higher cap.")


def _close_free_places(step: Step, crowd: Crowd) -> None:
    """Places cannot be taken back, so only a pause keeps people from those that have come free."""
    if step.remote.places > crowd.taken:
        pause(step)


def _keep_slots(step: Step, wanted: int, crowd: Crowd) -> None:
    """Prolific pauses a study whose screen-out slots are used up. Failing to add some matters only then."""
    terms = step.remote.screen_out
    if terms is None or step.remote.status == UNPUBLISHED:
        return
    spare = terms.slots - crowd.screened
    if spare >= crowd.live + wanted:
        return
    offered = replace(step.remote, places=max(step.remote.places, crowd.taken + wanted))
    more = min(crowd.live + wanted + SPARE_SLOTS - spare, step.cap.further_slots(offered, crowd))
    if not more and spare <= 0:
        cap = money.to_text(step.cap.amount)
        raise Halted(f"The cap of {cap} pays for no further screen-out, and work is waiting. Confirm a higher cap.")
    try:
        if more:
            step.call(lambda client: client.set_screen_out(step.remote, terms._replace(slots=terms.slots + more)))
            step.cap = replace(step.cap, slots=terms.slots + more)
            step.log("set_screen_out_slots", slots=step.cap.slots)
    except ProlificError as error:
        if error.status != 400:  # it may have gone through, so the next step reads the slots before it buys places
            raise
        if spare <= 0:
            raise Halted("Prolific refused further screen-out slots. Add some on its own site.") from error


def _offer(step: Step, wanted: int, crowd: Crowd) -> None:
    before = step.remote
    total = crowd.taken + wanted
    if before.status != UNPUBLISHED:
        only_places_restart = before.status == COMPLETED or (
            before.status == AWAITING_REVIEW and step.pilot.halt == Halt.STOPPED
        )
        total = max(total, before.places + only_places_restart)
        if total > max(before.places, step.cap.places(crowd)):
            raise _cap_reached(step)
    # With more places free than people wanted, the limit on people at once holds the rest back.
    at_once = crowd.live + wanted if total - crowd.taken > wanted else step.pilot.at_once
    step.call(lambda client: client.change(before, total=total, repeat=step.recruiter.repeat, at_once=at_once))
    if (total, at_once) != (before.places, before.at_once):
        step.log("set_prolific_places", places=total, at_once=at_once)
    if step.remote.status == UNPUBLISHED:
        step.call(lambda _: screening.send(step.study, step.recruiter, step.remote))
        step.call(lambda client: client.publish(before.id))
        step.log("publish_on_prolific", places=total)
    elif step.remote.status in ENDED and total > before.places:
        step.save(halt=Halt.THEIRS)  # places should have restarted it, so buy no more in that hope
    elif step.remote.status in (PAUSED, AWAITING_REVIEW):
        step.call(lambda client: client.start(before.id))
        step.log("resume_on_prolific")
    if step.remote.status == ACTIVE and step.pilot.halt:
        step.save(halt="")


def pause(step: Step) -> None:
    if step.remote.status == ACTIVE:
        step.save(halt=Halt.PAUSED)  # first, as the answer may never come
        step.call(lambda client: client.pause(step.remote.id))
        step.log("pause_on_prolific")


def stop(step: Step) -> None:
    if step.remote.status in (ACTIVE, PAUSED):
        theirs = step.remote.status == PAUSED and step.pilot.halt in ("", Halt.THEIRS)
        step.save(halt=Halt.THEIRS if theirs else Halt.STOPPED)
        step.call(lambda client: client.stop(step.remote.id))
        step.log("stop_on_prolific")
