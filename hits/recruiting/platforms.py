"""Recruiting platforms: their presets, and reading the address that a person arrives by."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from hits.errors import Refused
from hits.models import Recruiter, Sitting, Worker
from hits.models.worker import new_code

Platform = Recruiter.Platform
PROLIFIC_FEE = Decimal("0.428")  # the higher of its two public rates, which is for companies
_SCREEN_OUT_REWARD = 200_000  # 0.20, which is a minute and a half at 8.00 an hour
_PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete?cc={code}"
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,127}")
_ERASED = "erased:"  # no id has a colon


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
            "screen_out_code": new_code(),
            "screen_out_reward": _SCREEN_OUT_REWARD,
        },
        Platform.CONNECT: {"id_parameter": "participantId", "study_parameter": "projectId"},
        Platform.SONA: {"id_parameter": "survey_code", "redirect": True},
    }
    return {"platform": platform, "id_parameter": "id"} | presets.get(platform, {})


def check_way_back(recruiter: Recruiter) -> None:
    """Raise ValidationError if the platform could not give people their credit."""
    address = recruiter.finish_url
    if recruiter.platform == Platform.SONA and ("{id}" not in address or "survey_code=XXXX" in address):
        raise ValidationError(
            {
                "finish_url": "SONA would give nobody credit. Copy its client-side completion address, "
                "and put {id} in place of the XXXX after survey_code=."
            }
        )
    if recruiter.platform == Platform.CONNECT and not recruiter.code and (not address or "{code}" in address):
        raise ValidationError(
            {"code": "Connect would give nobody credit. Copy your project's completion code, or its redirect address."}
        )


def trace(pool_id: int, submission: str) -> str:
    """What erasure leaves of a submission's id: enough to know it again, and only with the site's secret key."""
    if not submission or submission.startswith(_ERASED):
        return submission
    return _ERASED + salted_hmac("hits.erased", f"{pool_id}:{submission}", algorithm="sha256").hexdigest()


def records(worker: Worker) -> list[Worker]:
    """The worker, and those who brought the same platform id to this study in other browsers."""
    if worker.way != Worker.Way.PLATFORM or not worker.platform_id:
        return [worker]
    return list(Worker.objects.filter(pool=worker.pool_id, way=worker.way, platform_id=worker.platform_id))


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
    if Sitting.objects.filter(pool=recruiter.pool_id, submission=trace(recruiter.pool_id, submission)).exists():
        raise Refused(_("This link has earned its reward already, and its data has been erased."))
    return Arrival(recruiter, platform_id, submission)
