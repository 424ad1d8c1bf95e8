"""The texts behind a figure of the comparison."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from acquisition.admin import pages
from acquisition.machines.systems import PEOPLE
from acquisition.models import Campaign
from acquisition.reports import side_texts

PAGE = 50


class TextsForm(forms.Form):
    system = forms.TypedChoiceField(label="Written by", required=False, coerce=int, empty_value=None)
    show = forms.ChoiceField(label="Texts", required=False, choices=list(side_texts.CHOICES.items()))
    round = forms.IntegerField(label="Round", required=False, min_value=1, max_value=10_000)

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        systems = campaign.systems.order_by("id").values_list("id", "name")
        self.fields["system"].choices = [("", PEOPLE), *systems]  # type: ignore[attr-defined]


def texts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = TextsForm(campaign, request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        asked = form.cleaned_data
        system, choice = campaign.systems.filter(pk=asked["system"]).first(), asked["show"] or "written"
        rows: QuerySet[Any]
        if choice == side_texts.UNUSABLE:
            rows = side_texts.unusable(system).prefetch_related("original").order_by("original", "id")
        else:
            rows = side_texts.sentences(campaign, system, choice).prefetch_related("chain", "worker")
            rows = (rows.filter(round=asked["round"]) if asked["round"] else rows).order_by("id")
        context |= {
            "page": Paginator(rows, PAGE).get_page(request.GET.get("page")),
            "unusable": choice == side_texts.UNUSABLE,
            "failures": side_texts.unusable(system).count(),
        }
    return pages.show(request, "workbench/reports/texts.html", "Texts", campaign, "dashboard", **context)
