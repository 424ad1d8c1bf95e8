"""The sentence with which a tab opens: the one thing to know or do next.

Set-up, Pay, Corpus and the overview of results say theirs in their own templates, from figures that they have.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from acquisition.accounts import access, teams
from acquisition.models import Campaign, Job, Study
from acquisition.recruiting import ways_in
from hits.models import Recruiter, Worker
from hits.work import reporting, stalls


class Opening(NamedTuple):
    text: str
    link: str = ""
    route: str = ""  # where the link leads
    tone: str = ""  # "good" or "warn"


def _before_launch(study: Study, text: str) -> Opening:
    return Opening(text, "Go on with the set-up", "setup" if isinstance(study, Campaign) else "job_setup")


def _recruiting(study: Study) -> Opening:
    recruiter = ways_in.recruiter_of(study)
    if study.state == Study.State.DRAFT:
        choose = "" if recruiter else " People can then come from a platform, by invitation or by the worker link."
        return _before_launch(study, f"Nobody can join before the launch.{choose}")
    joined = study.workers.count()
    so_far = f"Workers who have joined: {joined:,}."
    if study.state == Study.State.FINISHED:
        return Opening(f"The {study.NOUN} has finished, and needs nobody more. {so_far}", "See what is due", "pay")
    if study.state == Study.State.PAUSED:
        return Opening(f"Nobody gets a task while the {study.NOUN} is paused. {so_far}", tone="warn")
    if study.brake:
        return Opening("Nobody new is let in, as newcomers keep failing.", "See the workers", "workers", "warn")
    if joined:
        return Opening(so_far, "See the workers", "workers")
    if not access.allows(study, access.EDITOR):
        return Opening("Nobody has joined yet.")
    if not recruiter:
        return Opening("Nobody has joined yet. Send people the worker link or an invitation, or use a platform.")
    if recruiter.platform == Recruiter.Platform.PROLIFIC and not recruiter.study_id:
        return Opening("The study is not on Prolific yet. Set up the autopilot, or run it by hand.")
    if recruiter.platform == Recruiter.Platform.PROLIFIC:
        return Opening("Nobody has joined yet.", "See how it stands on Prolific", "prolific")
    return Opening("Nobody has joined yet. Give the platform the address below.")


def _chains(campaign: Campaign) -> Opening | None:
    if campaign.state == Study.State.DRAFT:
        return _before_launch(campaign, "There are no results before the launch.")
    return None


def _quality(study: Study) -> Opening:
    if study.state == Study.State.DRAFT:
        return _before_launch(study, "There is no work to check before the launch.")
    if reported := reporting.undecided(study).count():
        return Opening(f"Reported texts that wait for a decision: {reported:,}.", "See them", "reported", "warn")
    if isinstance(study, Campaign) and stalls.stalled(study).exists():
        return Opening("Tasks are waiting that none of your workers may take.", "See them", "stalls", "warn")
    present = study.workers.filter(withdrawn_at=None, erased_at=None, screened_out=False)
    excluded = present.filter(trust=Worker.Trust.UNTRUSTED).count()
    calm = "Nothing is stalled, and no report waits." if isinstance(study, Campaign) else "No report waits."
    return Opening(f"{calm} Excluded workers: {excluded:,} of {present.count():,}.")


def _workers(study: Study) -> Opening | None:
    return _quality(study) if isinstance(study, Job) else None


def _team(study: Study) -> Opening:
    if study.state == Study.State.FINISHED and not study.anonymised_at and access.allows(study, access.EDITOR):
        text = f"The {study.NOUN} has finished. Once everyone is paid, you no longer need your workers' ids."
        return Opening(text, "Anonymise it", "ending")
    if teams.members(study).count() == 1:
        return Opening(f"Nobody else can open this {study.NOUN}. To share it, add a colleague below.")
    return Opening(f"Your role in this {study.NOUN} is {study.role}.")  # type: ignore[attr-defined]


_BY_ROUTE: dict[str, Callable[[Any], Opening | None]] = {
    "recruiting": _recruiting,
    "chains": _chains,
    "review": _quality,
    "workers": _workers,
    "team": _team,
}


def of(study: Study, route: str) -> Opening | None:
    """None for a page that no tab opens on."""
    return _BY_ROUTE[route](study) if route in _BY_ROUTE else None
