"""What a campaign's settings imply, before anyone has worked on it."""

import math
import statistics
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass

import scoring
from acquisition.campaigns.utterances import slot_values
from acquisition.models import CHECK, GRAMMAR, MEANING, WRITE, Campaign
from hits.pay import money, timing

SECONDS = {kind: timing.ASSUMED[kind] for kind in (WRITE, GRAMMAR, MEANING, CHECK)}
PROBABLE_DISPUTE = 1 / 3  # see `effort`
_SAMPLE = 200  # sources


@dataclass(frozen=True)
class Effort:
    """Paid tasks by kind."""

    tasks: dict[str, float]

    @property
    def total(self) -> int:
        return round(sum(self.tasks.values()))

    def hours(self, seconds: Mapping[str, float]) -> float:
        return round(sum(seconds[kind] * count for kind, count in self.tasks.items()) / 3600, 2)

    def cost(self, campaign: Campaign) -> int:
        prices = {kind: money.with_fee(campaign, money.price(campaign, kind)) for kind in self.tasks}
        return math.ceil(round(sum(prices[kind] * count for kind, count in self.tasks.items()), 3))


def mean_words(campaign: Campaign) -> float | None:
    """Of a sample of the sources. Their keys are hashes, so the order of the file does not sway it."""
    chains = campaign.chains.order_by("key")[:_SAMPLE]
    lengths = [len(scoring.tokenize(slot_values.of(campaign, chain).text)) for chain in chains]
    return statistics.fmean(lengths) if lengths else None


def blind_writers(campaign: Campaign, first: int = 1) -> int:
    """The people who must not see the source, for the rounds from `first` on. Nobody rewrites their own text."""
    return campaign.paraphrases_per_input + (max(first, 2) < campaign.rounds)


def smallest_crowd(campaign: Campaign) -> int:
    """The fewest people, none of them excluded, who can finish however the votes fall."""
    writers, judges = campaign.paraphrases_per_input, campaign.max_votes
    if campaign.independence == Campaign.Independence.NONE or not writers:
        return max(writers, judges)
    if campaign.independence == Campaign.Independence.FRESH_EYES:
        # Equivalence judges see the source, so each later round needs writers who have not judged.
        return max(writers, judges + 1) + (campaign.rounds - 1) * writers
    if campaign.judge_columns and (campaign.state == Campaign.State.DRAFT or campaign.guards_answers):
        return max(writers, judges + 1) + blind_writers(campaign)  # who have never seen what only judges see
    return max(writers + (campaign.rounds > 1), judges + 1)


def paraphrases_by_round(campaign: Campaign) -> list[int]:
    """For one chain in which every round has survivors."""
    counts, inputs = [], 1
    for _ in range(campaign.rounds):
        counts.append(inputs * campaign.paraphrases_per_input)
        inputs = min(counts[-1], campaign.keep or counts[-1])
    return counts


def judged_in_a_chain(campaign: Campaign, dispute: float = PROBABLE_DISPUTE) -> float:
    written = paraphrases_by_round(campaign)
    judged = written[-1] if campaign.validate == Campaign.Validate.END else sum(written)
    if campaign.validate != Campaign.Validate.BEST_FIRST:
        return judged
    fewest = sum(min(count, campaign.keep or count) for count in written)
    return fewest + dispute * (judged - fewest)


def judged_for_a_source(campaign: Campaign, dispute: float = PROBABLE_DISPUTE) -> float:
    """People's texts, each writer's and the uploaded ones."""
    return judged_in_a_chain(campaign, dispute) * (1 + campaign.machine_writers) + campaign.candidates_a_source


def without_machines(campaign: Campaign) -> Campaign:
    alone = copy(campaign)
    alone.machine_writers = alone.candidates_a_source = 0
    return alone


def effort(campaign: Campaign, *, chains: int, workers: int, dispute: float, hidden_gold: bool = True) -> Effort:
    """The paid tasks of so many chains and newcomers, with the judging of machines' texts on the same sources.

    At `dispute` 0 all paraphrases pass on the fewest votes; at 1 all take the most. Retries are left out.

    Without `hidden_gold`, the only gold is probation: a small crowd soon has seen every unit.
    """
    written, judged = paraphrases_by_round(campaign), judged_for_a_source(campaign, dispute)
    least = min(campaign.vote_lead or campaign.max_votes, campaign.max_votes)
    votes = chains * judged * (least + dispute * (campaign.max_votes - least))
    judging = [kind for kind in campaign.kinds if kind != WRITE]
    each_kind = votes / (1 - campaign.gold_rate * hidden_gold) + workers * campaign.gold_min_seen / len(judging)
    return Effort({WRITE: chains * sum(written), **dict.fromkeys(judging, each_kind)})


def topic_cost(campaign: Campaign) -> int:
    """What one chain will probably cost at most: it starts only if the budget has this much to spare."""
    return effort(campaign, chains=1, workers=0, dispute=PROBABLE_DISPUTE).cost(campaign)


def added_round(campaign: Campaign, *, finished: int, unfinished: int) -> Effort:
    """What one more round would probably add to these chains."""
    campaign = copy(campaign)
    campaign.candidates_a_source = 0  # they have no rounds
    longer = copy(campaign)
    longer.rounds += 1
    before, after = (effort(each, chains=1, workers=0, dispute=PROBABLE_DISPUTE).tasks for each in (campaign, longer))
    tasks = {kind: (finished + unfinished) * (after[kind] - before[kind]) for kind in after}
    if campaign.validate == Campaign.Validate.END:  # finished chains will be judged a second time
        for kind in tasks.keys() - {WRITE}:
            tasks[kind] += finished * before[kind]
    return Effort(tasks)


def rewards_for(campaign: Campaign, work: Effort) -> int:
    """What a recruiting platform's sittings would add to the prices, if all this work were done in them."""
    a_chain = effort(campaign, chains=1, workers=0, dispute=PROBABLE_DISPUTE).tasks
    chains = sum(work.tasks.values()) / (sum(a_chain.values()) or math.inf)
    return round(money.with_fee(campaign, campaign.topic_reward) * chains)
