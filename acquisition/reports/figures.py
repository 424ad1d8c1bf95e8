"""A campaign's figures. `docs/reports.md` defines each one."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import Count

from acquisition.campaigns import estimates, verdicts
from acquisition.campaigns.new_sentences import METRICS
from acquisition.campaigns.utterances import diversity_sample
from acquisition.models import GRAMMAR, MEANING, Campaign, Sentence
from acquisition.models.study import origin
from acquisition.reports import agreement, comparison, completion, gain, shapes, sums
from acquisition.reports.shapes import PLACES
from acquisition.reports.sums import Row
from hits.models import Worker
from hits.pay import money, spending, timing
from scoring.breakdown import breakdown
from scoring.intervals import Sums, mean_from_sums

Status = Sentence.Status
SET_ASIDE = (Status.DUPLICATE, Status.WITHDRAWN)
# Diversity is measured on at most so many paraphrases: few where it is only a by-product, so that reports stay quick.
_MOST_MEASURED, _FEW_MEASURED = 5_000, 500


def report(campaign: Campaign) -> shapes.Report:
    """Counts, cost, agreement, divergence and diversity, for JSON. The same state always gives the same report."""
    groups = sums.paraphrases(campaign)
    counts, chains = _counts(groups), completion.of_chains(campaign, campaign.chains.all())
    lengths = _total((group for group in groups if group["status"] == Status.ACCEPTED), "length_ratio_sum") / sums.SCALE
    # A campaign that judges only its last round accepts nothing before it, so there all that is written is averaged.
    basis = "written" if campaign.validate == Campaign.Validate.END else "accepted"
    averaged = [Status.ACCEPTED] if basis == "accepted" else [status for status in Status if status != Status.WITHDRAWN]
    scores, (costs, saw_source) = sums.divergences(campaign, averaged), sums.work_by_round(campaign)
    costs.update(_rewards_by_round(campaign))
    by_round: dict[int, list[Row]] = {number: [] for number in range(1, campaign.rounds + 1)}
    for group in groups:
        by_round.setdefault(group["round"], []).append(group)
    judging_machines = costs.pop(sums.MACHINES, 0)
    rounds: list[shapes.Round] = [
        {
            "round": number,
            **_counts(found),
            "cost": money.to_text(costs[number]),
            "saw_source": saw_source[number],
            "averaged": _total(group for group in found if group["status"] in averaged),
            **_divergence({column: _mean(scores[number, column]) for column in METRICS.values()}),
            "best": _mean(scores[number, sums.BEST]),
        }
        for number, found in sorted(by_round.items())
    ]
    figures: shapes.Report = {
        "state": campaign.state,
        "metric": campaign.metric,
        "basis": basis,
        **_workers(campaign),
        "sources": sum(chains["chains"].values()),
        **chains,
        **counts,
        "funnel": _funnel(campaign, groups),
        "entry": {
            entry: _total(group for group in groups if (group["status"], group["entry"]) == (Status.ACCEPTED, entry))
            for entry in Sentence.Entry.values
        },
        "not_equivalent_only": _total(
            group
            for group in groups
            if group["status"] == Status.NOT_EQUIVALENT and not _is_grammatical(campaign, group)
        ),
        "cost": _cost(campaign, counts["accepted"], sum(costs.values()), judging_machines),
        "rounds": rounds,
        "gain": gain.by_round(campaign, rounds, averaged),
        "agreement": {kind: agreement.of_kind(campaign, groups, kind) for kind in (GRAMMAR, MEANING)},
        "length": {
            "mean_ratio": round(lengths / counts["accepted"], PLACES) if counts["accepted"] else None,
            "histogram": sums.lengths(campaign),
        },
    }
    if campaign.has_machines:
        figures["systems"] = comparison.compare(campaign, figures["origin"], averaged)
        figures["machines"] = completion.of_machines(campaign)
        figures["progress"] = completion.together([chains, figures["machines"]])["progress"]
    texts = diversity_sample.sample(campaign, averaged, _MOST_MEASURED if campaign.is_specialised else _FEW_MEASURED)
    figures["diversity"] = breakdown(texts, max(len(texts), sum(figures["statuses"][status] for status in averaged)))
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


def _mean(scores: Iterable[Sums]) -> shapes.Mean | None:
    found = mean_from_sums(scores)
    return shapes.mean(found and found.within(0.0, 1.0))


def _divergence(means: dict[str, shapes.Mean | None]) -> shapes.Divergence:
    values = {column: mean["mean"] if mean else None for column, mean in means.items()}
    return {
        "pinc": values["pinc"],
        "bleu_divergence": values["bleu_divergence"],
        "lesk_divergence": values["lesk_divergence"],
        "intervals": {column: _bounds(mean) for column, mean in means.items()},
    }


def _bounds(mean: shapes.Mean | None) -> list[float] | None:
    return None if not mean or mean["low"] is None or mean["high"] is None else [mean["low"], mean["high"]]


def _workers(campaign: Campaign) -> shapes.Crowd:
    found = list(campaign.workers.filter(done__gt=0).values_list("simulated", "trust").annotate(Count("id")))
    origins = {origin(simulated) for simulated, _, _ in found}
    return {
        "origin": "mixed" if len(origins) > 1 else next(iter(origins), None),
        "workers": {trust: sum(n for _, theirs, n in found if theirs == trust) for trust in Worker.Trust.values},
    }


def _rewards_by_round(campaign: Campaign) -> Counter[int]:
    """What sittings spent on writing and judging, divided by the expected time of each round's tasks in them."""
    costs: Counter[int] = Counter()
    spent = +spending.rewards_for_work(campaign)
    tasks = sums.tasks_in_sittings(campaign) if spent else {}
    for use, amount in spent.items():
        seconds: Counter[int] = Counter()
        for (number, kind), count in sorted(tasks.items()):
            seconds[number] += count * estimates.SECONDS[kind] * (timing.use_of(kind) == use)
        costs.update(spending.divide(amount, seconds) if seconds.total() else {})
    return costs


def _cost(campaign: Campaign, accepted: int, on_rounds: int, judging_machines: int) -> shapes.Cost:
    by_use = spending.by_use(campaign)
    budget, overdrawn = Campaign.objects.values_list("budget", "overdrawn").get(pk=campaign.pk)
    spent = sum(by_use.values())  # and not the pool's own figure, which may have moved on during the count
    on_machines = judging_machines + by_use["tokens"]
    cost: shapes.Cost = {
        "currency": campaign.currency,
        "spent": money.to_text(spent),
        "outside_rounds": money.to_text(spent - on_rounds),
        "budget": None if budget is None else money.to_text(budget),
        "per_accepted": money.to_text(round((spent - on_machines) / accepted)) if accepted else None,
        "by_use": {use: money.to_text(amount) for use, amount in by_use.items()},
    }
    if campaign.has_machines or on_machines:  # a draft may have tried a writer, and forgotten it
        cost["machines"], cost["overdrawn"] = money.to_text(on_machines), money.to_text(overdrawn)
    return cost
