"""The list of chains, and one chain's tree."""

from collections import defaultdict
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.reports import texts
from acquisition.campaigns import machine_chains
from acquisition.campaigns.new_sentences import METRICS
from acquisition.campaigns.reconciling import read_sentences
from acquisition.models.campaign import GRAMMAR, MEANING, Campaign, Chain, Sentence
from acquisition.reports import chain_search
from acquisition.reports.lineage import Lineage, best, tally

STATES = {"open": "Under way", **dict(Chain.End.choices)}
HAVING = [(status, label.capitalize()) for status, label in Sentence.Status.choices]
NODES_A_PAGE = 100
MOST_RAILS = 6  # vertical lines of the tree; deeper rounds are indented no further


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    state = forms.ChoiceField(label="Chain", required=False, choices=[("", "Any"), *STATES.items()])
    having = forms.ChoiceField(
        label="With a paraphrase that is",
        required=False,
        choices=[("", "Anything"), *HAVING, ("flagged", "Flagged by the meaning check")],
    )
    after = forms.IntegerField(required=False, min_value=0, max_value=10**18)


def chains(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.drafts_only:
        return texts.texts(request, campaign)
    form, found = SearchForm(request.GET), chain_search.Found([], None)
    if form.is_valid():
        asked = form.cleaned_data
        found = chain_search.search(
            campaign, text=asked["q"], state=asked["state"], having=asked["having"], after=asked["after"] or 0
        )
    sentences = read_sentences([chain.pk for chain in found.chains]) if found.chains else {}
    return pages.show(
        request,
        "workbench/reports/chains.html",
        "Chains",
        campaign,
        "chains",
        form=form,
        filtered=form.has_changed(),
        rows=[_summary(campaign, chain, sentences[chain.pk]) for chain in found.chains],
        after=found.after,
        cut_short=found.after and len(found.chains) < chain_search.PAGE,
        legend=_legend(campaign),
        simulated=campaign.workers.filter(simulated=True).exists(),
    )


def _legend(campaign: Campaign) -> range:
    return range(1, min(campaign.rounds, 6) + 1)


def _summary(campaign: Campaign, chain: Chain, sentences: list[Sentence]) -> dict[str, Any]:
    top = next(iter(best(campaign, sentences)), None)
    return {
        "chain": chain,
        "written": len(sentences),
        "accepted": sum(sentence.status == Sentence.Status.ACCEPTED for sentence in sentences),
        "best": top,
        "pieces": top and Lineage(chain, sentences).pieces(top),
        "score": top and getattr(top, METRICS[campaign.charted_metric]),
    }


def chain(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    found = get_object_or_404(machine_chains.with_peoples(campaign), pk=number)
    if campaign.drafts_only and (drafts := Chain.objects.filter(original=number).order_by("system").first()):
        return redirect("chain", campaign.PLURAL, campaign.slug, drafts.pk)
    sentences = list(found.sentences.select_related("worker"))
    lineage = Lineage(found, sentences)
    bold = lineage.bold(campaign, found)
    ordered = lineage.in_order(last=bold)
    page = Paginator(list(zip(ordered, _rails(ordered, bold), strict=True)), NODES_A_PAGE).get_page(
        _page_number(request, ordered)
    )
    parents = {sentence.parent_id for sentence in sentences}
    bold_parents = {lineage.sentences[pk].parent_id for pk in bold}
    nodes = [
        {
            "sentence": sentence,
            "pieces": lineage.pieces(sentence),
            "rails": rails,
            "bold": sentence.pk in bold,
            "stem": "bold" if sentence.pk in bold_parents else "thin" if sentence.pk in parents else "",
            "votes": [("Grammatical", tally(sentence, GRAMMAR)), ("Equivalent", tally(sentence, MEANING))],
        }
        for sentence, rails in page
    ]
    numbers = (found.system or campaign).chains.values_list("id", flat=True)
    beside = Chain.objects.filter(original=found.original_id or number).exclude(pk=number).select_related("system")
    return pages.show(
        request,
        "workbench/reports/chain.html",
        f"Chain {number}",
        campaign,
        "chains",
        **_summary(campaign, found, sentences),
        nodes=nodes,
        beside=beside.order_by("system") if campaign.has_machines else [],
        stem="bold" if bold else "thin" if nodes else "",
        paging=page,
        legend=_legend(campaign),
        simulated=any(sentence.worker and sentence.worker.simulated for sentence in sentences),
        earlier=numbers.filter(pk__lt=number).order_by("-id").first(),
        later=numbers.filter(pk__gt=number).order_by("id").first(),
    )


def _page_number(request: HttpRequest, ordered: list[Sentence]) -> int | str | None:
    """The page that holds the paraphrase asked for, as a ruling can move it to another."""
    places = (place for place, sentence in enumerate(ordered) if str(sentence.pk) == request.GET.get("paraphrase"))
    return next((place // NODES_A_PAGE + 1 for place in places), request.GET.get("page"))


def _rails(ordered: list[Sentence], bold: set[int]) -> list[list[str]]:
    """For each row of the tree and each level of indent, the line that passes on down to a later sibling."""
    later: dict[int | None, str] = defaultdict(str)  # by parent, going up from the last row
    onward = {}
    for sentence in reversed(ordered):
        onward[sentence.pk] = later[sentence.parent_id]
        later[sentence.parent_id] = "bold" if sentence.pk in bold else onward[sentence.pk] or "thin"
    rails: dict[int | None, list[str]] = {None: []}
    for sentence in ordered:
        rails[sentence.pk] = [*rails[sentence.parent_id][: MOST_RAILS - 1], onward[sentence.pk]]
    return [rails[sentence.pk] for sentence in ordered]
