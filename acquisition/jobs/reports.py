"""A job's results in a few figures. Each pair counts once, however many annotated it. Intervals are over sources."""

from collections import Counter

from acquisition.downloads import Row
from acquisition.jobs import coverage, kinds, results
from acquisition.jobs.kinds.base import Figures
from acquisition.models import Job, JobPair
from hits.pay import money, spending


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
        job.kind: kinds.of(job).figures(annotated + _empty_outputs(job, rows)),
    }
    by_use = spending.by_use(job)
    found["cost"] = {
        "currency": job.currency,
        "spent": money.to_text(sum(by_use.values())),
        "by_use": {use: money.to_text(amount) for use, amount in by_use.items()},
    }
    if kinds.of(job).has_coverage:
        found["coverage"] = coverage.count(job.pairs.filter(state=JobPair.State.READY))
    return found


def _empty_outputs(job: Job, rows: list[Row]) -> list[Row]:
    """For each source on which a rated system gave only an empty text, a result with a meaning of 0.

    It weighs as much as the share of that system's pairs that are rated so far: it must not count before they do.
    """
    dropped = job.pairs.filter(state=JobPair.State.DROPPED).exclude(system="").values_list("system", "source")
    empty = set(dropped) - {(row["system"], row["source"]) for row in rows}
    given, rated = Counter(row["system"] for row in rows), Counter(row["system"] for row in rows if row["n"])
    blank: Row = {"mean": 0, "fluency": None, "clarity": None, "annotations": [], "empty": True}
    return [
        blank | {"system": system, "source": source, "weight": rated[system] / given[system] if given[system] else 1}
        for system, source in sorted(empty)
        if rated[system] or not given[system]
    ]


def is_simulated(rows: list[Row]) -> bool:
    return any(row["origin"] == "simulated" for row in rows)
