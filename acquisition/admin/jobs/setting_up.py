"""Creating a job, and the one page on which it gets its pairs, settings, texts, pay and gold."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify

from acquisition.accounts import access
from acquisition.admin import _reading, pages
from acquisition.admin.forms import report, saved
from acquisition.admin.jobs import forms
from acquisition.admin.setup.forms import FileForm, PayForm, StudyForm, TextsForm
from acquisition.jobs import drawing, gold_units, method, pairs
from acquisition.models import Campaign, Job, JobPair
from acquisition.studies import lifecycle
from hits import gold
from hits.errors import Refused

_EDITS: dict[str, type[StudyForm]] = {"settings": forms.SettingsForm, "pay": PayForm, "texts": TextsForm}
_UPLOADS = {"pairs": pairs.upload, "gold": gold_units.upload}


def new_job(request: pages.Request) -> HttpResponse:
    initial: dict[str, object] = {"kind": request.GET.get("kind", Job.Kind.RATING)}
    if campaign := access.visible(Campaign, request.user).filter(slug=slugify(request.GET.get("campaign", ""))).first():
        initial = {"kind": request.GET.get("kind", Job.Kind.AUDIT), "campaign": campaign, "language": campaign.language}
    form = forms.NewJobForm(request.POST if request.method == "POST" else None, request.user, initial=initial)
    if form.is_valid():
        try:
            job = lifecycle.create(Job, form.values() | {"slug": _free_slug(form.cleaned_data["name"])}, request.user)
            if form.cleaned_data["campaign"]:
                _draw(request, job, form)
            return redirect(pages.url(job, "job_setup"))
        except ValidationError as error:
            report(form, error)
    return pages.show(request, "workbench/jobs/new.html", "New annotation job", form=form)


def _free_slug(name: str) -> str:
    stem = slugify(name)[:50] or "job"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if not Job.objects.filter(slug=slug).exists())


def _draw(request: pages.Request, job: Job, form: forms.DrawForm) -> None:
    try:
        _announce(request, drawing.draw(job, *form.arguments(), request.user))
    except Refused as error:
        messages.error(request, str(error))


def _announce(request: pages.Request, done: Mapping[str, Any]) -> None:
    skipped = done["skipped"]
    messages.success(request, f"Added: {done['added']:,}. Skipped: {len(skipped):,}.")
    _reading.announce(request, done)
    for level, links in done.get("links", {}).items():
        messages.info(request, f"{level.title()} links: {', '.join(f'{n} {what}' for what, n in links.items())}.")


def setup(request: pages.Request, job: Job) -> HttpResponse:
    """Each of the page's forms says in `part` which one it is."""
    part = request.POST.get("part")

    def sent(name: str) -> Any:
        return request.POST if part == name else None

    editable = access.allows(job, access.EDITOR)
    shown: dict[str, Any] = {name: form(sent(name), job, editable=editable) for name, form in _EDITS.items()}
    shown["draw"] = forms.DrawForm(sent("draw"), request.user, initial={"campaign": job.drawn_from})
    shown |= {
        name: FileForm(sent(name), request.FILES if sent(name) else None, auto_id=f"{name}_%s") for name in _UPLOADS
    }
    if part in shown and shown[part].is_valid() and _save(request, job, part, shown[part]):
        return redirect(pages.url(job, "job_setup"))
    ready = job.pairs.filter(state=JobPair.State.READY)
    total = ready.count()
    return pages.show(
        request,
        "workbench/jobs/setup.html",
        "Set-up",
        job,
        "job_setup",
        forms=shown,
        total=total,
        first_pairs=ready.order_by("id")[:3],
        gold_units=gold.units(job.pk).filter(open=True).count(),
        obstacles=method.obstacles(job) if job.state == Job.State.DRAFT else [],
        cost=job.topic_cost * (ready.filter(collected=False).count() + job.collect),
    )


def _save(request: pages.Request, job: Job, part: str, form: Any) -> bool:
    if part == "draw":
        _draw(request, job, form)
    elif part in _UPLOADS:
        file = form.cleaned_data["file"]
        _announce(request, _UPLOADS[part](job, file, file.name, request.user, **_reading.posted(request, "PAIRS")))
    elif saved(form, lambda _: lifecycle.update(job, form.values(), request.user)):
        messages.success(request, "Saved.")
    return form.is_valid()
