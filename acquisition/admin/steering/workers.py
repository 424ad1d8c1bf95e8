"""The workers of a campaign or a job."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.steering import forms
from acquisition.models import Study
from acquisition.steering import conduct, trusting
from hits.models import Worker

PAGE, MOST_SHOWN = 20, 50


def workers(request: pages.Request, study: Study) -> HttpResponse:
    trust, search = request.GET.get("trust", ""), request.GET.get("q", "").replace("\0", "").strip()
    chosen = study.workers.filter(pk__gt=forms.number(request, "after"), pseudonym__icontains=search).order_by("id")
    if trust in Worker.Trust.values:
        chosen = chosen.filter(trust=trust)
    found = list(chosen[: PAGE + 1])
    counts = dict(study.workers.values_list("trust").annotate(Count("id")))
    shown = conduct.read(study, found[:PAGE])
    context = {
        "rows": [(row, [row.seconds.get(kind) for kind in study.kinds]) for row in shown],
        "after": found[PAGE - 1].pk if len(found) > PAGE else None,
        "counts": {value: counts.get(value, 0) for value in Worker.Trust.values},
        "total": sum(counts.values()),
        "trust": trust,
        "search": search,
        "latest": conduct.IN_LISTS,
    }
    return pages.show(request, "workbench/steering/workers.html", "Workers", study, "workers", **context)


def worker(request: pages.Request, study: Study, pseudonym: str) -> HttpResponse:
    found = get_object_or_404(study.workers, pseudonym=pseudonym)
    if request.method == "POST":
        found = trusting.rule(study, found, user=request.user, **forms.posted(request, forms.TrustForm))
        effect = "Their answers count." if found.counts else "Their answers do not count; their pay stays."
        messages.success(request, f"{effect} Verdicts follow in a moment.")
        return redirect(request.path)
    (record,) = conduct.read(study, [found], conduct.ON_OWN_PAGE)
    missed = found.assignments.filter(gold_correct=False).select_related("gold").order_by("-id")
    context = {
        "worker": found,
        "conduct": record,
        "signs": [(sign, meaning, record.signs.get(sign, 0)) for sign, meaning in conduct.SIGNS.items()],
        "written": sorted(record.written, key=lambda written: -len(written.signs))[:MOST_SHOWN],
        "missed": missed[:MOST_SHOWN],
        "held": found.ruling is False and pseudonym in trusting.held(study),
        "latest": conduct.ON_OWN_PAGE,
    }
    return pages.show(request, "workbench/steering/worker.html", f"Worker {pseudonym}", study, "workers", **context)
