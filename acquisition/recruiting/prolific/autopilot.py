"""A researcher's side of the autopilot: confirming it, switching it off, and its state. See `autopilot_step`."""

import math
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting.prolific import billing, remote_study, screening
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Bill, Recruiter
from hits.pay import autopilot_permission, money

_DOING = {
    "off": "The autopilot is off. It can open places, approve sessions and pay bonuses for you, up to a cap.",
    "unconfirmed": "The autopilot does nothing until you confirm a cap.",
    "starting": "The autopilot takes its first step in a few seconds.",
    "recruit": "The autopilot opens places as work appears, and approves finished sessions.",
    "hold": "Nobody new is let in here, so the autopilot opens no places. It still approves finished sessions.",
    "finish": "The study has finished. The autopilot approves the last sessions, and recruits again if it reopens.",
    "stuck": "The autopilot needs you.",
}
STATES = tuple(_DOING)


def check_cap(study: Study, cap: int) -> Recruiter:
    """Refuse a cap with which the autopilot could not begin."""
    recruiter, _ = remote_study.read_to_spend(study)
    place, slots = billing.place_price(study, recruiter, fresh=True), screening.slots(study, recruiter)
    if cap < (least := place + slots * screening.price(recruiter, place)):
        one = math.ceil(least / money.CENT) * money.CENT
        what = f"One place and {slots} screen-outs cost" if slots else "One place costs"
        raise Refused(f"{what} {money.to_text(one)} with Prolific's fee, which is more than the cap.")
    billing.require_fee(study, recruiter)
    return recruiter


def confirm(
    study: Study, cap: int, user: User | None, *, at_once: int = autopilot_permission.AT_ONCE, bonuses: bool = True
) -> None:
    """Allow it to spend until all the study's places and bonuses cost `cap`, fees included."""
    recruiter = check_cap(study, cap)
    with locked_again(study) as study:
        autopilot_permission.grant(recruiter, cap, at_once, bonuses=bonuses)
        access.log(study, user, "confirm_autopilot", cap=money.to_text(cap), at_once=at_once, bonuses=bonuses)


def switch_off(study: Study, user: User | None) -> None:
    """Makes no call, so it works while Prolific is down. The background then pauses the study there."""
    with locked_again(study) as study:
        recruiter = remote_study.recruiter_of(study, with_study=False)
        if autopilot_permission.revoke(recruiter) or recruiter.autopilot:
            Recruiter.objects.filter(pk=recruiter.pk).update(autopilot=False)
            access.log(study, user, "switch_off_autopilot")


@dataclass(frozen=True)
class State:
    state: str
    cap: int | None = None
    at_once: int = autopilot_permission.AT_ONCE
    bonuses: bool = False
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
    pilot = autopilot_permission.in_force().filter(recruiter=recruiter).first()
    bill = Bill.objects.filter(pool=recruiter.pool_id).first() or Bill()
    to_review = bill.undecided + bill.timed_out  # every reading of Prolific brings these up to date
    if pilot is None:
        bought = billing.bought(recruiter.pool, recruiter)
        return State("unconfirmed" if recruiter.autopilot else "off", bought=bought, to_review=to_review)
    return State(
        "stuck" if pilot.stuck else pilot.stance or "starting",
        cap=pilot.cap,
        at_once=pilot.at_once,
        bonuses=pilot.bonuses,
        bought=pilot.bought,
        to_review=to_review + pilot.to_review,
        looked_at=pilot.looked_at,
        trouble=pilot.trouble,
        trouble_at=pilot.trouble_at,
        failing=pilot.failing_since is not None,
    )
