"""The comparison as one table, with its notes. The dashboard, the card and the LaTeX file share it."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from acquisition.campaigns.new_sentences import METRICS
from acquisition.models import GRAMMAR, MEANING, Campaign
from acquisition.reports import shapes
from scoring.intervals import printed_bounds

_MOST_ROUNDS = 6  # of more, the first ones and the last are shown
# With the judged texts, these make up the written ones.
_UNJUDGED = {"Withdrawn": ["withdrawn"], "Duplicates": ["duplicate"], "Undecided": ["pending", "unjudged"]}


class Cell(NamedTuple):
    value: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


class Table(NamedTuple):
    names: list[str]
    rows: list[tuple[str, list[Cell]]]
    notes: list[str]


def _cell(mean: shapes.Mean | None, places: int, scale: int = 1) -> Cell:
    if mean is None:
        return Cell("–")
    bounds = printed_bounds(mean["low"], mean["high"], places, scale)
    return Cell(f"{scale * mean['mean']:.{places}f}", "–".join(bounds or ()))


def _count(number: int | None) -> Cell:
    return Cell("–" if number is None else f"{number:,}")


def _having(statuses: Sequence[str], side: shapes.Compared) -> Cell:
    return _count(sum(side["statuses"][status] for status in statuses))


def judged(side: shapes.Compared) -> int:
    return sum(side["statuses"][status] for status in ("accepted", "ungrammatical", "not_equivalent"))


def _verdicts(side: shapes.Compared, kind: str) -> Cell:
    found = side["verdicts"][kind]
    return Cell(f"{found['yes']:,} of {found['yes'] + found['no']:,}")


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
    sides = [side for side in report["systems"] if _is_shown(side)]
    rows = [(label, [cell(side) for side in sides]) for label, cell in _rows(campaign, report)]
    names = ["Simulated crowd" if side["origin"] == "simulated" else side["name"] for side in sides]
    return Table(names, [row for row in rows if set(row[1]) != {Cell("–")}], list(_notes(campaign, report)))


def _is_shown(side: shapes.Compared) -> bool:
    return bool(side["written"] or side["unusable"] or Decimal(side["cost"]) or not side["dropped"])


def _rows(campaign: Campaign, report: shapes.Report) -> Iterator[tuple[str, Callable[[shapes.Compared], Cell]]]:
    def in_round(number: int) -> Callable[[shapes.Compared], Cell]:
        return lambda side: _cell(side["rounds"][number - 1][column] if side["rounds"][number - 1 :] else None, 2)

    column, numbers = METRICS[campaign.charted_metric], [row["round"] for row in report["systems"][0]["rounds"]]
    yield "Sources", lambda side: _count(side["sources"])
    yield "Unusable", lambda side: _count(side["unusable"] if side["kind"] != "people" else None)
    yield "Written", lambda side: _count(side["written"])
    for label, statuses in _UNJUDGED.items():
        if any(side["statuses"][status] for side in report["systems"] for status in statuses):
            yield label, partial(_having, statuses)
    yield "Judged", lambda side: _count(judged(side))
    yield "Accepted", lambda side: _count(side["accepted"])
    if campaign.check_grammar:
        yield "Found grammatical", lambda side: _verdicts(side, GRAMMAR)
    yield "Grammatical, %", lambda side: _cell(side["grammatical"], 0, 100)
    yield "Found equivalent", lambda side: _verdicts(side, MEANING)
    yield "Equivalent, %", lambda side: _cell(side["equivalent"], 0, 100)
    yield "Accepted, % of outputs", lambda side: _cell(side["acceptance"], 0, 100)
    for number in dict.fromkeys([*numbers[: _MOST_ROUNDS - 1], numbers[-1]]):
        yield f"{campaign.charted_metric.label}, round {number}", in_round(number)
    yield "N-gram distance", lambda side: _cell(side["diversity"]["ngram_distance"], 2)
    yield "Vocabulary", lambda side: _count(side["diversity"]["vocabulary"])
    yield "Length kept, %", lambda side: _cell(side["length_kept"], 0, 100)
    if any(side["cost"] != "0.00" for side in report["systems"]):
        yield f"Cost, {campaign.currency}", lambda side: Cell(f"{Decimal(side['cost']):,.2f}")
        yield f"{campaign.currency} for each accepted", lambda side: _cell(side["cost_per_accepted"], 3)


def _notes(campaign: Campaign, report: shapes.Report) -> Iterator[str]:
    sides = report["systems"]
    yield from about_the_judges(report)
    yield "The 95% intervals are over sources, so one source gives none."
    if report["origin"] in ("simulated", "mixed"):
        yield "Simulated judges pass any text that they did not spoil themselves, so the shares say nothing of quality."
    if campaign.check_grammar:
        yield "Each check's share is among the texts that have its verdict; ungrammatical ones get none on meaning."
    yield (
        "The accepted share counts duplicates and unusable outputs (empty, cut off, refused, copied, "
        f"{'using a taboo word, ' if campaign.taboo_words else ''}or lacking a value to keep) as failures. "
        "A person's form sends such a text back, which is not recorded."
    )
    if any(side["statuses"]["pending"] or side["statuses"]["unjudged"] for side in sides):
        yield "It takes undecided texts to pass each check as often as the others did."
    if len({side["sources"] for side in sides if side["sources"]}) > 1:
        yield "Each side's figures are on its own sources, which differ."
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
        yield from _about_cost(report)
    for side in filter(_is_shown, sides):
        chains = "People's chains" if side["kind"] == "people" else f"Chains of {side['name']}"
        if side["dropped"]:
            yield f"A researcher dropped {side['name']}."
        elif cut := side["chains"]["closed"]:
            yield f"{chains} cut short by closing: {cut:,} of {sum(side['chains'].values()):,}."
        elif side["open_chains"]:
            yield f"{chains} still open: {side['open_chains']:,}."


def _about_cost(report: shapes.Report) -> Iterator[str]:
    """With what it takes to get from the table's costs to the money spent."""
    spent, on_machines, overdrawn = (Decimal(report["cost"][name]) for name in ("spent", "machines", "overdrawn"))
    people, *systems = (Decimal(side["cost"]) for side in report["systems"])
    yield "Cost is for writing, judging and priced tokens, without the making of uploaded texts."
    if (shared := round(spent - on_machines - people, 2)) > 0:
        yield (
            f"The corpus's own cost, {spent - on_machines:,.2f}, also includes {shared:,.2f} for gold, practice, "
            "bonuses and the like."
        )
    if (trials := round(on_machines + overdrawn - sum(systems), 2)) > 0:
        yield f"Trying writers out cost another {trials:,.2f}."
    if round(overdrawn, 2):
        yield f"Of the tokens, {overdrawn:,.2f} went beyond the budget, and is not in the money spent."
