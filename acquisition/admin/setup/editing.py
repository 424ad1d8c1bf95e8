"""The steps that change a campaign's texts, gold, pay and settings."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition import reading
from acquisition.accounts import access
from acquisition.admin import pages, reading_form
from acquisition.admin.forms import saved
from acquisition.admin.setup import forms, new_campaign, next_step, steps
from acquisition.campaigns import estimates, instructions
from acquisition.campaigns import gold as campaign_gold
from acquisition.models import Campaign
from acquisition.studies import lifecycle
from hits.texts.languages import page_language


def _edit(
    request: pages.Request,
    campaign: Campaign,
    form_class: type[forms.StudyForm],
    step: str,
    then: Callable[[pages.Request, Campaign], HttpResponse | None] | None = None,
    **context: Any,
) -> HttpResponse:
    """`then` does what else the form asks for, once its edits are saved. It may give the answer."""
    data = request.POST if request.method == "POST" else None
    form = form_class(data, campaign, editable=access.allows(campaign, access.EDITOR))
    if changed := saved(form, lambda _: lifecycle.update(campaign, form.values(), request.user)):
        if answer := then and then(request, changed):
            return answer
        if "continue" in request.POST:
            return redirect(pages.url(changed, next_step.after(changed, step)))
        messages.success(request, "Saved.")
        return redirect(pages.url(changed, step))
    return steps.show(request, campaign, step, form=form, **context)


def texts(request: pages.Request, campaign: Campaign) -> HttpResponse:
    starting = instructions.default_texts(campaign)
    untouched = any(campaign.texts.get(name) == text for name, text in starting.items())
    written_in = page_language(campaign)
    return _edit(
        request,
        campaign,
        forms.TextsForm,
        "setup_texts",
        has_sources=campaign.chains.exists(),
        still_english=untouched and written_in != campaign.language.split("-")[0],
        model_translated=untouched and written_in != "en",
    )


def pay(request: pages.Request, campaign: Campaign) -> HttpResponse:
    gold = {"census": campaign_gold.census(campaign), "missing": campaign_gold.shortfall(campaign)}
    seconds = {kind: estimates.SECONDS[kind] for kind in campaign.kinds}
    return _edit(request, campaign, forms.PayForm, "setup_pay", _change_gold, seconds=seconds, **gold)


def _change_gold(request: pages.Request, campaign: Campaign) -> HttpResponse | None:
    if "upload_gold" in request.POST:
        return add_gold(request, campaign)
    if request.FILES:
        add_gold(request, campaign)
    return turn_gold_off(request, campaign) if "gold_off" in request.POST else None


def settings(request: pages.Request, campaign: Campaign) -> HttpResponse:
    return _edit(request, campaign, forms.SettingsForm, "setup_settings", _clone)


def _clone(request: pages.Request, campaign: Campaign) -> HttpResponse | None:
    return new_campaign.clone(request, campaign) if "clone" in request.POST else None


@require_POST
def add_gold(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = forms.FileForm(request.POST, request.FILES)
    if not form.is_valid():
        raise reading.ReadError("Choose a file of gold units that is not empty.")
    units = reading.read_gold(
        form.cleaned_data["file"], language=campaign.language, **reading_form.posted(request, "TABLE")
    )
    done = campaign_gold.add(campaign, units, request.user)
    reading_form.announce(request, done, "Gold units added")
    return redirect(pages.url(campaign, "setup_pay"))


@require_POST
def turn_gold_off(request: pages.Request, campaign: Campaign) -> HttpResponse:
    lifecycle.update(campaign, {"gold_min_seen": 0, "gold_rate": 0.0}, request.user)
    messages.success(request, "Gold is off. Turn it on again under More settings.")
    return redirect(pages.url(campaign, "setup_pay"))
