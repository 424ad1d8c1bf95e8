"""The short way onto Prolific: a token, an hourly rate, who may take part, and a cap, which is the study's budget.

Nothing is made on Prolific until `launch`, so the reward and the minutes can change until then.
"""

import math
from typing import NamedTuple

from django.conf.locale import LANG_INFO
from django.contrib.auth.models import User
from django.utils.translation import get_language_info

from acquisition.accounts import access
from acquisition.config import public_address
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import autopilot, remote_study
from acquisition.studies import lifecycle
from acquisition.studies.sitting_sizes import FAIR_HOURLY, Terms
from hits.errors import Refused
from hits.models import Recruiter
from hits.pay import money
from hits.recruiting.prolific import account
from hits.recruiting.prolific.records import UNPUBLISHED

MINUTES = 20  # of a session, until the amount of work is known
_VERB = "set_prolific_audience"


class Audience(NamedTuple):
    """Who may take part, and what they are told. The log keeps it until Prolific has it."""

    countries: list[str]
    languages: list[str]
    description: str
    project: str = ""


def recruiter_of(study: Study) -> Recruiter | None:
    recruiter = ways_in.recruiter_of(study)
    return recruiter if recruiter and recruiter.platform == Recruiter.Platform.PROLIFIC else None


def fair_hourly(study: Study) -> int:
    return FAIR_HOURLY.get(study.currency, FAIR_HOURLY["USD"])


def terms(hourly: int, minutes: int) -> dict[str, int]:
    """The recruiter's fields. The reward is rounded up to a cent."""
    return {"work_minutes": minutes, "reward": math.ceil(hourly * minutes / 60 / money.CENT) * money.CENT}


def choose(study: Study, user: User | None) -> Recruiter:
    """Make Prolific the platform, at a fair rate, so that the study has a price."""
    values = {"platform": Recruiter.Platform.PROLIFIC, **terms(fair_hourly(study), MINUTES)}
    return recruiter_of(study) or ways_in.set_recruiter(study, values, user)


def is_untouched(study: Study) -> bool:
    """Whether it has just what `choose` gave it."""
    recruiter = recruiter_of(study)
    if recruiter is None or recruiter.sealed_token or recruiter.study_id or study.state != Study.State.DRAFT:
        return False
    as_chosen = terms(fair_hourly(study), MINUTES).items() <= vars(recruiter).items()
    return as_chosen and study.actions.filter(verb="set_recruiter").count() == 1


def suit(study: Study, suggested: Terms | None, user: User | None) -> None:
    """Shorten the sessions, if there is too little work to fill them."""
    if suggested and suggested.minutes != MINUTES:
        ways_in.set_recruiter(study, terms(fair_hourly(study), suggested.minutes), user)


def audience(study: Study) -> Audience:
    """As it was last set. At first, anyone who is fluent in the study's language."""
    if last := study.actions.filter(verb=_VERB).order_by("id").last():
        return Audience(**last.detail)
    code = study.language.split("-")[0]
    language = "Chinese" if code == "zh" else get_language_info(code)["name"] if code in LANG_INFO else ""
    doing = (
        "rewrite short texts in your own words, or judge other people's"
        if "paraphrase" in study.kinds
        else "judge short texts"
    )
    description = f"A research study about language. You will {doing}. Please use no AI tools."
    return Audience([], [language] if language else [], description)


def set_audience(study: Study, wanted: Audience, user: User | None) -> None:
    access.log(study, user, _VERB, **wanted._asdict())


def is_ready(study: Study) -> bool:
    """Whether all that `launch` needs is there, and no autopilot runs yet."""
    recruiter = recruiter_of(study)
    if not (recruiter and recruiter.enabled and recruiter.sealed_token and study.budget):
        return False
    is_published = recruiter.status not in ("", UNPUBLISHED)
    return not (is_published or autopilot.state(recruiter).on) and study.actions.filter(verb=_VERB).exists()


def is_unfinished(study: Study) -> bool:
    """Prolific is the platform, but would send nobody."""
    recruiter = recruiter_of(study)
    return bool(recruiter and recruiter.enabled and not recruiter.study_id and not is_ready(study))


def launch(study: Study, confirmed_cap: int, user: User | None) -> None:
    """Create the study on Prolific, launch it here, and confirm the autopilot with the budget as its cap.

    Spending is allowed last, so a failure on the way buys nothing, and calling it again goes on from there.
    """
    if not is_ready(study):
        raise Refused("Prolific is not set up, or is recruiting already. Look at the Recruiting tab.")
    if confirmed_cap != study.budget:
        raise Refused("The cap has changed since you saw it. Look at it again.")
    is_draft = study.state == Study.State.DRAFT
    if is_draft and (obstacles := lifecycle.method(study).obstacles(study)):
        raise Refused(" ".join(obstacles))
    if account.is_live() and (unreachable := public_address.warning()):
        raise Refused(f"People from Prolific could not get in, so nothing was started. {unreachable}")
    if not remote_study.recruiter_of(study, with_study=False).study_id:
        remote_study.create_draft(study, user, **remote_study.suggestions(study), **audience(study)._asdict())
    autopilot.check_cap(study, confirmed_cap)
    autopilot.confirm(lifecycle.launch(study, user) if is_draft else study, confirmed_cap, user)
