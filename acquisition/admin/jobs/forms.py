from typing import Any

from django import forms
from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.admin.setup.forms import StudyForm, grouped, setting_fields
from acquisition.jobs import kinds
from acquisition.models import Campaign, Job
from acquisition.models.settings import SETTINGS
from acquisition.studies.slugs import free_slug


class DrawForm(forms.Form):
    campaign = forms.ModelChoiceField(Campaign.objects.none(), to_field_name="slug", label="Draw from a campaign")
    size = forms.IntegerField(
        label="Sample size",
        required=False,
        min_value=1,
        initial=100,
        help_text="Empty draws every accepted paraphrase.",
    )
    seed = forms.IntegerField(initial=0, required=False, help_text="The same seed draws the same sample.")

    def __init__(self, data: Any, user: User, **options: Any) -> None:
        super().__init__(data, **options)
        editable = access.visible(Campaign, user).exclude(role=access.VIEWER).order_by("-pk")  # type: ignore[misc]
        self.fields["campaign"].queryset = editable  # type: ignore[attr-defined]


class NewJobForm(DrawForm):
    kind = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial=Job.Kind.RATING,
        choices=[(kind.value, f"{kind.label}. {kinds.KINDS[kind].purpose}") for kind in Job.Kind],
    )

    def __init__(self, data: Any, user: User, **options: Any) -> None:
        super().__init__(data, user, **options)
        self.fields |= setting_fields(Job, "name", "raters", "language")
        self.fields["campaign"].required = False
        self.fields["campaign"].help_text = "Or leave it empty, and upload pairs on the next page."
        self.order_fields(["name", "raters", "language", "kind"])

    def values(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in ("name", "raters", "language", "kind")}
        return values | {"slug": free_slug(Job, values["name"])}


class SettingsForm(StudyForm):
    study: Job

    def build(self) -> None:
        own = (SETTINGS[name] for names in grouped(self.study).values() for name in names)
        self.add_settings(*(each.name for each in own if each.on_job_page and each.job_kind in ("", self.study.kind)))
