"""A job's results: its figures, and its files."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from acquisition import charts, downloads
from acquisition.admin import pages
from acquisition.jobs import coverage, findings, results, steering
from acquisition.models import Job
from acquisition.reports import snapshots
from acquisition.troubles import listing
from hits.kinds.audit_form import FAULTS

_BANDS = {
    "rating_band": ("Pairs by rating", "0–3", "4–6", "7–10"),
    "overlap_band": ("Pairs by word overlap", "under ⅓", "⅓ to ⅔", "⅔ or more"),
}


def overview(request: HttpRequest, job: Job) -> HttpResponseBase:
    if "settle" in request.POST:
        settled = steering.settle_stalled(job, cast(User, request.user))
        messages.success(request, f"Pairs that now stand on the answers in hand: {settled:,}.")
        return redirect(request.path)
    snapshot = snapshots.of_job(job)
    context = {} if snapshot.pending else _figures(job, snapshot.figures)
    context["troubles"] = listing.with_links(job)
    return pages.show(request, "workbench/jobs/results.html", "Results", job, "job", snapshot=snapshot, **context)


def _figures(job: Job, report: dict[str, Any]) -> dict[str, Any]:
    figures = report[job.kind]
    return {
        "report": report,
        "wanted": report["pairs"] + report["unwritten"],
        "figures": figures,
        "paper": findings.PAPER,
        "faults": [(FAULTS.get(name, "Not named"), n) for name, n in figures.get("faults", {}).items()],
        "tables": _composition_tables(figures.get("compositionality", {})),
        **(_coverage(report) if "coverage" in report else {}),
    }


def _coverage(report: dict[str, Any]) -> dict[str, Any]:
    """The phenomena's names are too long for an axis, so the template draws them as rows."""
    counts, note = report["coverage"], "Simulated." if report["simulated"] else ""
    return {
        "phenomena": [(label, counts["phenomenon"][name]) for name, label in coverage.FACETS["phenomenon"].items()],
        "commonest": max(counts["phenomenon"].values()),
        "charts": [
            charts.histogram(title, zip(labels, counts[facet].values(), strict=True), y="Pairs", note=note)
            for facet, (title, *labels) in _BANDS.items()
        ],
    }


def _composition_tables(tables: dict[str, Any]) -> list[tuple[str, list[str], list[Any]]]:
    def words(name: str) -> str:
        return name.replace("_", " ").capitalize()

    return [
        (words(name), list(map(words, table["columns"])), [(words(row["label"]), row) for row in table["rows"]])
        for name, table in tables.items()
        if table["rows"]
    ]


def download(request: HttpRequest, job: Job, name: str) -> HttpResponseBase:
    if name not in results.FILES:
        raise Http404
    return downloads.download(results.file(job, name), f"{job.slug}-{name}")
