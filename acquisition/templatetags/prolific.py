"""What a launch page needs to know of Prolific."""

from typing import Any

from django import template

from acquisition.models import Study
from acquisition.recruiting.prolific import remote_study, start

register = template.Library()
register.filter("prolific_is_unfinished", start.is_unfinished)


@register.simple_tag
def prolific_offer(study: Study) -> dict[str, Any] | None:
    """What starting the autopilot would offer, and to whom. None unless it can be started."""
    if not start.is_ready(study):
        return None
    recruiter = remote_study.recruiter_of(study, with_study=False)
    return {
        "reward": recruiter.reward,
        "minutes": remote_study.minutes_of(recruiter),
        "audience": start.audience(study),
    }
