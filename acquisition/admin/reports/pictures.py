"""The dashboard's charts, from reports."""

from decimal import Decimal

from django.utils.text import Truncator

from acquisition import charts
from acquisition.campaigns.new_sentences import METRICS
from acquisition.charts import Chart, Point, Series
from acquisition.models import Campaign
from acquisition.reports import gain_table, shapes
from acquisition.reports.shapes import Report
from acquisition.reports.sums import LONGEST, SHORTEST
from scoring.intervals import printed_bounds

# Table 1 of Negri et al. (2012). Its Lesk row is on another scale than ours: see `docs/metrics.md`.
PAPER = {"pinc": (0.16, 0.28, 0.34), "bleu": (0.18, 0.31, 0.38)}
STEPS = {
    "written": "Written",
    "kept": "Not withdrawn",
    "distinct": "Distinct",
    "judged": "Judged",
    "grammatical": "Grammatical",
    "judged_meaning": "Judged for meaning",
    "equivalent": "Equivalent",
}
START = Point("Source", 0.0)
MOST_BARS = 6  # groups of them; more rounds are drawn as lines
LONGEST_NAME = 60  # of a campaign in a legend, so that it fits the image


def is_simulated(report: Report) -> bool:
    return report["origin"] in ("simulated", "mixed")


def _title(title: str, report: Report) -> str:
    """A downloaded image has to say by itself that it shows no real people."""
    return f"{title} (simulated)" if is_simulated(report) else title


def _point(number: int | str, mean: float | None, low: float | None = None, high: float | None = None) -> Point:
    """Values with no spread have no interval, rather than one of no width."""
    return Point(number, mean, low, high) if printed_bounds(low, high, 2) else Point(number, mean)


def _label(campaign: Campaign, report: Report, what: str) -> str:
    return _title(f"{Truncator(campaign.name).chars(LONGEST_NAME)}: {what}", report)


def _means(name: str, report: Report, column: str) -> Series:
    points = [
        _point(row["round"], shapes.divergence(row, column), *(row["intervals"][column] or ()))
        for row in report["rounds"]
    ]
    return Series(name, [START, *points])


def divergence(campaign: Campaign, report: Report, other: tuple[Campaign, Report] | None) -> Chart:
    """The paper's Figure 5."""
    column, basis = METRICS[campaign.charted_metric], report["basis"]
    bests = [
        _point(row["round"], **row["best"]) if row["best"] else Point(row["round"], None) for row in report["rounds"]
    ]
    every, best = (
        _label(campaign, report, what) if other else what.capitalize()
        for what in (f"all {basis}", "best of each chain")
    )
    series = [_means(every, report, column), Series(best, [START, *bests], dashed=True)]
    if other:
        series.append(_means(_label(*other, f"all {other[1]['basis']}"), other[1], column))
    # The paper's figures are for long sentences, with every word counted.
    comparable = campaign.material == Campaign.Material.SENTENCES and not campaign.keeps_values
    if comparable and (paper := PAPER.get(campaign.charted_metric)):
        points = [Point(number, value) for number, value in enumerate(paper[: campaign.rounds], 1)]
        series.append(Series("Negri et al. (2012), exhaustive", [START, *points], reference=True))
    return charts.lines(
        _title("Divergence from the source", report),
        series,
        x="Round",
        y=campaign.charted_metric.label,
        note="Means with 95% confidence intervals over sources. Higher means further from the source's wording.",
        height=230,
    )


def gain(report: Report) -> Chart:
    """Under each round stands what it cost."""
    rounds, priced = gain_table.measured(report), gain_table.has_costs(report)
    labels = [f"{row['round']} ({Decimal(row['cost']):,.2f})" if priced else row["round"] for row in rounds]
    series = []
    for name, title in gain_table.LABELS.items():
        if any(means := [gain_table.figure(row, name) for row in rounds]):
            points = [_point(x, **mean) if mean else Point(x, None) for x, mean in zip(labels, means, strict=True)]
            series.append(Series(title, points))
    return (charts.bars if len(rounds) <= MOST_BARS else charts.lines)(
        _title("Gain on round 1", report),
        series,
        x=f"Round (its cost in {report['cost']['currency']})" if priced else "Round",
        y="Gain",
        note="Paired by source, with 95% intervals. One that crosses zero shows no gain.",
        height=150,
    )


def steps(report: Report, *, grammar: bool) -> list[tuple[str, str, int]]:
    """The funnel's names, labels and counts. Withdrawal and judging are steps only if they lost something.

    Without the latter, a paraphrase that nobody has judged would look like one that failed.
    """
    counts, statuses = dict(report["funnel"]), report["statuses"]
    if statuses["withdrawn"]:
        counts["kept"] = report["written"] - statuses["withdrawn"]
    if (judged := counts["grammatical"] + statuses["ungrammatical"]) < counts["distinct"]:
        counts["judged"] = judged
    judged = counts["equivalent"] + statuses["not_equivalent"] - report["not_equivalent_only"]
    if judged < counts["grammatical"]:
        counts["judged_meaning"] = judged
    if not grammar and not statuses["ungrammatical"]:  # a researcher can still rule so
        del counts["grammatical"]
    return [(step, label, counts[step]) for step, label in STEPS.items() if step in counts]


def funnel(report: Report, *, grammar: bool) -> Chart:
    counts = [(label, count) for _, label, count in steps(report, grammar=grammar)]
    return charts.histogram(_title("From written to accepted", report), counts, x="Step", y="Paraphrases")


def lengths(report: Report) -> Chart:
    edges = {SHORTEST / 10: "≤", LONGEST / 10: "≥"}
    counts = [(f"{edges.get(row['ratio'], '')}{row['ratio']}", row["count"]) for row in report["length"]["histogram"]]
    mean = report["length"]["mean_ratio"]
    return charts.histogram(
        _title("Length against the source", report),
        counts,
        x="Words, as a multiple of the source's",
        y="Accepted paraphrases",
        note="" if mean is None else f"The mean is {mean:.2f}. Much shorter ones may have dropped a detail.",
        height=130,
    )
