"""The launch check of a job."""

from acquisition.jobs import estimates, gold_units
from acquisition.jobs import method as jobs
from acquisition.models import Job, JobPair
from acquisition.setup import launch_warnings
from acquisition.setup.launch_check import LaunchCheck, Range, sizing_of, with_rewards
from hits.trust import gold


def check(job: Job) -> LaunchCheck:
    """Its `sources` are the pairs at hand, and its `paraphrases` those and the ones to be written."""
    smallest = estimates.smallest_crowd(job)
    given = job.pairs.filter(collected=False, state=JobPair.State.READY).count()
    pairs = given + job.collect
    workers = max(job.crowd_size or 0, smallest) if pairs else 0
    low, high = (estimates.tasks(job, workers=workers, hidden_gold=hidden) for hidden in (False, True))
    least, most = (estimates.tasks(job, workers=0, hidden_gold=hidden) for hidden in (False, True))
    sizing, sittings = sizing_of(job), None
    if sizing.recruiter.pk and pairs:
        sittings = Range(*sizing.range(least, most, most, fewest_people=smallest, last=2 * smallest))
    cost = with_rewards(Range(estimates.cost(job, low), estimates.cost(job, high)), sizing, sittings)
    probation = estimates.cost(job, {job.kind: workers * job.gold_min_seen})
    return LaunchCheck(
        sources=given,
        paraphrases=pairs,
        smallest_crowd=smallest,
        tasks=Range(sum(low.values()), sum(high.values())),
        hours=Range(estimates.hours(low), estimates.hours(high)),
        cost=cost,
        meaning_model="off",
        obstacles=jobs.obstacles(job),
        warnings=[
            *_crowd_warnings(job, smallest),
            *_gold_warnings(job),
            *launch_warnings.about_money(job, pairs, probation, cost.low, cost.high),
            *sizing.warnings(most),
            *launch_warnings.about_the_link(job, smallest),
        ],
        sittings=sittings,
        suggested_sitting=sizing.suggest(most, smallest),
    )


def _crowd_warnings(job: Job, smallest: int) -> list[str]:
    if job.crowd_size is not None or smallest == 1:
        return []
    writer = ", besides its writer" if smallest > job.raters else ""
    return [
        f"Each pair needs {job.raters} different {'person' if job.raters == 1 else 'people'}{writer}, so with fewer "
        f"than {smallest} the job cannot finish. Enter the crowd size that you expect, or lower the raters."
    ]


def _gold_warnings(job: Job) -> list[str]:
    if not job.uses_gold and gold.units(job.pk).filter(open=True).exists():
        return ["Gold is uploaded but off, so nobody would be checked. Set a probation and a gold rate."]
    return [] if gold_units.shortfall(job) else launch_warnings.about_probation(job)
