"""Creating a job, and the one page on which it gets its pairs, settings, texts, pay and gold."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify

from acquisition.accounts import access
from acquisition.admin import pages, reading_form
from acquisition.admin.forms import saved
from acquisition.admin.jobs import forms
from acquisition.admin.jobs.setup_form import Parts
from acquisition.admin.posts import staleness
from acquisition.jobs import drawing, gold_units, pairs
from acquisition.models import Campaign, Job, JobPair
from acquisition.reading import ReadError
from acquisition.setup import launch_check
from acquisition.studies import lifecycle
from hits.errors import Refused
from hits.models import Hit, Pool
from hits.trust import gold

_UPLOADS = {"pairs": pairs.upload, "gold": gold_units.upload}


def new_job(request: pages.Request) -> HttpResponse:
    initial: dict[str, object] = {"kind": request.GET.get("kind", Job.Kind.RATING)}
    if campaign := access.visible(Campaign, request.user).filter(slug=slugify(request.GET.get("campaign", ""))).first():
        initial = {"kind": request.GET.get("kind", Job.Kind.AUDIT), "campaign": campaign, "language": campaign.language}
    form = forms.NewJobForm(request.POST if request.method == "POST" else None, request.user, initial=initial)
    if job := saved(form, lambda _: lifecycle.create(Job, form.values(), request.user)):
        messages.success(request, "The job is created, as a draft.")
        if form.cleaned_data["campaign"]:
            _draw(request, job, form.cleaned_data)
        return redirect(pages.url(job, "job_setup"))
    return pages.show(request, "workbench/jobs/new.html", "New annotation job", form=form)


def _draw(request: pages.Request, job: Job, given: dict[str, Any]) -> None:
    try:
        _announce(request, drawing.draw(job, given["campaign"], given["size"], given["seed"] or 0, request.user))
    except Refused as error:
        messages.error(request, str(error))


def _announce(request: pages.Request, done: Mapping[str, Any]) -> None:
    reading_form.announce(request, done)
    for level, links in done.get("links", {}).items():
        messages.info(request, f"{level.title()} links: {', '.join(f'{n} {what}' for what, n in links.items())}.")


def setup(request: pages.Request, job: Job) -> HttpResponse:
    """Each button saves all that was entered, and then does what it says."""
    parts = Parts(request, job)
    if request.method == "POST" and parts.are_valid():
        unseen = staleness.launch_warning(request, job)  # before this request adds to the log
        edited = parts.save_edits()
        if parts.are_valid():
            if edited or parts.pressed in ("save", *parts.edits):
                messages.success(request, "Saved.")
            return _act(request, parts, unseen)
    ready = job.pairs.filter(state=JobPair.State.READY)
    return pages.show(
        request,
        "workbench/jobs/setup.html",
        "Set-up",
        job,
        "job_setup",
        forms=parts.all(),
        refused=not parts.are_valid(),
        total=ready.count(),
        first_pairs=ready.order_by("id")[:3],
        gold_units=gold.units(job.pk).filter(open=True).count(),
        draft=job.state == Job.State.DRAFT,
        check=launch_check.check(job, request.user) if job.state == Job.State.DRAFT else None,
    )


def _act(request: pages.Request, parts: Parts, unseen: str) -> HttpResponse:
    job = parts.job
    for name, form in parts.uploads.items():
        if form.is_bound:
            _upload(request, job, name, form)
    if parts.draw.is_bound:
        _draw(request, job, parts.draw.cleaned_data)
    if parts.pressed != "launch":
        return redirect(pages.url(job, "job_setup"))
    if request.FILES:
        messages.warning(request, "It is not launched yet, as the upload has changed the launch check. Read it first.")
        return redirect(pages.url(job, "job_setup"))
    messages.success(request, f"It is now {lifecycle.launch(job, request.user).state}.")
    messages.warning(request, unseen)  # an empty message is dropped
    return redirect(pages.url(job))


def _upload(request: pages.Request, job: Job, part: str, form: Any) -> None:
    file = form.cleaned_data["file"]
    try:
        done = _UPLOADS[part](job, file, file.name, request.user, **reading_form.posted(request, "PAIRS", form.prefix))
    except (ReadError, Refused) as error:  # the page's other file is still taken
        messages.error(request, f"{file.name}: {error}")
        return
    _announce(request, done)
    if part == "gold" and "use_gold" in request.POST and job.state == Job.State.DRAFT and not job.uses_gold:
        _turn_gold_on(request, job)
    elif part == "pairs" and done["added"] and job.hits.filter(queue=Hit.Queue.STARTED).exists():
        messages.warning(
            request,
            "The new pairs are shuffled in among those that nobody has started. Started pairs come first, so to "
            "compare systems blind, upload them all before people begin.",
        )


def _turn_gold_on(request: pages.Request, job: Job) -> None:
    """As in a campaign, but with no longer a probation than the units allow: half of it is yes, and half no."""
    answers = list(gold.units(job.pk).filter(open=True).values_list("expected", flat=True))
    usual = Pool()
    probation = min(usual.gold_min_seen, *(2 * answers.count({"answer": side}) for side in (True, False)))
    lifecycle.update(job, {"gold_min_seen": probation, "gold_rate": usual.gold_rate}, request.user)
    messages.success(request, f"Gold is now on, with a probation of {probation} and a gold rate of {usual.gold_rate}.")
