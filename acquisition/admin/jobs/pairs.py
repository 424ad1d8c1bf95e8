"""A job's pairs, each with its answers."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.forms import ticked
from acquisition.admin.jobs import answers
from acquisition.jobs import kinds, steering
from acquisition.models import Job, JobPair
from hits.models import Assignment

PAGE = 25


class _Filter(forms.Form):
    worker = forms.CharField(required=False)


def listing(request: pages.Request, job: Job) -> HttpResponse:
    if request.method == "POST":
        removed = steering.remove_pairs(job, ticked(request, "pair"), request.user)
        messages.success(request, f"Pairs removed: {removed:,}.")
        return redirect(request.path)
    pairs, chosen = job.pairs.filter(state=JobPair.State.READY).order_by("id"), _Filter(request.GET)
    worker = None
    if chosen.is_valid() and chosen.cleaned_data["worker"]:
        worker = get_object_or_404(job.workers, pseudonym=chosen.cleaned_data["worker"])
        pairs = pairs.filter(pk__in=worker.assignments.filter(state=Assignment.State.SUBMITTED).values("hit__topic"))
    page = Paginator(pairs, PAGE).get_page(request.GET.get("page"))
    return pages.show(
        request,
        "workbench/jobs/pairs.html",
        "Pairs",
        job,
        "job_pairs",
        page=page,
        rows=answers.of_pairs(job, list(page), worker),
        worker=worker,
        aligns=kinds.of(job).aligns,
    )


def one(request: pages.Request, job: Job, pk: int) -> HttpResponse:
    pair = get_object_or_404(job.pairs, pk=pk, state=JobPair.State.READY)
    ((_, given),) = answers.of_pairs(job, [pair])
    drawn = [(answer, answers.links(pair, answer.alignment) if answer.alignment else []) for answer in given]
    return pages.show(request, "workbench/jobs/pair.html", f"Pair {pk}", job, "job_pairs", pair=pair, answers=drawn)
