"""A job's results in a few figures. Each pair counts once, however many annotated it. Intervals are over sources."""

from acquisition.downloads import Row
from acquisition.jobs import coverage, kinds, results
from acquisition.jobs.kinds.base import Figures
from acquisition.models import Job, JobPair
from hits import _spending, money


def report(job: Job) -> Figures:
    """Counts, and under the name of the job's kind its own figures. It is fit for JSON."""
    rows = list(results.rows(job))
    annotated = [row for row in rows if row["n"]]
    found = {
        "pairs": len(rows),
        "unwritten": max(job.collect - job.pairs.filter(collected=True, state=JobPair.State.READY).count(), 0),
        "annotated": len(annotated),
        "complete": sum(row["n"] >= job.raters for row in rows),
        "annotations": sum(row["n"] for row in rows),
        "simulated": is_simulated(rows),
        job.kind: kinds.of(job).figures(annotated),
    }
    by_use = _spending.by_use(job)
    found["cost"] = {
        "currency": job.currency,
        "spent": money.to_text(sum(by_use.values())),
        "by_use": {use: money.to_text(amount) for use, amount in by_use.items()},
    }
    if kinds.of(job).has_coverage:
        found["coverage"] = coverage.count(job.pairs.filter(state=JobPair.State.READY))
    return found


def is_simulated(rows: list[Row]) -> bool:
    return any(row["origin"] == "simulated" for row in rows)
