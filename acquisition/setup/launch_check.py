"""What launching a campaign or a job would take, and what speaks against it."""

from dataclasses import dataclass
from functools import singledispatch

from django.contrib.auth.models import User

from acquisition.campaigns import estimates, meaning_trial
from acquisition.campaigns import method as campaigns
from acquisition.jobs import estimates as job_estimates
from acquisition.jobs import method as jobs
from acquisition.models import Campaign, Errand, Job, JobPair, Study
from acquisition.setup import machine_settings
from acquisition.studies.sitting_sizes import Sizing, Terms
from acquisition.troubles import listing
from acquisition.troubles.finding import Estimate
from hits.models import Recruiter
from hits.pay import money
from scoring import meaning


@dataclass(frozen=True)
class Range:
    low: float
    high: float


@dataclass(frozen=True)
class LaunchCheck:
    sources: int
    paraphrases: int
    smallest_crowd: int
    tasks: Range
    hours: Range
    cost: Range  # in millionths
    meaning_model: str  # off, missing, loading, ready or failed
    obstacles: list[str]  # these stop the launch
    warnings: list[str]
    sittings: Range | None = None  # with a platform, if all the work is done there
    suggested_sitting: Terms | None = None
    machine_texts: int = 0  # the tasks and the cost hold their judging
    tokens: Range | None = None  # the part of the cost that is for priced writers' calls


@singledispatch
def check(study: Study, user: User) -> LaunchCheck:
    raise NotImplementedError


@check.register
def _of_campaign(campaign: Campaign, user: User) -> LaunchCheck:
    """With the meaning check on, this also has the background worker try the model."""
    chains, smallest = campaign.chains.count(), estimates.smallest_crowd(campaign)
    workers = max(campaign.crowd_size or 0, smallest) if chains else 0
    low = estimates.effort(campaign, chains=chains, workers=workers, dispute=0, hidden_gold=False)
    high = estimates.effort(campaign, chains=chains, workers=workers, dispute=1)
    least, probable, most = (
        estimates.effort(campaign, chains=chains, workers=0, dispute=dispute, hidden_gold=dispute > 0).tasks
        for dispute in (0, estimates.PROBABLE_DISPUTE, 1)
    )
    sizing, sittings = _sizing(campaign), None
    if sizing.recruiter.pk and chains:
        fewest = min(smallest, (campaign.vote_lead or campaign.max_votes) + 1)
        one_by_one = campaign.rounds * (campaign.paraphrases_per_input + campaign.max_votes)
        last = 2 * smallest if sizing.recruiter.work_minutes else one_by_one
        sittings = Range(*sizing.range(least, probable, most, fewest_people=fewest, last=last))
        low = estimates.effort(campaign, chains=chains, workers=fewest, dispute=0, hidden_gold=False)
        high = estimates.effort(campaign, chains=chains, workers=int(sittings.high), dispute=1)
    cost = _with_rewards(Range(low.cost(campaign), high.cost(campaign)), sizing, sittings)
    tokens = Range(*machine_settings.token_cost(campaign))
    cost = Range(cost.low + tokens.low, cost.high + tokens.high)
    probation = estimates.effort(campaign, chains=0, workers=workers, dispute=0).cost(campaign)
    paraphrases = chains * sum(estimates.paraphrases_by_round(campaign))
    estimate = Estimate(chains, smallest, probation, cost.low, cost.high, sizing, probable)
    return LaunchCheck(
        sources=chains,
        paraphrases=paraphrases,
        smallest_crowd=smallest,
        tasks=Range(low.total, high.total),
        hours=Range(low.hours(sizing.seconds), high.hours(sizing.seconds)),
        cost=cost,
        meaning_model=_meaning_model(campaign, user),
        obstacles=campaigns.obstacles(campaign),
        warnings=listing.before_launch(campaign, estimate),
        sittings=sittings,
        suggested_sitting=sizing.suggest(probable, smallest),
        machine_texts=round(campaign.machine_writers * paraphrases + campaign.candidates_a_source * chains),
        tokens=tokens if tokens.high else None,
    )


@check.register
def _of_job(job: Job, user: User) -> LaunchCheck:
    """Its `sources` are the pairs at hand, and its `paraphrases` those and the ones to be written."""
    smallest = job_estimates.smallest_crowd(job)
    given = job.pairs.filter(collected=False, state=JobPair.State.READY).count()
    pairs = given + job.collect
    workers = max(job.crowd_size or 0, smallest) if pairs else 0
    low, high = (job_estimates.tasks(job, workers=workers, hidden_gold=hidden) for hidden in (False, True))
    least, most = (job_estimates.tasks(job, workers=0, hidden_gold=hidden) for hidden in (False, True))
    sizing, sittings = _sizing(job), None
    if sizing.recruiter.pk and pairs:
        sittings = Range(*sizing.range(least, most, most, fewest_people=smallest, last=2 * smallest))
    cost = _with_rewards(Range(job_estimates.cost(job, low), job_estimates.cost(job, high)), sizing, sittings)
    probation = job_estimates.cost(job, {job.kind: workers * job.gold_min_seen})
    return LaunchCheck(
        sources=given,
        paraphrases=pairs,
        smallest_crowd=smallest,
        tasks=Range(sum(low.values()), sum(high.values())),
        hours=Range(job_estimates.hours(low), job_estimates.hours(high)),
        cost=cost,
        meaning_model="off",
        obstacles=jobs.obstacles(job),
        warnings=listing.before_launch(job, Estimate(pairs, smallest, probation, cost.low, cost.high, sizing, most)),
        sittings=sittings,
        suggested_sitting=sizing.suggest(most, smallest),
    )


def _sizing(study: Study) -> Sizing:
    return Sizing(study, Recruiter.objects.filter(pool=study.pk, enabled=True).first())


def _with_rewards(cost: Range, sizing: Sizing, sittings: Range | None) -> Range:
    each = money.with_fee(sizing.study, sizing.recruiter.reward)
    return Range(cost.low + each * sittings.low, cost.high + each * sittings.high) if sittings else cost


def _meaning_model(campaign: Campaign, user: User) -> str:
    if not campaign.meaning_check:
        return "off"
    if not meaning.is_installed():
        return "missing"
    states: dict[str, str] = {Errand.State.DONE: "ready", Errand.State.FAILED: "failed"}
    return states.get(meaning_trial.request(campaign, user).state, "loading")
