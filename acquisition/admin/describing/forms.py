from typing import Any

from django import forms

from acquisition.accounts import access
from acquisition.models import Campaign
from acquisition.reading import MAX_BYTES
from acquisition.studies import lifecycle


def _models() -> forms.BooleanField:
    return forms.BooleanField(
        label="Add embedding and syntactic distance",
        required=False,
        help_text="Between paraphrases of one source or group. For English, with retold[analysis].",
    )


class StudyForm(forms.Form):
    study = forms.TypedChoiceField(label="Campaign or job", coerce=int)
    negatives = forms.BooleanField(
        label="Include negatives", required=False, help_text="A campaign's paraphrases that were judged not equivalent."
    )
    models = _models()

    def __init__(self, user: Any, data: Any = None) -> None:
        super().__init__(data)
        found = {model.PLURAL: access.visible(model, user).order_by("-pk") for model in lifecycle.METHODS}
        self.studies = {study.pk: study for group in found.values() for study in group}
        self.fields["study"].choices = [  # type: ignore[attr-defined]
            (plural.capitalize(), [(study.pk, study.name) for study in group])
            for plural, group in found.items()
            if group
        ]


class FileForm(forms.Form):
    file = forms.FileField(
        max_length=200,
        help_text=f"MSRP, PAWS, STS, Quora, a Retold export, or a table of source and paraphrase. "
        f"Up to {MAX_BYTES // 2**20} MB for both files.",
    )
    language = forms.CharField(
        initial="en",
        validators=Campaign._meta.get_field("language").validators,
        help_text="A code such as en, de or zh-Hans.",
    )
    second = forms.FileField(label="Second file (optional)", required=False, help_text="Test pairs for the baseline.")
    aligned = forms.BooleanField(
        label="The files are line-aligned", required=False, help_text="Sources in the first, paraphrases in the second."
    )
    group_column = forms.CharField(
        required=False, max_length=200, help_text="Such as intent. Diversity is measured within each of its values."
    )
    models = _models()

    def clean(self) -> None:
        if self.cleaned_data.get("aligned") and not self.files.get("second"):
            self.add_error("second", "Line-aligned files come in twos. Add the paraphrases here.")
