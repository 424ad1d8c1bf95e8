"""The ways to get a new campaign: from nothing, from a file, or from another."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.admin.setup import forms
from acquisition.admin.setup.new_form import NewCampaignForm
from acquisition.models import Campaign
from acquisition.reading import ReadError
from acquisition.recruiting.prolific import start
from acquisition.setup import campaign_file, clones, uploads
from acquisition.studies import lifecycle


@pages.researcher_page
def new_campaign(request: pages.Request) -> HttpResponse:
    form = NewCampaignForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if campaign := saved(form, lambda _: lifecycle.create(Campaign, form.values(), request.user)):
        if form.cleaned_data["crowd"] == "paid":
            start.choose(campaign, request.user)
        if not form.upload:
            return redirect(pages.url(campaign, "setup_sources"))
        return redirect(pages.url(campaign, "setup_import", uploads.hold(campaign, request.user, *form.upload).pk))
    return pages.show(request, "workbench/setup/new.html", "New campaign", form=form)


@pages.researcher_page
def load(request: pages.Request) -> HttpResponse:
    form = forms.FileForm(request.POST, request.FILES)
    try:
        if not form.is_valid():
            raise ReadError("Choose a campaign file that is not empty.")
        campaign = campaign_file.load(form.cleaned_data["file"], request.user)
    except (ReadError, ValidationError) as error:
        messages.error(request, " ".join(getattr(error, "messages", [str(error)])))
        return redirect("new_campaign")
    messages.success(request, "The campaign is loaded, as a draft.")
    return redirect(pages.url(campaign, "setup"))


@require_POST
def clone(request: pages.Request, campaign: Campaign) -> HttpResponse:
    copy = clones.clone(campaign, request.user)
    messages.success(request, "This is the clone: a draft with the same settings, texts, sources and gold.")
    return redirect(pages.url(copy, "setup_settings"))


def save(request: pages.Request, campaign: Campaign) -> HttpResponseBase:
    return campaign_file.download(campaign)
