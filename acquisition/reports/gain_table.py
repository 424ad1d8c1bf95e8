"""The gain of each round as a sentence and a table. The dashboard, the card and the LaTeX file share them."""

from collections.abc import Iterator
from decimal import Decimal

from acquisition.phrases import count
from acquisition.reports import gain, shapes
from acquisition.reports.cells import Cell, Table, about_differences, difference, holds_zero, number

_MOST_ACROSS = 4
LABELS = {
    "pinc": "PINC",
    "lesk_divergence": "Lesk divergence",
    "ngram_distance": "Diversity of the set",
    "acceptance": "Share accepted",
}


def measured(report: shapes.Report) -> list[shapes.Gain]:
    """The rounds in which some source can be compared with its round 1."""
    return [row for row in report["gain"] if row["sources"] or row["acceptance_sources"]]


def figure(row: shapes.Gain, name: str) -> shapes.Mean | None:
    return row[name]  # type: ignore[literal-required]


def has_costs(report: shapes.Report) -> bool:
    return any(Decimal(row["cost"]) for row in report["rounds"])


def sentence(report: shapes.Report) -> str:
    """What the latest round that can be compared has gained in PINC, and what it took to get there."""
    last = next((row for row in reversed(report["gain"]) if row["pinc"]), None)
    if not last or not (found := last["pinc"]):
        return ""
    cell, sources, name = difference(found, 3), count(last["sources"], "source"), f"round {last['round']}"
    if found["low"] is None:
        said = f"On one source, PINC changed by {cell.value} from round 1 to {name}, which is too little to show a gain"
    else:
        evidence = f"95% interval {cell.interval}" if cell.interval else "the same on each"
        change = f"PINC changed by {cell.value} on the same {sources} ({evidence})"
        if holds_zero(found):
            said = f"There is no clear gain from round 1 to {name}, as the interval includes zero: {change}"
        else:
            way = "further from" if found["mean"] > 0 else "closer to"
            said = f"{name.capitalize()} is {way} the source's wording than round 1: {change}"
    if not has_costs(report):
        return f"{said}."
    first, *later = (Decimal(row["cost"]) for row in report["rounds"] if row["round"] <= last["round"])
    cost = f"{sum(later):,.2f} {report['cost']['currency']}"
    return f"{said}, and getting there cost {cost} on top of round 1's {first:,.2f}."


def table(report: shapes.Report) -> Table:
    """Rounds run across, unless they would not fit. A figure that no round has is left out."""
    rows = measured(report)
    columns = {"Sources": [number(row["sources"]) for row in rows]}
    for name, label in LABELS.items():
        if any(figure(row, name) for row in rows):
            columns[label] = [difference(figure(row, name), 3) for row in rows]
    if has_costs(report):
        columns[f"Cost, {report['cost']['currency']}"] = [Cell(f"{Decimal(row['cost']):,.2f}") for row in rows]
    names, (first, *notes) = [f"Round {row['round']}" for row in rows], _notes(report, rows)
    notes = [first, *about_differences(columns.values()), *notes]
    if len(rows) <= _MOST_ACROSS:
        return Table(names, list(columns.items()), notes)
    return Table(list(columns), [(name, line) for name, *line in zip(names, *columns.values(), strict=True)], notes)


def _notes(report: shapes.Report, rows: list[shapes.Gain]) -> Iterator[str]:
    yield (
        f"Each round less round 1 of the same source, over the paraphrases {report['basis']}, with 95% intervals "
        "over sources."
    )
    if further := max((row["top_up_texts"] for row in rows), default=0):
        yield (
            f"Round 1 includes {count(further, 'paraphrase')} that a top-up added to these sources after their rounds, "
            "so the gains are not those from before the top-up."
        )
    if sizes := [row["ngram_distance_sources"] for row in rows if row["ngram_distance"]]:
        yield (
            "Diversity is the mean n-gram distance between two of a source's texts up to that round, which does not "
            f"grow with their number; it needs two texts in round 1 ({_sources(sizes)})."
        )
        if rows[-1]["round"] > gain.MOST_ROUNDS:
            yield f"It is measured up to round {gain.MOST_ROUNDS}."
    if sizes := [row["acceptance_sources"] for row in rows if row["acceptance"]]:
        yield (
            "The gain in the share accepted is a mean over the accepted texts of round 1: for each, its source's share "
            "in the later round, less the share among that source's other texts of round 1. The text itself is left "
            "out because a source goes on only if a text passed, which would flatter round 1. Shares are of a source's "
            f"first texts in a round, as many as were asked of each input, once all are decided ({_sources(sizes)})."
        )


def _sources(sizes: list[int]) -> str:
    return f"{min(sizes):,} to " * (min(sizes) < max(sizes)) + count(max(sizes), "source")
