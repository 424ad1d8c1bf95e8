"""A campaign's Corpus tab and its downloads."""

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse

from acquisition import downloads, release
from acquisition.admin import pages
from acquisition.campaigns import exports
from acquisition.models import Campaign


def corpus(request: HttpRequest, campaign: Campaign) -> HttpResponse:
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
        simulated=campaign.workers.filter(simulated=True, done__gt=0).exists(),
    )


def release_zip(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    return downloads.download(release.build(campaign), f"{campaign.slug}-release.zip")


def file(request: HttpRequest, campaign: Campaign, name: str) -> StreamingHttpResponse:
    if name not in exports.CAMPAIGN_FILES:
        raise Http404(f"A campaign has no file {name}.")
    content = exports.campaign_file(campaign, name, everything=request.GET.get("include") == "all")
    return downloads.download(content, f"{campaign.slug}-{name}")
