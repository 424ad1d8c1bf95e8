"""How far the chains have come: people's, each system's, and all together."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from django.db.models import Case, Count, QuerySet, Value, When

from acquisition.campaigns import estimates, top_ups
from acquisition.models import Campaign, Chain
from acquisition.reports.shapes import PLACES, Completion

_STATES = ("open", *Chain.End.values)


def of_chains(campaign: Campaign, chains: QuerySet[Chain]) -> Completion:
    """A round counts towards progress by the paraphrases that it asks for, and an ended chain counts whole.

    Closing a campaign does no work, so the chains that it cuts short count as they did before.
    """
    before = [0, *accumulate(n or 1 for n in estimates.paraphrases_by_round(campaign))]  # 0 if only drafts are checked
    states = dict.fromkeys(_STATES, 0)
    done = 0
    chains = chains.annotate(standing=Case(When(top_ups.UNDER_WAY, then=Value("")), default="end"))
    for end, number, n in chains.values_list("standing", "round").annotate(Count("id")):
        states[end or "open"] += n
        whole = end not in ("", Chain.End.CLOSED)
        done += n * before[-1 if whole else min(number - 1, campaign.rounds)]
    return {"chains": states, "progress": round(done / (sum(states.values()) * before[-1] or 1), PLACES)}


def of_machines(campaign: Campaign) -> Completion:
    """Nothing more is wanted of a system that was dropped."""
    wanted = Chain.objects.filter(system__campaign=campaign.pk, system__dropped=False)
    return of_chains(campaign, wanted if campaign.has_machines else wanted.none())


def together(parts: Iterable[Completion]) -> Completion:
    states: Counter[str] = Counter()
    done = 0.0
    for part in parts:
        states.update(part["chains"])
        done += part["progress"] * sum(part["chains"].values())
    return {"chains": dict(states), "progress": round(done / (states.total() or 1), PLACES)}
