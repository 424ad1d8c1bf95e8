"""A campaign's figures. `docs/dashboard.md` defines each one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from django.db.models import Count

from acquisition.campaigns import _measuring, estimates, verdicts
from acquisition.campaigns.reconciling import METRICS
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.reports import _comparison, shapes, sums
from acquisition.reports.sums import Row
from hits import _spending, _timing, money
from hits.models import Worker
from scoring._breakdown import breakdown
from scoring.agreement import alpha_from_counts
from scoring.intervals import mean_interval_from_sums

Status = Sentence.Status
SET_ASIDE = (Status.DUPLICATE, Status.WITHDRAWN)
PLACES = 9
# Diversity is measured on at most so many paraphrases: few where it is only a by-product, so that reports stay quick.
_MOST_MEASURED, _FEW_MEASURED = 5_000, 500


def report(campaign: Campaign) -> shapes.Report:
    """Counts, cost, agreement, divergence and diversity, for JSON. The same state always gives the same report."""
    figures = _without_diversity(campaign)
    averaged = _averaged(figures["basis"])
    texts = _measuring.sample(campaign, averaged, _MOST_MEASURED if campaign._is_specialised else _FEW_MEASURED)
    figures["diversity"] = breakdown(texts, max(len(texts), sum(figures["statuses"][status] for status in averaged)))
    return figures


def _averaged(basis: str) -> list[Status]:
    return [Status.ACCEPTED] if basis == "accepted" else [status for status in Status if status != Status.WITHDRAWN]


def _without_diversity(campaign: Campaign) -> shapes.Report:
    groups = sums.paraphrases(campaign)
    counts, chains = _counts(groups), _chains(campaign)
    accepted = [group for group in groups if group["status"] == Status.ACCEPTED]
    # A campaign that judges only its last round accepts nothing before it, so there all that is written is averaged.
    basis = "written" if campaign.validate == Campaign.Validate.END else "accepted"
    averaged = _averaged(basis)
    best, costs = sums.best_of_chains(campaign, averaged), sums.cost_by_round(campaign)
    costs.update(_rewards_by_round(campaign))
    by_round: dict[int, list[Row]] = {number: [] for number in range(1, campaign.rounds + 1)}
    for group in groups:
        by_round.setdefault(group["round"], []).append(group)
    for_machines = costs.pop(sums._MACHINES, 0)
    figures: shapes.Report = {
        "state": campaign.state,
        "metric": campaign.metric,
        "basis": basis,
        **_workers(campaign),
        **chains,
        **counts,
        "funnel": _funnel(campaign, groups),
        "cost": _cost(campaign, counts["accepted"], sum(costs.values()), for_machines),
        "rounds": [
            {
                "round": number,
                **_counts(found),
                "cost": money.to_text(costs[number]),
                **_divergence([group for group in found if group["status"] in averaged]),
                "best": _mean(best[number], METRICS[campaign.charted_metric]),
            }
            for number, found in sorted(by_round.items())
        ],
        "agreement": {kind: _agreement(groups, kind) for kind in (GRAMMAR, MEANING)},
        "length": {
            "mean_ratio": _value(_mean(accepted, "length_ratio", spread=False)),
            "histogram": sums.lengths(campaign),
        },
    }
    if campaign.has_machines:
        figures["cost"]["machines"] = money.to_text(for_machines)
        figures["systems"] = _comparison.compare(campaign, figures["origin"], averaged)
    return figures


def _total(groups: Iterable[Row], column: str = "n") -> int:
    return sum(group[column] for group in groups)


def _counts(groups: Sequence[Row]) -> shapes.Counts:
    statuses = {status: _total(group for group in groups if group["status"] == status) for status in Status.values}
    return {
        "written": _total(groups),
        "accepted": statuses["accepted"],
        "advanced": _total(group for group in groups if group["advanced"]),
        "statuses": statuses,
    }


def _funnel(campaign: Campaign, groups: Sequence[Row]) -> dict[str, int]:
    distinct = [group for group in groups if group["status"] not in SET_ASIDE]
    return {
        "written": _total(groups),
        "distinct": _total(distinct),
        "grammatical": _total(group for group in distinct if _is_grammatical(campaign, group)),
        "equivalent": _total(group for group in distinct if group["status"] == Status.ACCEPTED),
    }


def _is_grammatical(campaign: Campaign, group: Row) -> bool:
    return bool(verdicts.verdict(campaign, Sentence(**{name: group[name] for name in sums.VOTES}), GRAMMAR))


def _mean(groups: Sequence[Row], column: str, *, spread: bool = True) -> shapes.Mean | None:
    squares = _total(groups, f"{column}_squares") / sums.SCALE if spread else 0
    found = mean_interval_from_sums(_total(groups), _total(groups, f"{column}_sum") / sums.SCALE, squares)
    if found is None:
        return None
    mean, low, high = (round(number, PLACES) for number in found)
    return {"mean": mean, "low": max(low, 0.0), "high": min(high, 1.0)}


def _value(mean: shapes.Mean | None) -> float | None:
    return mean["mean"] if mean else None


def _divergence(groups: Sequence[Row]) -> shapes.Divergence:
    means = {column: _mean(groups, column) for column in METRICS.values()}
    return {
        "averaged": _total(groups),
        "pinc": _value(means["pinc"]),
        "bleu_divergence": _value(means["bleu_divergence"]),
        "lesk_divergence": _value(means["lesk_divergence"]),
        "intervals": {column: [mean["low"], mean["high"]] if mean else None for column, mean in means.items()},
    }


def _agreement(groups: Sequence[Row], kind: str) -> shapes.Agreement:
    tallies: Counter[tuple[int, int]] = Counter()
    for group in groups:
        tallies[group[f"{kind}_yes"], group[f"{kind}_no"]] += group["n"]
    rows = [(yes, no, items) for (yes, no), items in sorted(tallies.items())]
    alpha = alpha_from_counts(rows)
    return {
        "alpha": None if alpha is None else round(alpha, PLACES),
        "items": sum(items for yes, no, items in rows if yes + no > 1),
        "votes": sum((yes + no) * items for yes, no, items in rows),
    }


def _chains(campaign: Campaign) -> shapes.Chains:
    """A round counts towards progress by the paraphrases that it asks for, and an ended chain counts whole.

    Closing a campaign does no work, so the chains that it cuts short count as they did before.
    """
    before = [0, *accumulate(estimates.paraphrases_by_round(campaign))]
    states = dict.fromkeys(["open", *Chain.End.values], 0)
    done = 0
    for end, number, chains in campaign.chains.values_list("end", "round").annotate(Count("id")):
        states[end or "open"] += chains
        whole = end not in ("", Chain.End.CLOSED)
        done += chains * before[-1 if whole else min(number - 1, campaign.rounds)]
    sources = sum(states.values())
    return {"sources": sources, "chains": states, "progress": round(done / (sources * before[-1] or 1), PLACES)}


def _workers(campaign: Campaign) -> shapes.Crowd:
    found = list(campaign.workers.filter(done__gt=0).values_list("simulated", "trust").annotate(Count("id")))
    origins = {"simulated" if simulated else "human" for simulated, _, _ in found}
    return {
        "origin": "mixed" if len(origins) > 1 else next(iter(origins), None),
        "workers": {trust: sum(n for _, theirs, n in found if theirs == trust) for trust in Worker.Trust.values},
    }


def _rewards_by_round(campaign: Campaign) -> Counter[int]:
    """What sittings spent on writing and judging, divided by the expected time of each round's tasks in them."""
    costs: Counter[int] = Counter()
    spent = +_spending.rewards_for_work(campaign)
    tasks = sums._tasks_in_sittings(campaign) if spent else {}
    for use, amount in spent.items():
        seconds: Counter[int] = Counter()
        for (number, kind), count in sorted(tasks.items()):
            seconds[number] += count * estimates.SECONDS[kind] * (_timing.use_of(kind) == use)
        costs.update(_spending.divide(amount, seconds) if seconds.total() else {})
    return costs


def _cost(campaign: Campaign, accepted: int, on_rounds: int, for_machines: int) -> shapes.Cost:
    by_use, budget = _spending.by_use(campaign), Campaign.objects.values_list("budget", flat=True).get(pk=campaign.pk)
    spent = sum(by_use.values())  # and not the pool's own figure, which may have moved on during the count
    return {
        "currency": campaign.currency,
        "spent": money.to_text(spent),
        "outside_rounds": money.to_text(spent - on_rounds),
        "budget": None if budget is None else money.to_text(budget),
        "per_accepted": money.to_text(round((spent - for_machines) / accepted)) if accepted else None,
        "by_use": {use: money.to_text(amount) for use, amount in by_use.items()},
    }
