"""The texts behind a figure of the comparison. Where nobody writes, it is also the list of drafts."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from acquisition.admin import pages
from acquisition.campaigns import machine_chains
from acquisition.machines.systems import PEOPLE
from acquisition.models import Campaign, Output
from acquisition.reports import side_texts
from acquisition.reports.chain_search import holds

PAGE = 50


class TextsForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    system = forms.TypedChoiceField(label="Written by", required=False, coerce=int, empty_value=None)
    show = forms.ChoiceField(label="Texts", required=False, choices=list(side_texts.CHOICES.items()))
    round = forms.IntegerField(label="Round", required=False, min_value=1, max_value=10_000)

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        systems = campaign.systems.order_by("id").values_list("id", "name")
        default = "Any system" if campaign.drafts_only else PEOPLE
        self.fields["system"].choices = [("", default), *systems]  # type: ignore[attr-defined]
        del self.fields["round" if campaign.drafts_only else "q"]


def texts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = TextsForm(campaign, request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        asked = form.cleaned_data
        system, choice = campaign.systems.filter(pk=asked["system"]).first(), asked["show"] or "written"
        failures = side_texts.unusable(system)
        if campaign.drafts_only and not system:
            failures = Output.objects.filter(system__campaign=campaign.pk, outcome__in=Output.UNUSABLE)
        rows: QuerySet[Any]
        if choice == side_texts.UNUSABLE:
            rows = failures.filter(_holding(asked.get("q"), "original"))
            rows = rows.prefetch_related("original").order_by("original", "id")
        else:
            rows = side_texts.sentences(campaign, system, choice).prefetch_related("chain", "worker")
            rows = rows.filter(_holding(asked.get("q"), "chain"))
            rows = (rows.filter(round=asked["round"]) if asked.get("round") else rows).order_by("id")
        context |= {
            "page": Paginator(rows, PAGE).get_page(request.GET.get("page")),
            "unusable": choice == side_texts.UNUSABLE,
            "failures": failures.count(),
        }
    title, here = "Texts", "dashboard"
    if campaign.drafts_only:
        title, here = "Drafts", "chains"
        context["unscored"] = machine_chains.usable_outputs(campaign).filter(sentence=None).count()
    return pages.show(request, "workbench/reports/texts.html", title, campaign, here, **context)


def _holding(words: str | None, chain: str) -> Q:
    """In the text, or in the source of the chain at this path."""
    return holds("text", words) | holds(f"{chain}__source", words) if words else Q()
