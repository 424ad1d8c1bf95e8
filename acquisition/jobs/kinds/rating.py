"""Rating a pair's meaning from 0 to 10, and optionally its fluency and clarity."""

from collections import defaultdict
from statistics import fmean

from django.utils.translation import gettext_noop

from acquisition.downloads import Row
from acquisition.jobs.coverage import most_named
from acquisition.jobs.kinds.base import Figures, Kind, given, nominal_alpha
from scoring import agreement, intervals


def _result(row: Row) -> Row:
    scales = {"mean": given(row, "score"), "fluency": given(row, "fluency"), "clarity": given(row, "clarity")}
    phenomenon = most_named([*given(row, "phenomenon"), (row["written"] or {}).get("phenomenon")])
    return {name: fmean(scores) if scores else None for name, scores in scales.items()} | {"phenomenon": phenomenon}


def _mean(rows: list[Row], column: str) -> Figures | None:
    rows, sums = [row for row in rows if row[column] is not None], defaultdict[str, list[float]](lambda: [0, 0])
    for row in rows:
        sums[row["source"]][0] += row[column]
        sums[row["source"]][1] += row.get("weight", 1)
    if (found := intervals.mean_over_sources(sums)) is None:
        return None
    mean, low, high = found.within(0, 10)
    return {"n": len(rows), "mean": mean, "low": low, "high": high}


def _means(rows: list[Row]) -> Figures:
    means = {"meaning": _mean(rows, "mean"), "fluency": _mean(rows, "fluency"), "clarity": _mean(rows, "clarity")}
    return means | {"empty": sum("empty" in row for row in rows)}


def _figures(rows: list[Row]) -> Figures:
    by_system = defaultdict(list)
    for row in rows:
        by_system[row["system"]].append(row)
    scales = {"meaning": "score", "fluency": "fluency", "clarity": "clarity"}
    alpha = {
        scale: agreement.alpha(filter(None, (given(row, field) for row in rows)), "interval")
        for scale, field in scales.items()
    }
    return _means(rows) | {
        "alpha": alpha | {"phenomenon": nominal_alpha(rows, "phenomenon")},
        "systems": [{"system": name, **_means(own)} for name, own in sorted(by_system.items()) if any(by_system)],
    }


KIND = Kind(
    purpose="People rate each pair from 0 to 10. It can also compare systems, or collect new pairs.",
    question=gettext_noop("Rate this pair of sentences"),
    instructions=gettext_noop(
        "Rate how close the two meanings are, whatever the wording. Use your common sense.\n\n"
        "> A storm destroyed the pier in 1903.\n\n"
        "- **10:** In 1903 the pier was wrecked by a storm.\n"
        "- **5:** The pier was damaged long ago.\n"
        "- **0:** The museum opens at ten."
    ),
    columns=("mean", "fluency", "clarity", "phenomenon", "written"),
    result=_result,
    figures=_figures,
    has_coverage=True,
)
