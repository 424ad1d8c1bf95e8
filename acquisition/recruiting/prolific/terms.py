"""Changing the platform's settings, and passing on to the study on Prolific those that it must know."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User

from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import screening
from acquisition.recruiting.prolific.remote_study import minutes_of, note, read, recruiter_of, require_minimum
from hits.errors import Refused
from hits.models import Recruiter
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import ProlificError
from hits.recruiting.prolific.records import UNPUBLISHED


def set_recruiter(study: Study, values: dict[str, Any], user: User | None) -> tuple[Recruiter, str]:
    """As `ways_in.set_recruiter`, with a warning about whatever the study on Prolific could not be told."""
    before = ways_in.recruiter_of(study)
    recruiter = ways_in.set_recruiter(study, values, user)
    if not (before and before.pk == recruiter.pk and recruiter.can_verify):
        return recruiter, ""
    warnings = []
    for setting, send, failure in _FOLLOWED:
        try:
            if setting(before) != setting(recruiter):
                send(study, recruiter, read(study)[1])
        except (ProlificError, Refused) as error:
            warnings.append(f"{failure} {error}")
    return recruiter_of(study), " ".join(warnings)


def _send_repeat(study: Study, recruiter: Recruiter, remote: records.Study) -> None:
    account.client(recruiter).change(remote, repeat=recruiter.repeat)


def _send_minutes(study: Study, recruiter: Recruiter, remote: records.Study) -> None:
    if remote.status != UNPUBLISHED:
        raise Refused("The study is published, so its estimate is fixed.")
    try:
        require_minimum(study, recruiter.reward, minutes_of(recruiter))
    except Refused as refusal:
        raise Refused(f"{refusal} Discard the draft first.") from None
    account.client(recruiter).set_minutes(remote.id, minutes_of(recruiter))


def _send_screen_out(study: Study, recruiter: Recruiter, remote: records.Study) -> None:
    note(recruiter, screening.send(study, recruiter, remote))


# What a study on Prolific follows: the setting, how it is sent, and what to say if that fails.
_FOLLOWED: tuple[tuple[Callable[[Recruiter], object], Callable[..., None], str], ...] = (
    (
        attrgetter("repeat"),
        _send_repeat,
        "Prolific will learn whether people may come back when places are next opened.",
    ),
    (minutes_of, _send_minutes, "Prolific still tells people the old number of minutes."),
    (attrgetter(*screening.FIELDS), _send_screen_out, "Prolific keeps its terms for screening out."),
)
