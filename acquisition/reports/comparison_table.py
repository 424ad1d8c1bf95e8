"""The comparison as two tables, with their notes. The dashboard, the card and the LaTeX files share them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from django.template.defaultfilters import pluralize

from acquisition.campaigns.new_sentences import METRICS
from acquisition.models import GRAMMAR, MEANING, Campaign
from acquisition.reports import cells, shapes
from acquisition.reports.cells import EMPTY, Cell, Table, mean, number
from acquisition.reports.side_texts import STATUSES

_MOST_ROUNDS = 6  # of more, the first ones and the last are shown
# With the judged texts, these make up the written ones.
_UNJUDGED = {"Withdrawn": "withdrawn", "Duplicates": "duplicate", "Undecided": "undecided"}
# A label, the texts behind the row as the page of texts asks for them, and how a side's cell is made.
_Row = tuple[str, str, Callable[[Any], Cell]]


def _having(choice: str, side: shapes.Compared) -> Cell:
    return number(sum(side["statuses"][status] for status in STATUSES[choice]))


def judged(side: shapes.Compared) -> int:
    return sum(side["statuses"][status] for status in STATUSES["judged"])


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
    if ruled := sum(side["ruled"] for side in systems):
        yield f"A researcher, who could see their origin, ruled on {ruled:,} of the systems' texts."


def table(campaign: Campaign, report: shapes.Report) -> Table:
    return _table(_shown(campaign, report), _rows(campaign, report), _notes(campaign, report))


def differences(campaign: Campaign, report: shapes.Report) -> Table:
    """It has no rows while no system shares a source with people."""
    sides = [side for side in report["systems"] if side["difference"] and side["difference"]["sources"]]
    found = _table(sides, _difference_rows(campaign, report), _difference_notes(report))
    found.notes[1:1] = cells.about_differences(row for _, row in found.rows)
    return found


def _table(sides: Sequence[shapes.Compared], rows: Iterable[_Row], notes: Iterable[str]) -> Table:
    def linked(cell: Cell, side: shapes.Compared, show: str) -> Cell:
        return cell if cell == EMPTY else replace(cell, texts=f"system={side['id'] or ''}&show={show}")

    filled = [(label, [linked(cell(side), side, show) for side in sides]) for label, show, cell in rows]
    names = ["Simulated crowd" if side["origin"] == "simulated" else side["name"] for side in sides]
    return Table(names, [row for row in filled if set(row[1]) - {EMPTY}], list(notes))


def _shown(campaign: Campaign, report: shapes.Report) -> list[shapes.Compared]:
    """People come first, and have no column where nobody writes."""
    return [side for side in report["systems"][campaign.drafts_only :] if _is_shown(side)]


def _is_shown(side: shapes.Compared) -> bool:
    return bool(side["written"] or side["unusable"] or Decimal(side["cost"]) or not side["dropped"])


def _rows(campaign: Campaign, report: shapes.Report) -> Iterator[_Row]:
    yield "Sources", "written", lambda side: number(side["sources"])
    yield "Unusable", "unusable", lambda side: number(side["unusable"] if side["kind"] != "people" else None)
    yield "Written", "written", lambda side: number(side["written"])
    for label, choice in _UNJUDGED.items():
        if any(side["statuses"][status] for side in report["systems"] for status in STATUSES[choice]):
            yield label, choice, partial(_having, choice)
    yield "Judged", "judged", lambda side: number(judged(side))
    yield "Accepted", "accepted", lambda side: number(side["accepted"])
    if any(side["ruled"] for side in report["systems"]):
        yield "Ruled by a researcher", "ruled", lambda side: number(side["ruled"])
    if campaign.check_grammar:
        yield "Found grammatical", GRAMMAR, lambda side: _verdicts(side, GRAMMAR)
    yield "Grammatical, %", GRAMMAR, lambda side: mean(side["grammatical"], 0, 100)
    yield "Found equivalent", MEANING, lambda side: _verdicts(side, MEANING)
    yield "Equivalent, %", MEANING, lambda side: mean(side["equivalent"], 0, 100)
    yield "Accepted, % of outputs", "written", lambda side: mean(side["acceptance"], 0, 100)
    yield from _by_round(campaign, report, lambda side: side["rounds"], mean)
    yield "N-gram distance", "accepted", lambda side: mean(side["diversity"]["ngram_distance"], 2)
    yield "Vocabulary", "accepted", lambda side: number(side["diversity"]["vocabulary"])
    yield "Length kept, %", "accepted", lambda side: mean(side["length_kept"], 0, 100)
    if any(side["cost"] != "0.00" for side in report["systems"]):
        yield f"Cost, {campaign.currency}", "written", lambda side: Cell(f"{Decimal(side['cost']):,.2f}")
        yield f"{campaign.currency} for each accepted", "accepted", lambda side: mean(side["cost_per_accepted"], 3)


def _difference_rows(campaign: Campaign, report: shapes.Report) -> Iterator[_Row]:
    def of(figure: str, places: int, scale: int = 1) -> Callable[[Any], Cell]:
        return lambda side: cells.difference(side["difference"][figure], places, scale)

    yield "Shared sources", "written", lambda side: number(side["difference"]["sources"])
    yield "Grammatical, points", GRAMMAR, of("grammatical", 0, 100)
    yield "Equivalent, points", MEANING, of("equivalent", 0, 100)
    yield "Accepted, points", "written", of("acceptance", 0, 100)
    yield from _by_round(campaign, report, lambda side: side["difference"]["rounds"], cells.difference)
    yield "N-gram distance", "accepted", of("ngram_distance", 2)
    yield "Length kept, points", "accepted", of("length_kept", 0, 100)
    if any(side["cost"] != "0.00" for side in report["systems"]):
        yield f"{campaign.currency} for each accepted", "accepted", of("cost_per_accepted", 3)


def _by_round(
    campaign: Campaign,
    report: shapes.Report,
    rounds_of: Callable[[Any], list[dict[str, Any]]],
    as_cell: Callable[[shapes.Mean | None, int], Cell],
) -> Iterator[_Row]:
    def cell(n: int, side: shapes.Compared) -> Cell:
        return as_cell(next((row[column] for row in rounds_of(side) if row["round"] == n), None), 2)

    column, numbers = METRICS[campaign.charted_metric], [row["round"] for row in report["systems"][0]["rounds"]]
    show = "accepted" if report["basis"] == "accepted" else "kept"
    for n in dict.fromkeys([*numbers[: _MOST_ROUNDS - 1], numbers[-1]]):
        yield f"{campaign.charted_metric.label}, round {n}", f"{show}&round={n}", partial(cell, n)


def _difference_notes(report: shapes.Report) -> Iterator[str]:
    yield (
        "Each system's figure less the crowd's, on the sources where both have that figure, with a 95% interval "
        "that is paired by source."
    )
    yield "Points are percentage points."
    if report["origin"] in ("simulated", "mixed"):
        yield "Includes simulated data."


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
    for side in _shown(campaign, report):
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
