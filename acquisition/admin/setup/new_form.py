"""The first screen of a campaign: what the texts are, and who will work."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from acquisition.admin.setup.forms import SourcesForm, setting_fields
from acquisition.campaigns import estimates
from acquisition.models import Campaign
from acquisition.setup import presets
from acquisition.studies.slugs import free_slug

_MATERIALS = {
    "sentences": ("Sentences", "Prose of 15 words or more, for a paraphrase corpus."),
    "utterances": ("Utterances", "Requests to an assistant, for intent and slot training. Slot values are kept."),
    "questions": ("Benchmark questions", "Test questions to reword. Numbers are kept, and only judges see the answer."),
}
_CROWDS = {
    "pilot": ("I alone", "To try it out. You write and judge everything, with no quality checks."),
    "lab": ("My lab or class", "People you know, by a link. Nobody judges their own text."),
    "paid": ("A paid crowd", "On Prolific or another platform. You see the price before you spend anything."),
}


class _Answers(forms.BoundField):
    def answers(self) -> list[tuple[Any, str]]:
        """Each radio button, with the sentence that explains it."""
        assert isinstance(self.field, _Question)
        return list(zip(self, self.field.details, strict=True))


class _Question(forms.ChoiceField):
    bound_field_class = _Answers

    def __init__(self, label: str, answers: dict[str, tuple[str, str]], initial: str) -> None:
        choices = [(key, title) for key, (title, _) in answers.items()]
        super().__init__(label=label, choices=choices, initial=initial, required=False, widget=forms.RadioSelect)
        self.details = [detail for _, detail in answers.values()]

    def clean(self, value: Any) -> Any:
        return super().clean(value) or self.initial


class NewCampaignForm(SourcesForm):
    material = _Question("What are the texts?", _MATERIALS, "sentences")
    crowd = _Question("Who will work?", _CROWDS, "lab")
    crowd_size = forms.IntegerField(
        label="How many people?",
        initial=presets.LAB_PEOPLE,
        required=False,
        min_value=1,
        max_value=1_000_000,
        help_text="Count those who will surely take part. You get as many rounds and votes as they can finish.",
    )
    paper = forms.BooleanField(
        label="Exactly as in the paper",
        required=False,
        help_text="Negri et al. (2012), for sentences: all rewrites are passed on, and the last round is judged.",
    )
    drafts_only = forms.BooleanField(
        label="Check drafts only",
        required=False,
        help_text="Nobody writes. You upload a model's paraphrases after your texts, and people judge them.",
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields = setting_fields(Campaign, "name", "language", "task") | self.fields
        self.fields["language"].help_text = "A code such as en, de or zh-Hans."
        self.fields["file"].help_text += " Its text, intent and answer columns and any slot markup are found for you."

    def values(self) -> dict[str, Any]:
        """As `lifecycle.create` takes them. Raises ValidationError."""
        given = self.cleaned_data
        crowd, material = given["crowd"], given["material"]
        if given["paper"] and (material != "sentences" or crowd == "pilot"):
            message = "The paper had several people rewrite sentences. Untick this, or choose sentences and a crowd."
            raise ValidationError({"paper": message})
        values = {name: given[name] for name in ("name", "language", "task")}
        values |= {"crowd_size": given["crowd_size"]} if crowd == "lab" else {}
        values |= {"paraphrases_per_input": 0} if given["drafts_only"] else {}
        values = presets.settings([*presets.OF_MATERIAL[material], "paper" if given["paper"] else crowd], values)
        planned = Campaign(**Campaign().implied(values) | values)
        if planned.crowd_size and planned.crowd_size < estimates.smallest_crowd(planned):
            message = "These are too few to judge each other's texts in this way. Find more, or choose “I alone”."
            raise ValidationError({"crowd_size": message})
        return values | {"slug": free_slug(Campaign, values["name"])}
