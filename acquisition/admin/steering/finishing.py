"""Finishing a corpus: topping it up, and correcting its texts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.campaigns import machine_chains
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign
from acquisition.reports import chain_search
from acquisition.steering import corrections, top_ups
from hits.pay import money

PAGE = 50


class _TopUpForm(forms.Form):
    target = forms.IntegerField(label="Accepted paraphrases for each source", min_value=1, max_value=top_ups.HIGHEST)
    most_texts = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, column: str, groups: list[str]) -> None:
        super().__init__(data)
        if groups:
            choices = [("", f"Every {column}"), *((name, name) for name in groups)]
            self.fields["group"] = forms.ChoiceField(label="In", choices=choices, required=False)


def top_up(request: pages.Request, campaign: Campaign) -> HttpResponse:
    """A GET with a target shows its price, and a POST starts it."""
    groups, column = top_ups.groups(campaign), top_ups.group_column(campaign)
    data = request.POST if request.method == "POST" else request.GET if "target" in request.GET else None
    form, price = _TopUpForm(data, column, list(filter(None, groups))), None
    if form.is_valid() and request.method == "POST":
        if count := top_ups.start(campaign, request.user, **form.cleaned_data).sources:
            messages.success(request, f"The top-up has started. Sources that need more: {count:,}.")
        else:
            messages.success(request, "The target is saved. No more work is needed for it.")
        return redirect(request.path)
    if form.is_valid():
        price = top_ups.price(campaign, form.cleaned_data["target"], form.cleaned_data.get("group", ""))
    page = Paginator(top_ups.short(campaign), PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "price": price,
        "costs": price and [money.in_words(campaign, cost) for cost in (price.cost, price.most_cost)],
        "tries": top_ups.TRIES,
        "column": column,
        "groups": [
            {"name": name, "sources": had.total(), "accepted": sum(had.elements()), "fewest": min(had)}
            for name, had in groups.items()
        ],
        "page": page,
        "short": top_ups.explained(campaign, page.object_list),
        "targeted": campaign.chains.filter(target__gt=0).count(),
        "asking": top_ups.short(campaign).filter(asking=True, top_up_limit__gt=0).exists(),
        "possible": not (campaign.closed or campaign.drafts_only or campaign.state == Campaign.State.DRAFT),
        "autopilot": top_ups.has_autopilot(campaign),
    }
    return pages.show(request, "workbench/steering/top_up.html", "Top up", campaign, "top_up", **context)


@require_POST
def stop_top_up(request: pages.Request, campaign: Campaign) -> HttpResponse:
    top_ups.stop(campaign, request.user)
    messages.success(request, "No more texts are asked for. Those that are written are still judged.")
    return redirect(pages.url(campaign, "top_up"))


def find(request: pages.Request, campaign: Campaign) -> HttpResponse:
    """The texts that hold the words asked for, now or as they were written."""
    words, found = request.GET.get("q", "").replace("\0", "").strip()[:200], corrections.correctable(campaign)
    if words:
        found = found.filter(chain_search.holds("text", words) | chain_search.holds("corrected_from", words))
    if only_corrected := "corrected" in request.GET:
        found = found.exclude(corrected_from="")
    page = Paginator(found.order_by("id"), PAGE).get_page(request.GET.get("page"))
    context = {"words": words, "page": page, "only_corrected": only_corrected}
    return pages.show(request, "workbench/steering/texts.html", "Correct a text", campaign, "find_text", **context)


class _CorrectionForm(forms.Form):
    text = forms.CharField(label="Corrected text", widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    was = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)


def correct(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    sentence = get_object_or_404(machine_chains.corpus(campaign).filter(worker__withdrawn_at=None), pk=pk)
    was = request.POST.get("was", "").replace("\r\n", "\n") or None
    if "undo" in request.POST:
        corrections.correct(campaign, sentence, None, request.user, was)
        messages.success(request, "The text is as it was written again.")
        return redirect(request.path)
    form = _CorrectionForm(request.POST or None, initial=dict.fromkeys(["text", "was"], sentence.text))
    form.fields["text"].widget.attrs["lang"] = campaign.language
    if saved(form, lambda given: corrections.correct(campaign, sentence, given["text"], request.user, was)):
        messages.success(request, "The text is saved. Every download has it from now on.")
        return redirect(request.path)
    context = {
        "sentence": sentence,
        "form": form,
        "editor": corrections.editor(sentence),
        "values": [value.text for value in slot_values.of(campaign, sentence.chain).values],
        "is_gold": corrections.gold_to_retire(campaign, sentence),
    }
    return pages.show(request, "workbench/steering/correct.html", "Correct a text", campaign, "find_text", **context)
