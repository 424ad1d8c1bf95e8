"""A researcher's side of the autopilot: confirming it, switching it off, and its state. `_piloting` does the work."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting import prolific
from hits import money
from hits.errors import Refused
from hits.locking import locked_again
from hits.models import Recruiter
from hits.models._autopilot import Autopilot
from hits.prolific import _permission

_DOING = {
    "off": "The autopilot is off. It can open places and approve sittings for you, up to a cap.",
    "unconfirmed": "The autopilot does nothing until you confirm a cap.",
    "starting": "The autopilot takes its first step in a few seconds.",
    "recruit": "The autopilot opens places as work appears, and approves finished sittings.",
    "hold": "Nobody new is let in here, so the autopilot opens no places. It still approves finished sittings.",
    "finish": "The study has finished. The autopilot approves the last sittings, and recruits again if it reopens.",
    "stuck": "The autopilot needs you.",
}
STATES = tuple(_DOING)


def confirm(study: Study, cap: int, user: User | None, *, at_once: int = _permission.AT_ONCE) -> None:
    """Allow it to spend until all the study's places cost `cap`, fees included."""
    recruiter, _ = prolific._read_to_spend(study)
    price = prolific.price(recruiter, Autopilot.PRICED)
    if cap * Autopilot.PRICED < price:
        one = money.to_text(prolific.price(recruiter, 1))
        raise Refused(f"One place costs {one} with Prolific's fee, which is more than the cap.")
    prolific._require_fee(study, Autopilot.PRICED * recruiter.reward, price)
    with locked_again(study) as study:
        _permission.grant(recruiter, cap, at_once)
        access.log(study, user, "confirm_autopilot", cap=money.to_text(cap), at_once=at_once)


def switch_off(study: Study, user: User | None) -> None:
    """Makes no call, so it works while Prolific is down. The study there stays as it is."""
    with locked_again(study) as study:
        recruiter = prolific.recruiter_of(study, with_study=False)
        if _permission.revoke(recruiter) or recruiter.autopilot:
            Recruiter.objects.filter(pk=recruiter.pk).update(autopilot=False)
            access.log(study, user, "switch_off_autopilot")


@dataclass(frozen=True)
class State:
    state: str
    cap: int | None = None
    at_once: int = _permission.AT_ONCE
    bought: int = 0
    to_review: int = 0
    looked_at: datetime | None = None
    trouble: str = ""
    trouble_at: datetime | None = None
    failing: bool = False

    @property
    def on(self) -> bool:
        return self.cap is not None

    @property
    def doing(self) -> str:
        return _DOING[self.state]


def state(recruiter: Recruiter) -> State:
    pilot = _permission.in_force().filter(recruiter=recruiter).first()
    if pilot is None:
        return State("unconfirmed" if recruiter.autopilot else "off")
    return State(
        "stuck" if pilot.stuck else pilot.stance or "starting",
        cap=pilot.cap,
        at_once=pilot.at_once,
        bought=pilot.bought,
        to_review=pilot.to_review,
        looked_at=pilot.looked_at,
        trouble=pilot.trouble,
        trouble_at=pilot.trouble_at,
        failing=pilot.failing_since is not None,
    )
