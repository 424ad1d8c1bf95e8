"""What launching a campaign or a job would take, and what speaks against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

from django.contrib.auth.models import User

from acquisition.campaigns import estimates, meaning_trial
from acquisition.campaigns import method as campaigns
from acquisition.jobs import estimates as job_estimates
from acquisition.jobs import method as jobs
from acquisition.models import Campaign, Errand, Job, JobPair, Study
from acquisition.setup import machine_settings, savings
from acquisition.studies import price
from acquisition.studies.sitting_sizes import Sizing, Terms
from acquisition.troubles import listing
from acquisition.troubles.finding import Estimate
from hits.errors import Refused
from hits.models import Recruiter
from hits.pay import money, timing
from scoring import meaning


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    def around(self, middle: float) -> "Range":
        return Range(min(self.low, middle), max(self.high, middle))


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
    likely: price.Likely
    task_seconds: dict[str, float]
    measured: bool  # whether some of those are the study's own medians
    sittings: Range | None = None  # with a platform, if all the work is done there
    suggested_sitting: Terms | None = None
    machine_texts: int = 0  # the tasks and the cost hold their judging
    tokens: Range | None = None  # the part of the cost that is for priced writers' calls
    cheaper: Sequence[savings.Saving] = ()
    other_budget: savings.Choice | None = None

    def choice(self, key: str) -> savings.Choice:
        for choice in (*(saving.choice for saving in self.cheaper), self.other_budget):
            if choice and choice.key == key:
                return choice
        raise Refused("Nothing was changed: that is done already, or the page was out of date. Look at it again.")


@singledispatch
def check(study: Study, user: User) -> LaunchCheck:
    raise NotImplementedError


@check.register
def _of_campaign(campaign: Campaign, user: User) -> LaunchCheck:
    """With the meaning check on, this also has the background worker try the model."""
    chains, smallest = campaign.chains.count(), estimates.smallest_crowd(campaign)
    workers = max(campaign.crowd_size or 0, smallest) if chains else 0
    # Someone who only writes has no probation.
    judges = min(workers, campaign.vote_lead or workers, campaign.max_votes) if campaign.check_writers else workers
    low = estimates.effort(campaign, chains=chains, workers=judges, dispute=0, hidden_gold=False)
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
        low = estimates.effort(campaign, chains=chains, workers=min(fewest, judges), dispute=0, hidden_gold=False)
        high = estimates.effort(campaign, chains=chains, workers=int(sittings.high), dispute=1)
    cost = _with_rewards(Range(low.cost(campaign), high.cost(campaign)), sizing, sittings)
    tokens = Range(*machine_settings.token_cost(campaign))
    likely = price.likely(sizing, chains, round(tokens.low)).at_least(round(cost.low + tokens.low))
    cost = Range(cost.low + tokens.low, cost.high + tokens.high).around(likely.cost)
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
        likely=likely,
        task_seconds={kind: sizing.seconds[kind] for kind in campaign.kinds},
        measured=timing.is_measured(campaign),
        cheaper=savings.find(sizing, chains, round(tokens.low)),
        other_budget=savings.budget(sizing, chains, likely.cost, cost.high),
        sittings=sittings and sittings.around(likely.sittings or 0),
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
    likely = price.of_tasks(sizing, least, pairs, smallest)
    cost = cost.around(likely.cost)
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
        likely=likely,
        task_seconds={kind: sizing.seconds[kind] for kind in job.kinds},
        measured=timing.is_measured(job),
        sittings=sittings and sittings.around(likely.sittings or 0),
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
