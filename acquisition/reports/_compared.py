"""The comparison as one table, with its notes. The dashboard, the card and the LaTeX file share it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from acquisition.campaigns.reconciling import METRICS
from acquisition.models import Campaign
from acquisition.reports import shapes

_MOST_ROUNDS = 6  # of more, the first ones and the last are shown


class Cell(NamedTuple):
    value: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


class Table(NamedTuple):
    names: list[str]
    rows: list[tuple[str, list[Cell]]]
    notes: list[str]


def _cell(mean: shapes.Mean | None, form: str, scale: int = 1) -> Cell:
    if mean is None:
        return Cell("–")
    value, low, high = (format(scale * number, form) for number in (mean["mean"], mean["low"], mean["high"]))
    return Cell(value, f"{low}–{high}")


def _count(number: int | None) -> Cell:
    return Cell("–" if number is None else f"{number:,}")


def judged(side: shapes._Compared) -> int:
    return sum(side["statuses"][status] for status in ("accepted", "ungrammatical", "not_equivalent"))


def about_the_judges(report: shapes.Report) -> Iterator[str]:
    """Texts that are added late may be judged by other people altogether."""
    systems = report["systems"][1:]
    if votes := sum(side["votes"] for side in systems):
        shared = sum(side["shared_votes"] for side in systems)
        yield (
            f"Judges' pages did not say who had written a text. Of {votes:,} counted vote{pluralize(votes)} on "
            f"systems' texts, {shared:,} came from workers who also judged people's."
        )


def table(campaign: Campaign, report: shapes.Report) -> Table:
    sides = [side for side in report["systems"] if side["written"] or not side["dropped"]]
    rows = [(label, [cell(side) for side in sides]) for label, cell in _rows(campaign, report)]
    names = ["Simulated crowd" if side["origin"] == "simulated" else side["name"] for side in sides]
    return Table(names, [row for row in rows if set(row[1]) != {Cell("–")}], list(_notes(campaign, report)))


def _rows(campaign: Campaign, report: shapes.Report) -> Iterator[tuple[str, Callable[[shapes._Compared], Cell]]]:
    def in_round(number: int) -> Callable[[shapes._Compared], Cell]:
        return lambda side: _cell(side["rounds"][number - 1][column] if side["rounds"][number - 1 :] else None, ".2f")

    column, numbers = METRICS[campaign.charted_metric], [row["round"] for row in report["systems"][0]["rounds"]]
    yield "Sources", lambda side: _count(side["sources"])
    yield "Written", lambda side: _count(side["written"])
    yield "Judged", lambda side: _count(judged(side))
    yield "Accepted", lambda side: _count(side["accepted"])
    yield "Grammatical, %", lambda side: _cell(side["grammatical"], ".0f", 100)
    yield "Equivalent, %", lambda side: _cell(side["equivalent"], ".0f", 100)
    for number in dict.fromkeys([*numbers[: _MOST_ROUNDS - 1], numbers[-1]]):
        yield f"{campaign.charted_metric.label}, round {number}", in_round(number)
    yield "N-gram distance", lambda side: _cell(side["diversity"]["ngram_distance"], ".2f")
    yield "Vocabulary", lambda side: _count(side["diversity"]["vocabulary"])
    yield "Length kept, %", lambda side: _cell(side["length_kept"], ".0f", 100)
    if any(side["cost"] != "0.00" for side in report["systems"]):
        yield f"{campaign.currency} for each accepted", lambda side: _cell(side["cost_per_accepted"], ".3f")


def _notes(campaign: Campaign, report: shapes.Report) -> Iterator[str]:
    sides = report["systems"]
    yield from about_the_judges(report)
    yield "The 95% intervals resample sources."
    if report["origin"] in ("simulated", "mixed"):
        yield "Simulated judges pass any text that they did not spoil themselves, so the shares say nothing of quality."
    among = " that were found grammatical" if campaign.check_grammar else ""
    yield f"The share of equivalent texts is among those with a verdict{among}."
    if campaign.validate == Campaign.Validate.BEST_FIRST:
        yield "In chains, only the most divergent texts were judged, until enough had passed."
    yield f"Divergence is from the source, over the paraphrases {report['basis']}."
    if texts := max(side["diversity"]["texts"] for side in sides):
        yield (
            f"Diversity is on equally many accepted paraphrases of the same sources: vocabulary on {texts:,} "
            f"text{pluralize(texts)}, and n-gram distance within a source."
        )
        with_vocabulary = sum(bool(side["diversity"]["texts"]) for side in sides)
        with_distance = sum(bool(side["diversity"]["ngram_distance"]) for side in sides)
        if with_vocabulary < sum(bool(side["accepted"]) for side in sides) or 0 < with_distance < with_vocabulary:
            yield "A dash for diversity means too few accepted texts for such a sample; distance needs two a source."
    if any(side["cost"] != "0.00" for side in sides):
        yield "Cost is for writing, judging and priced tokens, without gold or the making of uploaded texts."
    if any(side["kind"] == "uploaded" and side["written"] for side in sides):
        yield "An uploaded text that is empty or fails the writers' checks is skipped, and is not counted as written."
    for side in sides[1:]:
        calls = side["writer"]["calls"] if side["writer"] else {}
        if unusable := sum(calls.get(outcome, 0) for outcome in ("cut_off", "empty", "refused", "invalid")):
            yield f"Of the replies of {side['name']}, {unusable:,} could not be used, and are not counted as written."
        if side["dropped"] and (side["written"] or unusable):
            yield f"A researcher dropped {side['name']}."
        elif side["open_chains"]:
            yield f"Chains of {side['name']} still open: {side['open_chains']:,}."
