"""The launch check of a campaign or a job."""

from typing import cast

from django.contrib.auth.models import User

from acquisition.models import Campaign, Job, Study
from acquisition.setup import job_check, launch_check


def check(study: Study, user: User) -> launch_check.LaunchCheck:
    return job_check.check(study) if isinstance(study, Job) else launch_check.check(cast(Campaign, study), user)
