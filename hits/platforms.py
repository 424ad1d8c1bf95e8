"""Recruiting platforms: their presets, and reading the address that a person arrives by."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from hits.errors import Refused
from hits.models import Recruiter
from hits.models.worker import new_code

Platform = Recruiter.Platform
_PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete?cc={code}"
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,127}")


def preset(platform: str) -> dict[str, Any]:
    """The fields of a new recruiter."""
    presets: dict[str, dict[str, Any]] = {
        Platform.PROLIFIC: {
            "id_parameter": "PROLIFIC_PID",
            "submission_parameter": "SESSION_ID",
            "study_parameter": "STUDY_ID",
            "code": new_code(),
            "finish_url": _PROLIFIC_EXIT,
            "decline_code": new_code(),
            "decline_url": _PROLIFIC_EXIT,
        },
        Platform.CONNECT: {"id_parameter": "participantId", "study_parameter": "projectId"},
        Platform.SONA: {"id_parameter": "survey_code", "redirect": True},
    }
    return {"platform": platform, "id_parameter": "id"} | presets.get(platform, {})


def study_url(recruiter: Recruiter) -> str:
    """The address to give the platform, with its own placeholders. Connect adds its parameters by itself."""
    names = (recruiter.id_parameter, recruiter.study_parameter, recruiter.submission_parameter)
    placeholders: dict[str, tuple[str, ...]] = {
        Platform.PROLIFIC: ("{{%PROLIFIC_PID%}}", "{{%STUDY_ID%}}", "{{%SESSION_ID%}}"),
        Platform.SONA: ("%SURVEY_CODE%",),
    }
    pairs = zip(names, placeholders.get(recruiter.platform, ()), strict=False)
    query = "&".join(f"{name}={value}" for name, value in pairs if name)
    return f"{recruiter.url}?{query}" if query else recruiter.url


class Arrival(NamedTuple):
    recruiter: Recruiter
    platform_id: str
    submission: str
    verified: bool = False


def read_arrival(recruiter: Recruiter, query: Mapping[str, Any]) -> Arrival:
    def given(name: str) -> str:
        if not _ID.fullmatch(value := query.get(name, "")):
            message = _("This link lacks your %(name)s. Please open the study again from the platform's own page.")
            raise Refused(message % {"name": name})
        return value

    platform_id = given(recruiter.id_parameter)
    if recruiter.study_id and given(recruiter.study_parameter) != recruiter.study_id:
        raise Refused(_("This link is for another study. Please open the study again from the platform's own page."))
    submission = given(recruiter.submission_parameter) if recruiter.submission_parameter else platform_id
    return Arrival(recruiter, platform_id, submission)
