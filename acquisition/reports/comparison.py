"""People beside each system, under the same judges. `docs/machines.md` defines each figure.

A source's paraphrases are alike, so each figure is a ratio of sums over sources, and its interval is over sources.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from math import inf
from statistics import fmean
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from acquisition.campaigns import estimates, verdicts
from acquisition.db import batching
from acquisition.exports import rows
from acquisition.machines import systems
from acquisition.models import GRAMMAR, MACHINE, MEANING, Campaign, Chain, Output, Sentence, System
from acquisition.reports import completion, shapes, side_texts
from acquisition.reports.side_texts import VOTES
from hits.models import Assignment, Hit, Sitting
from hits.pay import money, spending, timing
from scoring import set_diversity, tokenize
from scoring.intervals import difference_over_sources, mean_over_sources, share_over_sources

Status = Sentence.Status
MOST_SOURCES, MOST_A_SOURCE = 1000, 10  # for diversity
_SCORES = ("pinc", "bleu_divergence", "lesk_divergence", "meaning")
_USABLE = "usable"  # the check before grammar and meaning: an output is a text, and a new one


@dataclass
class _Side:
    """People or one system. A source is known by the id of people's chain."""

    system: System | None
    chains: QuerySet[Chain]
    source_of: dict[int, int]  # by chain
    # By figure and source: the numerator and the denominator.
    sums: dict[Hashable, dict[int, list[float]]] = field(default_factory=lambda: defaultdict(dict))
    statuses: Counter[str] = field(default_factory=Counter)
    averaged: Counter[int] = field(default_factory=Counter)  # by round
    accepted: Counter[int] = field(default_factory=Counter)  # by source
    rewritten: set[int] = field(default_factory=set)
    unusable: int = 0
    ruled: int = 0
    votes: dict[int, int] = field(default_factory=dict)  # the counted ones, by judge

    def add(self, figure: Hashable, source: int, above: float, below: float = 1) -> None:
        pair = self.sums[figure].setdefault(source, [0, 0])
        pair[0], pair[1] = pair[0] + above, pair[1] + below

    @property
    def sentences(self) -> QuerySet[Sentence]:
        return Sentence.objects.filter(chain__in=self.chains.values("id"))


def compare(campaign: Campaign, origin: str | None, averaged: Sequence[str]) -> list[shapes.Compared]:
    """People first. `origin` is theirs, and divergence is over the paraphrases with the `averaged` statuses."""
    sides = [_side(None, campaign.chains.all())]
    sides += [_side(system, system.chains.all()) for system in campaign.systems.order_by("id")]
    for side in sides:
        _add_paraphrases(campaign, side, averaged)
        _add_unusable(side)
        votes = rows.published_votes(campaign).filter(counted=True, hit__topic__in=side.chains.values("id"))
        side.votes = dict(votes.values_list("worker").annotate(n=verdicts.VOTES_CAST))
    _add_costs(campaign, sides)
    for side, sample in _equal_samples(sides, least=2):
        for source, texts in sample.items():
            grams = [set_diversity.grams(tokenize(text)) for text in texts]
            side.add("ngram_distance", source, fmean(set_diversity.distance(*pair) for pair in combinations(grams, 2)))
    samples = {id(side): sample for side, sample in _equal_samples(sides, least=1)}
    return [_row(campaign, side, sides[0], origin, samples.get(id(side), {})) for side in sides]


def _side(system: System | None, chains: QuerySet[Chain]) -> _Side:
    return _Side(system, chains, {pk: original or pk for pk, original in chains.values_list("id", "original")})


def _add_paraphrases(campaign: Campaign, side: _Side, averaged: Sequence[str]) -> None:
    @cache
    def decided(*votes: Any) -> dict[str, bool]:
        return side_texts.decided(campaign, Sentence(**dict(zip(VOTES, votes, strict=True))))

    rows = side.sentences.values("id", "chain", "round", "status", "length_ratio", *_SCORES, *VOTES)
    for row in batching.in_batches(rows):
        source, status = side.source_of.get(row["chain"]), row["status"]
        if source is None:  # its chain has opened since the count began
            continue
        side.statuses[status] += 1
        side.ruled += any(row[f"{kind}_ruling"] is not None for kind in (GRAMMAR, MEANING))
        side.rewritten.add(source)
        if status != Status.WITHDRAWN:
            side.add(_USABLE, source, status != Status.DUPLICATE)
        if status not in (Status.WITHDRAWN, Status.DUPLICATE):
            # Not by status: that shows a failure at once, and a pass only when the other check is done too.
            for kind, verdict in decided(*(row[name] for name in VOTES)).items():
                side.add(kind, source, verdict)
        if status == Status.ACCEPTED:
            side.accepted[source] += 1
            side.add("length_kept", source, row["length_ratio"])
            side.add("cost", source, 0)
        if status in averaged:
            side.averaged[row["round"]] += 1
            for score in (score for score in _SCORES if row[score] is not None):
                side.add((row["round"], score), source, row[score])


def _add_unusable(side: _Side) -> None:
    for source, number in side_texts.unusable(side.system).values_list("original").annotate(Count("id")):
        side.add(_USABLE, source, 0, number)
        side.rewritten.add(source)
        side.unusable += number


def _add_costs(campaign: Campaign, sides: Sequence[_Side]) -> None:
    """Writing and judging, with their share of sittings, and tokens. Gold and the like serve all sides alike."""
    done = campaign.assignments.filter(state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK)
    done = done.annotate(in_sitting=Exists(Sitting.objects.filter(worker=OuterRef("worker"))))
    groups = sorted(done.values_list("hit__topic", "hit__kind", "in_sitting").annotate(Count("id"), Sum("cost")))
    rewards, seconds = spending.rewards_for_work(campaign), Counter[str]()
    for _, kind, in_sitting, tasks, _ in groups:
        seconds[timing.use_of(kind)] += in_sitting * tasks * estimates.SECONDS[kind]
    side_of = {chain: side for side in sides for chain in side.source_of}
    for chain, kind, in_sitting, tasks, cost in groups:
        use = timing.use_of(kind)
        share = rewards[use] * tasks * estimates.SECONDS[kind] / seconds[use] if in_sitting else 0
        if side := side_of.get(chain):
            side.add("cost", side.source_of[chain], (cost + share) / money.UNIT, 0)
    for side in sides:
        if system := side.system:
            used = system.outputs.values_list("original").order_by("original")
            for source, cost in used.annotate(tokens=Sum("cost", default=0)):
                side.add("cost", source, cost / money.UNIT, 0)


def _equal_samples(sides: Sequence[_Side], *, least: int) -> Iterator[tuple[_Side, dict[int, list[str]]]]:
    """The same sources for each side, and as many accepted paraphrases of each, at least `least`.

    A side that has so many on fewer than half as many sources as people is left out: it would shrink every sample.
    """
    reach = [sum(number >= least for number in side.accepted.values()) for side in sides]
    able = [side for side, sources in zip(sides, reach, strict=True) if sources and 2 * sources >= reach[0]]
    sizes = {source: min(side.accepted[source] for side in able) for source in sorted(able[0].accepted)} if able else {}
    shared = set([source for source, size in sizes.items() if size >= least][:MOST_SOURCES])
    for side in able:
        texts = defaultdict(list)
        chains = [chain for chain, source in side.source_of.items() if source in shared]
        accepted = Sentence.objects.filter(chain__in=chains, status=Status.ACCEPTED)
        for chain, text in accepted.values_list("chain", "text"):
            texts[side.source_of[chain]].append(text)
        drawn = {
            source: sorted(found, key=_lot)[: min(sizes[source], MOST_A_SOURCE)] for source, found in texts.items()
        }
        yield side, {source: found for source, found in drawn.items() if len(found) >= least}


def _lot(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _row(
    campaign: Campaign, side: _Side, people: _Side, origin: str | None, sample: dict[int, list[str]]
) -> shapes.Compared:
    def mean(figure: Hashable, most: float = 1.0) -> shapes.Mean | None:
        found = mean_over_sources(side.sums[figure])
        return shapes.mean(found and found.within(0.0, most))

    def share(*checks: str) -> shapes.Mean | None:
        return shapes.mean(share_over_sources(*(side.sums[check] for check in checks)))

    def tally(kind: str) -> dict[str, int]:
        yes, judged = (round(sum(pair[place] for pair in side.sums[kind].values())) for place in (0, 1))
        return {"yes": yes, "no": judged - yes}

    chains = completion.of_chains(campaign, side.chains)
    texts, system = [text for found in sample.values() for text in found], side.system
    rounds = range(1, (1 if system and not system.is_writer else campaign.rounds) + 1)
    return {
        "id": system.pk if system else None,
        "name": system.name if system else systems.PEOPLE,
        "origin": MACHINE if system else origin,
        "kind": "people" if not system else "writer" if system.is_writer else "uploaded",
        "dropped": bool(system and system.dropped),
        "sources": len(side.rewritten),
        **chains,
        "open_chains": chains["chains"]["open"],
        "written": side.statuses.total(),
        "unusable": side.unusable,
        "accepted": side.statuses[Status.ACCEPTED],
        "statuses": {status: side.statuses[status] for status in Status.values},
        "verdicts": {kind: tally(kind) for kind in campaign.judged_on},
        "ruled": side.ruled,
        "votes": sum(side.votes.values()),
        "shared_votes": sum(votes for judge, votes in side.votes.items() if judge in people.votes),
        "grammatical": share(GRAMMAR) if campaign.check_grammar else None,
        "equivalent": share(MEANING),
        "acceptance": share(_USABLE, GRAMMAR, MEANING),
        "rounds": [
            {"round": n, "averaged": side.averaged[n], **{score: mean((n, score)) for score in _SCORES}} for n in rounds
        ],
        "diversity": {
            "texts": len(texts),
            "vocabulary": len({token for text in texts for token in tokenize(text)}) if texts else None,
            "sources": len(side.sums.get("ngram_distance", ())),
            "ngram_distance": mean("ngram_distance"),
        },
        "length_kept": mean("length_kept", inf),
        "cost": money.to_text(round(sum(above for above, _ in side.sums.get("cost", {}).values()) * money.UNIT)),
        "cost_per_accepted": mean("cost", inf),
        "difference": _difference(campaign, side, people, rounds) if system else None,
        "writer": usage(system) if system and system.is_writer else None,
    }


def _difference(campaign: Campaign, side: _Side, people: _Side, rounds: range) -> shapes.Difference:
    def of(*figures: Hashable, most: float = 1.0) -> shapes.Mean | None:
        found = difference_over_sources(*([each.sums[figure] for figure in figures] for each in (side, people)))
        return shapes.mean(found and found.within(-most, most))

    return {
        "sources": len(side.rewritten & people.rewritten),
        "grammatical": of(GRAMMAR) if campaign.check_grammar else None,
        "equivalent": of(MEANING),
        "acceptance": of(_USABLE, GRAMMAR, MEANING),
        "rounds": [{"round": n, **{score: of((n, score)) for score in _SCORES}} for n in rounds],
        "ngram_distance": of("ngram_distance"),
        "length_kept": of("length_kept", most=inf),
        "cost_per_accepted": of("cost", most=inf),
    }


def usage(writer: System) -> dict[str, Any]:
    outcomes = dict(writer.outputs.values_list("outcome").annotate(Count("id")))
    tokens = writer.outputs.aggregate(**{name: Sum(f"{name}_tokens", default=0) for name in ("prompt", "completion")})
    return {
        "model": writer.model,
        "calls": {outcome: outcomes.get(outcome, 0) for outcome in Output.Outcome.values},
        "prompt_tokens": tokens["prompt"],
        "completion_tokens": tokens["completion"],
        "token_cost": money.to_text(writer.outputs.aggregate(total=Sum("cost", default=0))["total"]),
    }
