"""A job's side of `lifecycle.Method`."""

import math

from django.core.exceptions import ValidationError

from acquisition.jobs import collecting, estimates, gold_units, planning
from acquisition.jobs.instructions import default_texts
from acquisition.jobs.planning import faults, reconcile
from acquisition.models import COLLECT, Job, JobPair
from hits.db.locking import needs_lock
from hits.pay import money

__all__ = ["check_settings", "default_texts", "faults", "obstacles", "reconcile", "start", "topic_cost", "wind_up"]


def check_settings(job: Job) -> None:
    foreign = (setting for setting in job.settings().values() if setting.job_kind not in ("", job.kind))
    turned_on = (each for each in foreign if getattr(job, each.name) and not getattr(Job(), each.name))
    errors = {setting.name: f"Only a {setting.job_kind} job has this." for setting in turned_on}
    if job.independence == Job.Independence.FRESH_EYES:
        errors["independence"] = "Fresh eyes is for campaigns. Use own_text or none."
    if Job.objects.filter(pk=job.pk).exclude(kind=job.kind).exists():
        errors["kind"] = "A job keeps its kind. Create another job."
    if errors:
        raise ValidationError(errors)


def topic_cost(job: Job) -> int:
    annotating = job.raters * money.with_fee(job, money.price(job, job.kind)) / (1 - job.gold_rate)
    return math.ceil(annotating) + money.with_fee(job, money.price(job, COLLECT))


def obstacles(job: Job) -> list[str]:
    found = []
    if not job.collect and not job.pairs.exclude(state=JobPair.State.DROPPED).exists():
        found.append("There are no pairs. Upload some, or draw them from a campaign.")
    if missing := gold_units.shortfall(job):
        found.append(f"There is too little gold. Upload {'; '.join(missing)}. Or turn gold off.")
    smallest = estimates.smallest_crowd(job)
    if job.crowd_size is not None and job.crowd_size < smallest:
        found.append(
            f"These settings need at least {smallest} people, and the crowd size is {job.crowd_size}. "
            "Expect more people, or lower the raters."
        )
    return found


@needs_lock
def start(job: Job) -> None:
    gold_units.disguise(job)
    for side in ("sentence", "other_sentence"):  # their writers may have withdrawn since they were drawn
        job.pairs.filter(**{f"{side}__worker__withdrawn_at__isnull": False}).update(state=JobPair.State.DROPPED)
    planning.open_pairs(job)
    planning.post(job, collecting.top_up(job))


@needs_lock
def wind_up(job: Job) -> None:
    job.pairs.filter(state=JobPair.State.UNWRITTEN).update(state=JobPair.State.DROPPED)
