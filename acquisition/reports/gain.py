"""What each later round gained on round 1. `docs/reports.md` defines each figure.

Each source is compared with itself, as the sources that reach a later round are no fair sample of those in round 1.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

from django.db.models import Count

from acquisition.campaigns import top_ups
from acquisition.models import Campaign, Sentence
from acquisition.reports import shapes, sums
from scoring import set_diversity, tokenize
from scoring.intervals import Sums, mean_from_sums
from scoring.round_gain import of_acceptance, of_diversity

MOST_SOURCES, MOST_ROUNDS, MOST_A_ROUND = 500, 10, 5  # for diversity, whose pairs grow with the square of the texts


def by_round(campaign: Campaign, rounds: Sequence[shapes.Round], averaged: Sequence[str]) -> list[shapes.Gain]:
    """An entry for each round from 2, over the paraphrases with the `averaged` statuses."""
    found: dict[tuple[int, str], list[Sums]] = defaultdict(list)
    if any(row["written"] for row in rounds[1:]):
        for number, name, part in (*_from_sums(campaign, averaged), *_diversity(campaign, averaged)):
            found[number, name].append(part)

    further = _top_up_texts(campaign, averaged) if found else Counter[int]()

    def mean(number: int, name: str) -> shapes.Mean | None:
        gain = mean_from_sums(found[number, name])
        return shapes.mean(gain and gain.within(-1.0, 1.0))

    def sources(number: int, name: str) -> int:
        return sum(part.sources for part in found[number, name])

    return [
        {
            "round": (number := row["round"]),
            "cost": row["cost"],
            "sources": sources(number, "pinc"),
            "pinc": mean(number, "pinc"),
            "lesk_divergence": mean(number, "lesk_divergence"),
            "ngram_distance": mean(number, "ngram_distance"),
            "ngram_distance_sources": sources(number, "ngram_distance"),
            "acceptance": mean(number, "acceptance"),
            "acceptance_sources": sources(number, "acceptance"),
            "top_up_texts": further[number],
        }
        for row in rounds[1:]
    ]


def _top_up_texts(campaign: Campaign, averaged: Sequence[str]) -> Counter[int]:
    """By round: how many texts a top-up added to round 1 of the sources that have a text in that round."""
    found = Counter[int]()
    if not campaign.chains.filter(target__gt=0).exists():
        return found
    texts = campaign.sentences.filter(status__in=averaged, chain__target__gt=0).order_by()
    further = dict(texts.filter(assignment__hit__attempt__gte=top_ups.FIRST).values_list("chain").annotate(Count("id")))
    for chain, number in texts.filter(round__gt=1).values_list("chain", "round").distinct():
        found[number] += further.get(chain, 0)
    return found


def _from_sums(campaign: Campaign, averaged: Sequence[str]) -> Iterator[tuple[int, str, Sums]]:
    # Under the other rules, whether a text is judged depends on its round or its score.
    judges_all = campaign.validate == Campaign.Validate.EACH_ROUND
    for row in sums.against_round_1(campaign, averaged):
        number, sources = row["round"], row["n"]
        for name in sums.GAINED if row["paired"] else ():
            total, squares = (row[f"{name}_{moment}"] / sums.SCALE for moment in ("sum", "squares"))
            yield number, name, Sums(1, row["paired"], total, squares)
        if judges_all and row["passed"] is not None and row["first_passed"] is not None:
            total, weight = of_acceptance(row["first_passed"], row["passed"], campaign.paraphrases_per_input)
            if weight:
                yield number, "acceptance", Sums(weight, sources, sources * total, sources * total**2)


def _diversity(campaign: Campaign, averaged: Sequence[str]) -> Iterator[tuple[int, str, Sums]]:
    went_on = list(campaign.chains.filter(round__gt=1).order_by("id").values_list("id", flat=True))
    sample = went_on[:: ceil(len(went_on) / MOST_SOURCES) or 1]
    found = Sentence.objects.filter(chain__in=sample, status__in=averaged, round__lte=MOST_ROUNDS)
    chains: dict[int, dict[int, list[set_diversity.Grams]]] = defaultdict(lambda: defaultdict(list))
    for chain, number, text in found.order_by("chain", "id").values_list("chain", "round", "text"):
        if len(texts := chains[chain][number]) < MOST_A_ROUND:
            texts.append(set_diversity.grams(tokenize(text)))
    for texts_by_round in chains.values():
        for number, gain in of_diversity(texts_by_round).items():
            yield number, "ngram_distance", Sums(1, 1, gain, gain**2)
