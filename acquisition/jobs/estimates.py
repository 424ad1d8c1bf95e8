"""What a job's settings and pairs imply, before anyone has worked on it."""

from acquisition.models import COLLECT, Job, JobPair
from hits.pay import money, timing


def smallest_crowd(job: Job) -> int:
    return job.raters + (job.collect > 0 and job.independence != Job.Independence.NONE)


def tasks(job: Job, *, workers: int, hidden_gold: bool) -> dict[str, int]:
    """The paid tasks by kind. Without `hidden_gold`, the only gold is probation."""
    given = job.pairs.filter(collected=False, state=JobPair.State.READY)
    brought = sum(min(len(each), job.raters) for each in given.exclude(imported={}).values_list("imported", flat=True))
    seats = (given.count() + job.collect) * job.raters - brought
    return {
        job.kind: round(seats / (1 - job.gold_rate * hidden_gold)) + workers * job.gold_min_seen,
        COLLECT: job.collect,
    }


def cost(job: Job, counts: dict[str, int]) -> int:
    return sum(money.with_fee(job, money.price(job, kind)) * count for kind, count in counts.items())


def hours(counts: dict[str, int]) -> float:
    return round(sum(timing.ASSUMED[kind] * count for kind, count in counts.items()) / 3600, 2)
