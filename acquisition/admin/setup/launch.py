"""The launch check, with its rehearsal."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.setup import editing, forms, imports, rehearsal_age, steps
from acquisition.background import errands
from acquisition.models import Campaign
from acquisition.recruiting import ways_in
from acquisition.setup import launch_check, savings
from acquisition.simulation import rehearsal
from acquisition.studies import lifecycle


def start(request: pages.Request, campaign: Campaign) -> HttpResponse:
    """The tab opens on the step that matters now."""
    if campaign.state != Campaign.State.DRAFT:
        return editing.settings(request, campaign)
    return check(request, campaign) if campaign.chains.exists() else imports.listing(request, campaign)


def check(request: pages.Request, campaign: Campaign) -> HttpResponse:
    found, last = launch_check.check(campaign, request.user), rehearsal.of(campaign).last()
    if "choice" in request.POST:
        return _apply(request, campaign, found.choice(request.POST["choice"]))
    workers = min(campaign.crowd_size or 2 * found.smallest_crowd, rehearsal.MOST_WORKERS)
    form = forms.RehearsalForm(initial=last.arguments if last else {"workers": workers, "quality": "mixed"})
    busy = last is not None and last.state in (last.State.WAITING, last.State.RUNNING)
    context: dict[str, Any] = {"check": found, "rehearsal": last, "rehearsing": busy, "form": form}
    changed = rehearsal_age.changed_since(campaign, last) if last else []
    return steps.show(request, campaign, "setup_launch", changed=changed, **context)


def _apply(request: pages.Request, campaign: Campaign, choice: savings.Choice) -> HttpResponse:
    if choice.terms:
        ways_in.set_recruiter(campaign, choice.terms, request.user)
    else:
        lifecycle.update(campaign, choice.settings, request.user)
    messages.success(request, f"Done: {choice.label[0].lower()}{choice.label[1:]}.")
    return redirect(pages.url(campaign, "setup_launch"))


@require_POST
def rehearse(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = forms.RehearsalForm(request.POST)
    if not form.is_valid():
        raise ValidationError(f"Choose a quality, and 1 to {rehearsal.MOST_WORKERS} workers.")
    rehearsal.request(campaign, request.user, **form.cleaned_data)
    return redirect(pages.url(campaign, "setup_launch") + "#rehearsal")


@require_POST
def cancel_rehearsal(request: pages.Request, campaign: Campaign, number: int) -> HttpResponse:
    errands.cancel(get_object_or_404(rehearsal.of(campaign), pk=number))
    return redirect(pages.url(campaign, "setup_launch") + "#rehearsal")
