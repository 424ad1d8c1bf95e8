"""A job's results in a few figures. Intervals are 95%, and count each pair once, however many annotated it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from acquisition.downloads import Row
from acquisition.jobs import coverage, results
from acquisition.models import Job, JobPair
from hits.kinds.audit_form import FAULTS
from scoring import agreement, alignment, intervals

Figures = dict[str, Any]


def report(job: Job) -> Figures:
    """Counts, and under the name of the job's kind its own figures. It is fit for JSON."""
    rows = list(results.rows(job))
    annotated = [row for row in rows if row["n"]]
    found = {
        "pairs": len(rows),
        "annotated": len(annotated),
        "complete": sum(row["n"] >= job.raters for row in rows),
        "annotations": sum(row["n"] for row in rows),
        "simulated": is_simulated(rows),
        job.kind: _FIGURES[job.kind](annotated),
    }
    if job.kind == Job.Kind.RATING:
        found["coverage"] = coverage.count(job.pairs.filter(state=JobPair.State.READY))
    return found


def is_simulated(rows: list[Row]) -> bool:
    return any(row["origin"] == "simulated" for row in rows)


def _mean(rows: list[Row], column: str) -> Figures | None:
    values = [row[column] for row in rows if row[column] is not None]
    interval = intervals.mean_interval(values)
    if interval is None:
        return None
    bounds = (max(0, interval.low), min(10, interval.high)) if len(values) > 1 else (None, None)
    return {"n": len(values), "mean": interval.value, "low": bounds[0], "high": bounds[1]}


def _share(count: int, n: int) -> Figures | None:
    interval = intervals.share_interval(count, n)
    return interval and {"count": count, "n": n, "share": interval.value, "low": interval.low, "high": interval.high}


def _means(rows: list[Row]) -> Figures:
    return {"meaning": _mean(rows, "mean"), "fluency": _mean(rows, "fluency"), "clarity": _mean(rows, "clarity")}


def _rating(rows: list[Row]) -> Figures:
    by_system = defaultdict(list)
    for row in rows:
        by_system[row["system"]].append(row)
    scales = {"meaning": "score", "fluency": "fluency", "clarity": "clarity"}
    alpha = {
        scale: agreement.alpha(filter(None, (results.given(row, field) for row in rows)), "interval")
        for scale, field in scales.items()
    }
    return _means(rows) | {
        "alpha": alpha | {"phenomenon": _alpha(rows, "phenomenon")},
        "systems": [{"system": name, **_means(own)} for name, own in sorted(by_system.items()) if name],
    }


def _alpha(rows: list[Row], field: str) -> float | None:
    return agreement.alpha(results.given(row, field) for row in rows)


def audit(rows: list[Row]) -> Figures:
    faults = Counter(row["fault"] or "unnamed" for row in rows if row["label"] == 0)
    return {
        "faulty": _share(faults.total(), len(rows)),
        "faults": {fault: faults[fault] for fault in (*FAULTS, "unnamed")},
        "alpha": _alpha(rows, "answer"),
    }


def comparison(rows: list[Row]) -> Figures:
    outcomes = Counter(row["preferred"] for row in rows)
    return {
        "preferred": _share(outcomes["paraphrase"], len(rows) - outcomes[None]),
        "ties": outcomes[None],
        "alpha": _alpha(rows, "preferred"),
    }


def _alignment(rows: list[Row]) -> Figures:
    pairs = [
        alignment.AlignedPair(row["source"], row["paraphrase"], {a["worker"]: a for a in row["annotations"]})
        for row in rows
    ]
    return {
        "agreement": {level: asdict(found) for level, found in alignment.agreement_by_level(pairs).items()},
        "compositionality": {name: asdict(table) for name, table in alignment.compositionality_tables(pairs).items()},
    }


_FIGURES: dict[str, Callable[[list[Row]], Figures]] = {
    Job.Kind.RATING: _rating,
    Job.Kind.AUDIT: audit,
    Job.Kind.COMPARISON: comparison,
    Job.Kind.ALIGNMENT: _alignment,
}
