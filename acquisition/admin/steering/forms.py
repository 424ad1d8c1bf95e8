from typing import Any

from django import forms
from django.http import HttpRequest

from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.steering import exclusions, writers
from hits.errors import Refused

QUESTIONS = {GRAMMAR: "Is it grammatical?", MEANING: "Is it equivalent to the source?"}
ANSWERS = {"yes": True, "no": False, "undo": None}


class RulingForm(forms.Form):
    kind = forms.ChoiceField(label="Question", choices=list(QUESTIONS.items()), widget=forms.RadioSelect)
    answer = forms.TypedChoiceField(choices=[(word, word) for word in ANSWERS], coerce=ANSWERS.__getitem__)


class GoldForm(RulingForm):
    answer = forms.TypedChoiceField(
        label="Right answer",
        choices=[("yes", "Yes"), ("no", "No")],
        coerce=ANSWERS.__getitem__,
        widget=forms.RadioSelect,
    )
    explanation = forms.CharField(required=False, max_length=1000, help_text="Optional. It is kept with the unit.")


class RoundForm(forms.Form):
    number = forms.IntegerField(widget=forms.HiddenInput)
    crowd_size = forms.IntegerField(label="People expected, in all", required=False, min_value=1, max_value=1_000_000)


class TrustForm(forms.Form):
    move = forms.ChoiceField(choices=[(move, move) for move in (*exclusions.MOVES, *writers.MOVES)])
    reason = forms.CharField(required=False, max_length=500)


def posted(request: HttpRequest, form_class: type[forms.Form]) -> dict[str, Any]:
    """The values that a button sent. There is no form to show again, so a fault is a refusal."""
    form = form_class(request.POST)
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def number(request: HttpRequest, name: str) -> int:
    """A row's key or position from the query string, or 0."""
    value = request.GET.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 19 else 0
