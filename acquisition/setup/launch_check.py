"""What launching a campaign would take, and what speaks against it."""

from dataclasses import dataclass

from django.contrib.auth.models import User

from acquisition.campaigns import estimates, meaning_trial
from acquisition.campaigns import method as campaigns
from acquisition.models import Campaign, Errand
from acquisition.setup import _warnings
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


def check(campaign: Campaign, user: User) -> LaunchCheck:
    """With the meaning check on, this also has the background worker try the model."""
    chains, smallest = campaign.chains.count(), estimates.smallest_crowd(campaign)
    workers = max(campaign.crowd_size or 0, smallest) if chains else 0
    low = estimates.effort(campaign, chains=chains, workers=workers, dispute=0, hidden_gold=False)
    high = estimates.effort(campaign, chains=chains, workers=workers, dispute=1)
    cost = Range(
        low.cost(campaign) + estimates.rewards(campaign, chains=chains, dispute=0, hidden_gold=False),
        high.cost(campaign) + estimates.rewards(campaign, chains=chains, dispute=1),
    )
    probation = estimates.effort(campaign, chains=0, workers=workers, dispute=0).cost(campaign)
    return LaunchCheck(
        sources=chains,
        paraphrases=chains * sum(estimates.paraphrases_by_round(campaign)),
        smallest_crowd=smallest,
        tasks=Range(low.total, high.total),
        hours=Range(round(low.hours, 2), round(high.hours, 2)),
        cost=cost,
        meaning_model=_meaning_model(campaign, user),
        obstacles=campaigns.obstacles(campaign),
        warnings=[
            *_warnings.about_probation(campaign),
            *_warnings.about_money(campaign, chains, probation, cost.low, cost.high),
        ],
    )


def _meaning_model(campaign: Campaign, user: User) -> str:
    if not campaign.meaning_check:
        return "off"
    if not meaning.is_installed():
        return "missing"
    states: dict[str, str] = {Errand.State.DONE: "ready", Errand.State.FAILED: "failed"}
    return states.get(meaning_trial.request(campaign, user).state, "loading")
