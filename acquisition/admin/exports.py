"""A campaign's Corpus tab and its downloads."""

from collections import Counter

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from acquisition.admin import forms, pages
from acquisition.admin.release import PublicationForm
from acquisition.campaigns import machine_chains, top_ups
from acquisition.models import Campaign, Chain, Sentence
from acquisition.release import publication
from acquisition.release.formats import FORMATS


def corpus(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = PublicationForm(campaign, request.POST if request.method == "POST" else None)
    if forms.saved(form, lambda _: publication.update(campaign, form.edits(), request.user)):
        messages.success(request, "The details of publication are saved. The next release has them.")
        return redirect(request.path)
    statuses: Counter[str] = Counter()
    entries = dict.fromkeys(Sentence.Entry.values, 0)  # of the accepted ones
    for status, entry, count in machine_chains.corpus(campaign).values_list("status", "entry").annotate(Count("id")):
        statuses[status] += count
        entries[entry] += count if status == Sentence.Status.ACCEPTED else 0
    chosen = request.GET.get("entry", "")
    return pages.show(
        request,
        "workbench/exports.html",
        "Corpus",
        campaign,
        "corpus",
        statuses=dict(statuses),
        entries=entries,
        entry=chosen if chosen in entries else "",
        written=sum(statuses.values()),
        pending=statuses.get("pending", 0) + machine_chains.sentences(campaign).filter(status="pending").count(),
        open_chains=machine_chains.with_peoples(campaign).filter(Q(end="") | top_ups.UNDER_WAY).count(),
        cut_short=machine_chains.with_peoples(campaign).filter(end=Chain.End.CLOSED).count(),
        formats=[each for each in FORMATS.values() if each.applies(campaign) and each.file != "release.zip"],
        form=form,
        missing=[str(form.fields[name].label).lower() for name in publication.missing(campaign)],
        simulated=campaign.workers.filter(simulated=True, done__gt=0).exists(),
    )


def file(request: HttpRequest, campaign: Campaign, name: str) -> StreamingHttpResponse:
    if name not in FORMATS:
        raise Http404(f"A campaign has no file {name}.")
    options = {option: request.GET.get(option, "") for option in ("include", "origin", "entry")}
    return FORMATS[name].download(campaign, **options)


urlpatterns = [
    pages.study_path("corpus/", corpus, "corpus", only=Campaign),
    pages.study_path("corpus/<str:name>", file, "corpus_file", only=Campaign),
]
