"""How well the judges of people's paraphrases agree.

Voting goes on while judges disagree, so an alpha over all votes would measure the stopping rule too. It is taken
from the first two votes, which every question gets.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from django.db.models import Q

from acquisition.campaigns.verdicts import votes_in
from acquisition.models import Campaign
from acquisition.reports.shapes import PLACES, Agreement
from acquisition.reports.sums import Row
from hits.models import Assignment
from scoring.agreement import alpha_from_counts


def asks_twice(campaign: Campaign) -> bool:
    """Where one vote can decide, only some questions get a second, and not by chance."""
    return min(campaign.vote_lead or campaign.max_votes, campaign.max_votes) > 1


def of_kind(campaign: Campaign, groups: Sequence[Row], kind: str) -> Agreement:
    """`groups` are those of `sums.paraphrases`."""
    tallies = [(group[f"{kind}_yes"], group[f"{kind}_no"], group["n"]) for group in groups]
    items: Counter[int] = Counter()  # by the number of yeses among their first two votes
    if asks_twice(campaign):
        for yes, no, n in tallies:
            if yes + no > 1 and not (yes and no):
                items[2 if yes else 0] += n
        if any(yes and no for yes, no, _ in tallies):
            items.update(sum(votes) for votes in _first_two_of_disputed(campaign, kind) if len(votes) == 2)
    alpha = alpha_from_counts((yes, 2 - yes, n) for yes, n in sorted(items.items()))
    return {
        "alpha": None if alpha is None else round(alpha, PLACES),
        "items": items.total(),
        "votes": sum((yes + no) * n for yes, no, n in tallies),
    }


def _first_two_of_disputed(campaign: Campaign, kind: str) -> Iterator[list[bool]]:
    """Only here does the order of the votes matter, so only these are read."""
    disputed = campaign.sentences.filter(Q(**{f"{kind}_yes__gt": 0, f"{kind}_no__gt": 0}))
    task = campaign.task_for(kind)
    votes = Assignment.objects.filter(
        hit__pool=campaign.pk, hit__kind=task, hit__subject__in=disputed.values("id"), counted=True
    )
    in_order = votes.order_by("hit__subject", "id").values_list("hit__subject", "answer")
    for _, own in groupby(in_order.iterator(), itemgetter(0)):
        cast = (votes_in(task, answer) for _, answer in own if answer)
        yield list(islice((vote[kind] for vote in cast if kind in vote), 2))
