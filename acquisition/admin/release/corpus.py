"""A campaign's Corpus tab and its downloads."""

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from acquisition import downloads, release
from acquisition.admin import forms, pages
from acquisition.admin.release._publication_form import PublicationForm
from acquisition.campaigns import exports
from acquisition.models import Campaign, Chain
from acquisition.release import _publishing


def corpus(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = PublicationForm(campaign, request.POST if request.method == "POST" else None)
    if forms.saved(form, lambda _: _publishing.update(campaign, form.edits(), request.user)):
        messages.success(request, "The details of publication are saved. The next release has them.")
        return redirect(request.path)
    statuses = dict(campaign.sentences.values_list("status").annotate(n=Count("*")))
    return pages.show(
        request,
        "workbench/release/corpus.html",
        "Corpus",
        campaign,
        "corpus",
        statuses=statuses,
        written=sum(statuses.values()),
        open_chains=campaign.chains.filter(end="").count(),
        cut_short=campaign.chains.filter(end=Chain.End.CLOSED).count(),
        form=form,
        missing=[str(form.fields[name].label).lower() for name in _publishing.missing(campaign)],
        simulated=campaign.workers.filter(simulated=True, done__gt=0).exists(),
    )


def release_zip(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    return downloads.download(release.build(campaign), f"{campaign.slug}-release.zip")


def file(request: HttpRequest, campaign: Campaign, name: str) -> StreamingHttpResponse:
    if name not in exports.CAMPAIGN_FILES:
        raise Http404(f"A campaign has no file {name}.")
    everything, machines = (request.GET.get(option) == "all" for option in ("include", "origin"))
    content = exports.campaign_file(campaign, name, everything=everything, machines=machines)
    return downloads.download(content, f"{campaign.slug}-{name}")
