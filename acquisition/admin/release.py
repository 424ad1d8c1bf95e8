from typing import Any

from django import forms
from django.forms.models import fields_for_model

from acquisition.admin.posts.edits import EditsOnly
from acquisition.models import Campaign, Job, Publication
from acquisition.release import licences, publication


def _lines(text: str) -> list[str]:
    return [name for line in text.splitlines() if (name := line.strip())]


class _Names(forms.CharField):
    """One a line on the page, a list inside."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2, "dir": "auto"}), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return _lines(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return _lines(data or "") != (initial or [])


_STORED = fields_for_model(
    Publication,
    ["url", "date_published", "licence_url", "source_credit", "ethics"],
    widgets={
        "url": forms.URLInput,
        "licence_url": forms.URLInput,
        "date_published": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        **{name: forms.Textarea({"rows": 3, "dir": "auto"}) for name in ("source_credit", "ethics")},
    },
)


class PublicationForm(EditsOnly, forms.Form):
    url = _STORED["url"]
    date_published = _STORED["date_published"]
    creators = _Names(label="Creators", help_text="People's names, one a line.")
    organisations = _Names(label="Organisations", help_text="One a line. They are named after the people.")
    licence = forms.ChoiceField(
        choices=[(name, name) for name in licences.ADDRESSES], help_text="The ids that the Hugging Face Hub takes."
    )
    licence_name = forms.CharField(
        label="Name of the licence", required=False, max_length=60, help_text="Only if the licence is “other”."
    )
    licence_url = _STORED["licence_url"]
    source_credit = _STORED["source_credit"]
    ethics = _STORED["ethics"]
    left_out_jobs = forms.MultipleChoiceField(
        label="Jobs to leave out",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Such as a trial or an abandoned audit. The methods paragraph says how many were left out.",
    )

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        licence = licences.read(campaign.licence)
        named = {"licence": licence.id, "licence_name": "" if licence.name == licence.id else licence.name}
        super().__init__(data, initial=publication.details(campaign) | named)
        jobs = campaign.jobs.exclude(state=Job.State.DRAFT, left_out=False).order_by("pk")
        self.fields["left_out_jobs"].choices = list(jobs.values_list("slug", "name"))  # type: ignore[attr-defined]
        if not jobs:
            del self.fields["left_out_jobs"]

    def clean(self) -> None:
        name = self.cleaned_data.pop("licence_name", "")
        if self.cleaned_data.get("licence") == licences.OTHER:
            self.cleaned_data["licence"] = name or licences.OTHER
        elif name and "licence_name" in self.changed_data:
            self.add_error("licence_name", "Choose “other” as the licence, or leave this name empty.")

    def _is_edited(self, name: str) -> bool:
        return super()._is_edited(name) or (name == "licence" and super()._is_edited("licence_name"))
