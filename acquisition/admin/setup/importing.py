"""A campaign's sources: the list, the upload and its preview."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition import reading
from acquisition.admin import pages
from acquisition.admin.setup import forms, steps
from acquisition.campaigns import sources
from acquisition.models import Campaign, Upload
from acquisition.setup import uploads
from hits.errors import Refused

PAGE = 50
SAMPLE = 8


def _numbers(values: list[str]) -> set[int]:
    return {int(number) for value in values for number in re.findall(r"[0-9]{1,18}", value)}


def listing(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = forms.SourcesForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        if form.upload:
            return redirect(pages.url(campaign, "setup_import", uploads.hold(campaign, request.user, *form.upload).pk))
        form.add_error(None, "Choose a file, or paste some sentences.")
    after = max(_numbers(request.GET.getlist("after")), default=0)
    chains = list(campaign.chains.filter(id__gt=after).order_by("id")[: PAGE + 1])
    return steps.show(
        request,
        campaign,
        "setup_sources",
        form=form,
        chains=chains[:PAGE],
        total=campaign.chains.count(),
        after=after,
        following=chains[PAGE - 1].pk if len(chains) > PAGE else None,
        waiting=uploads.waiting(campaign, request.user),
    )


@require_POST
def remove(request: pages.Request, campaign: Campaign) -> HttpResponse:
    ids = None if "all" in request.POST else _numbers(request.POST.getlist("source"))
    if ids == set():
        raise Refused("Tick the sources to remove.")
    messages.success(request, f"Sources removed: {sources.remove(campaign, ids, request.user):,}.")
    return redirect(pages.url(campaign, "setup_sources"))


def preview(request: pages.Request, campaign: Campaign, number: int) -> HttpResponse:
    """The choices travel with the form, so what is imported is what was shown."""
    try:
        upload = uploads.get(campaign, request.user, number)
    except Refused as error:
        messages.warning(request, str(error))
        return redirect(pages.url(campaign, "setup_sources"))
    if "discard" in request.POST:
        upload.delete()
        return redirect(pages.url(campaign, "setup_sources"))
    given = request.POST if request.method == "POST" else request.GET
    first_sentence = bool(given.get("first_sentence"))
    context = {"upload": upload, "first_sentence": first_sentence}
    try:
        found = reading.read_sources(bytes(upload.content), name=upload.name, column=given.get("column"))
    except reading.ReadError as error:
        context |= {"error": error, "columns": getattr(error, "columns", [])}
        return steps.show(request, campaign, "setup_sources", "import", **context)

    keep = _numbers(given.getlist("keep"))
    if request.POST.keys() & {"import", "import_all"}:
        keep = {row.line for row in found.rows} if "import_all" in given else keep
        screened = sources.screen(campaign, found.rows, first_sentence=first_sentence, keep=keep)
        return _confirm(request, campaign, upload, screened)
    screened = sources.screen(campaign, found.rows, first_sentence=first_sentence)
    passed, skipped = [item for item in screened if not item.reason], [item for item in screened if item.reason]
    page = Paginator(skipped, PAGE).get_page(given.get("page"))
    context |= {
        "columns": found.columns,
        "column": found.column,
        "unit": found.unit,
        "passed": len(passed),
        "sample": passed[:SAMPLE],
        "filtered": sum(item.can_keep for item in skipped),
        "skipped": page,
        "keep": keep,
        "kept_elsewhere": " ".join(map(str, keep - {item.row.line for item in page})),
    }
    return steps.show(request, campaign, "setup_sources", "import", **context)


def _confirm(
    request: pages.Request, campaign: Campaign, upload: Upload, screened: list[sources.Screened]
) -> HttpResponse:
    if all(item.reason for item in screened):
        raise Refused("Every line would be skipped. Pick another column, or tick the sentences to keep.")
    done = sources.add(campaign, screened, request.user)
    upload.delete()
    messages.success(request, f"Sources imported: {done['added']:,}. Lines skipped: {len(done['skipped']):,}.")
    return redirect(pages.url(campaign, "setup_texts" if campaign.state == Campaign.State.DRAFT else "setup_sources"))
