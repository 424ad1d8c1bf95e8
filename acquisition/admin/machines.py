"""The tab for the systems that are compared with people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from acquisition.accounts import access
from acquisition.admin import number_fields, pages, reading_form
from acquisition.admin.forms import AmountField, saved
from acquisition.admin.posts.edits import EditsOnly
from acquisition.machines import candidates, prompts, systems, trials
from acquisition.models import Campaign, System
from acquisition.reading.candidates import read_candidates
from acquisition.reports import comparison
from hits.texts.text import validate_storable

_FIRST = ("name", "base_url", "model", "api_key", "input_price", "output_price", "max_calls")


class _Fraction(number_fields.Fractional, forms.FloatField):
    pass


class _NewWriterForm(forms.Form):
    """All but the first few settings wait for the writer's own page."""

    names: tuple[str, ...] = _FIRST

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        stored = forms.fields_for_model(System, field_classes={"temperature": _Fraction, "top_p": _Fraction})
        own = {
            "api_key": forms.CharField(
                label="Key", required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
            ),
            "forget_key": forms.BooleanField(label="Remove the stored key", required=False),
            "input_price": AmountField(label="Price of a million prompt tokens", decimal_places=4),
            "output_price": AmountField(label="Price of a million completion tokens", decimal_places=4),
        }
        self.fields = {name: (stored | own)[name] for name in self.names}
        self.fields["api_key"].help_text = "Stored encrypted, and never shown. A local server may need none."
        self.fields["output_price"].help_text = "In the campaign's currency. Tokens are paid from the budget."
        self.fields["input_price"].required = self.fields["output_price"].required = False
        self.fields["base_url"].required = self.fields["model"].required = True
        for field in self.fields.values():
            number_fields.as_text_box(field)

    def clean_input_price(self) -> int:
        return self.cleaned_data["input_price"] or 0

    def clean_output_price(self) -> int:
        return self.cleaned_data["output_price"] or 0


class _WriterForm(EditsOnly, _NewWriterForm):
    names = (*_FIRST[:4], "forget_key", *_FIRST[4:], *(name for name in systems.SETTINGS if name not in _FIRST))

    def __init__(self, data: Any, campaign: Campaign, writer: System) -> None:
        self.default = prompts.default(campaign)
        initial = {name: getattr(writer, name) for name in systems.SETTINGS} | {"prompt": writer.prompt or self.default}
        super().__init__(data, initial=initial)
        self.fields["extra_body"].widget.attrs["rows"] = 2
        self.fields["api_key"].show_hidden_initial = False
        self.fields["api_key"].help_text = "Empty keeps the stored key." if writer.sealed_key else "None is stored."
        if not writer.sealed_key:
            del self.fields["forget_key"]

    def values(self) -> dict[str, Any]:
        values = self.edits()
        if values.get("extra_body", {}) is None:
            values["extra_body"] = {}
        if "prompt" in values:
            prompt = values["prompt"].replace("\r\n", "\n")
            values["prompt"] = "" if prompt == self.default else prompt
        if not (values.pop("forget_key", False) or values.get("api_key")):
            values.pop("api_key", None)
        return values


@sensitive_post_parameters("api_key")
def machines(request: pages.Request, campaign: Campaign) -> HttpResponse:
    form = _NewWriterForm(request.POST if request.method == "POST" else None)
    if added := saved(form, lambda values: systems.add_writer(campaign, values, request.user)):
        started = campaign.state in (Campaign.State.RUNNING, Campaign.State.FINISHED)
        messages.success(request, f"The writer is added{', and starts now' if started else '. Try it below'}.")
        return redirect(pages.url(campaign, "writer", added.pk))
    listed = [_summary(campaign, system) for system in campaign.systems.order_by("id")]
    return pages.show(
        request, "workbench/machines/tab.html", "Machines", campaign, "machines", form=form, systems=listed
    )


def _summary(campaign: Campaign, system: System) -> dict[str, Any]:
    return {
        "system": system,
        "texts": system.outputs.filter(outcome="written").count(),
        "set_aside": 0 if system.is_writer else system.outputs.exclude(outcome="written").count(),
        "open": system.chains.filter(end="").count(),
        "cut_short": system.chains.filter(end="closed").count(),
        "first_chain": system.chains.order_by("id").values_list("id", flat=True).first(),
        "host": systems.host(system),
        "cap": system.is_writer and systems.cap(campaign, system),
    }


@require_POST
def upload(request: pages.Request, campaign: Campaign) -> HttpResponse:
    file, name = request.FILES.get("file"), request.POST.get("system", "").strip()
    if file is None:
        raise ValidationError("Choose a file.")
    validate_storable(name)
    rows, read_as = read_candidates(file, system=name, **reading_form.posted(request, "CANDIDATES"))
    done = candidates.add(campaign, rows, request.user)
    reading_form.announce(
        request, {**done, "read_as": read_as}, "Drafts added" if campaign.drafts_only else "Candidates added"
    )
    is_setting_up = campaign.drafts_only and campaign.state == Campaign.State.DRAFT
    return redirect(pages.url(campaign, "setup_sources" if is_setting_up else "machines"))


@sensitive_post_parameters("api_key")
def writer(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    found = get_object_or_404(systems.writers(campaign), pk=pk)
    form = _WriterForm(request.POST if request.method == "POST" else None, campaign, found)
    if saved(form, lambda _: systems.change_writer(campaign, pk, form.values(), request.user)):
        if "try" in request.POST:
            trials.request(campaign, found, request.user)
        messages.success(request, "The writer is saved, and is tried again." if found.error else "The writer is saved.")
        return redirect(request.path)
    trial = trials.latest(found)
    context = {
        **_summary(campaign, found),
        "form": form,
        "trial": trial,
        "trying": trial and trial.state in trials.UNDER_WAY,
        "usage": comparison.usage(found),
        "faults": found.outputs.exclude(fault="").order_by("-id").only("outcome", "text", "fault", "system")[:5],
    }
    return pages.show(request, "workbench/machines/writer.html", found.name, campaign, "machines", **context)


@require_POST
def drop(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    systems.drop(campaign, pk, request.user)
    messages.success(request, "The system is dropped.")
    return redirect(pages.url(campaign, "machines"))


urlpatterns = [
    pages.study_path("machines/", machines, "machines", only=Campaign),
    pages.study_path("machines/candidates/", upload, "upload_candidates", only=Campaign),
    pages.study_path("machines/<int:pk>/", writer, "writer", only=Campaign),
    pages.study_path("machines/<int:pk>/drop/", drop, "drop_system", only=Campaign, read=access.EDITOR),
]
