"""Changes to a campaign that would make it cheaper, and starting with a few sources."""

import math
from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

from acquisition.models import Campaign
from acquisition.studies import price
from acquisition.studies.sitting_sizes import Sizing
from hits.pay import money

SHOWN = 3
FIRST_SOURCES = 10
_WORTH_SHOWING = 0.02  # of the cost
_LONGER = 30  # minutes


class Choice(NamedTuple):
    label: str
    catch: str  # what is given up for it
    settings: dict[str, Any]
    terms: dict[str, Any]  # of the platform's sittings

    @property
    def key(self) -> str:
        """It holds the new values, so a page that is out of date cannot apply another change than it showed."""
        return " ".join(f"{name}={value}" for name, value in (self.settings | self.terms).items())


class Saving(NamedTuple):
    choice: Choice
    amount: int
    each: int  # what a paraphrase would then cost


def _choices(campaign: Campaign, sizing: Sizing) -> Iterator[Choice]:
    recruiter = sizing.recruiter
    if campaign.check_grammar and not campaign.checks_together:
        yield Choice("Judge grammar and meaning on one page", "The paper used two tasks.", {"checks": "together"}, {})
    if campaign.max_votes > 3:
        yield Choice("Stop at 3 votes", "A few more close verdicts go wrong.", {"max_votes": 3}, {})
    if campaign.rounds > 1:
        catch = "You get fewer paraphrases, and the last are closer to their source."
        yield Choice("One round fewer", catch, {"rounds": campaign.rounds - 1}, {})
    if campaign.gold_rate and (campaign.gold_on_every_page or not campaign.gold_clean_start):
        less = {"gold_clean_start": campaign.gold_clean_start or 4, "gold_on_every_page": False}
        yield Choice("Ask fewer gold questions", "A careless worker is found a little later.", less, {})
    if recruiter.pk and recruiter.submission_parameter and not recruiter.repeat:
        catch = "The corpus has fewer writers. This takes half of the places to go to people who return."
        yield Choice("Let people come back", catch, {}, {"repeat": True})
    if recruiter.pk and recruiter.work_minutes and recruiter.work_minutes < _LONGER:
        reward = math.ceil(recruiter.reward * _LONGER / recruiter.work_minutes / money.CENT) * money.CENT
        catch = "The hourly rate stays. The corpus has fewer writers."
        yield Choice(f"Sessions of {_LONGER} minutes", catch, {}, {"work_minutes": _LONGER, "reward": reward})


def find(sizing: Sizing, chains: int, tokens: int) -> list[Saving]:
    """The biggest first, each taken alone. Launching freezes most of these, so only a draft has any."""
    campaign, found = sizing.study, []
    if not isinstance(campaign, Campaign) or campaign.state != Campaign.State.DRAFT:
        return []
    now = price.likely(sizing, chains, tokens).cost
    for choice in _choices(campaign, sizing):
        changed, recruiter = copy(campaign), copy(sizing.recruiter)
        vars(changed).update(choice.settings)
        vars(recruiter).update(choice.terms)
        then = price.likely(Sizing(changed, recruiter, sizing.seconds), chains, tokens)
        if now - then.cost > _WORTH_SHOWING * now:
            found.append(Saving(choice, now - then.cost, then.per_paraphrase or 0))
    return sorted(found, key=lambda saving: -saving.amount)[:SHOWN]


def budget(sizing: Sizing, chains: int, likely: int, high: float) -> Choice | None:
    """A budget for the first few of many sources, or after launch one for all, if the present one falls short.

    A chain starts only if the budget can finish it, so a small budget is a pilot whose work is kept.
    """
    study = sizing.study
    if study.state == Campaign.State.DRAFT:
        amount = _whole(price.likely(sizing, FIRST_SOURCES).cost)
        if chains < 3 * FIRST_SOURCES or not amount or (study.budget is not None and study.budget <= amount):
            return None
        catch = (
            f"This sets the budget to {money.in_words(study, amount)}. The campaign pauses when that is spent, and "
            "this page then prices the whole from the times that people really took. Their work is kept."
        )
        return Choice(f"Start with about {FIRST_SOURCES} sources", catch, {"budget": amount}, {})
    if study.state == Campaign.State.FINISHED or study.budget is None or study.budget >= likely:
        return None
    catch = "That is the high end of the range. Only what the work needs is spent."
    return Choice(f"Raise the budget to {money.in_words(study, _whole(high))}", catch, {"budget": _whole(high)}, {})


def _whole(micros: float) -> int:
    return min(math.ceil(micros / money.UNIT) * money.UNIT, money.LARGEST)
