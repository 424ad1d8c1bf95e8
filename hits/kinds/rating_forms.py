"""Rating a pair from 0 to 10, and writing a pair for others to rate."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hits.kinds.forms import AnswerForm, SentenceField
from hits.kinds.phenomena import OVERLAP_BANDS, PHENOMENA, RATING_BANDS
from hits.payloads import Payload
from hits.texts import text

_SCALES = {
    "fluency": (_("How fluent is the second sentence?"), _("Broken language"), _("Flawless language")),
    "clarity": (_("How clear is the second sentence?"), _("Impossible to follow"), _("Understood at once")),
}


class ScaleField(forms.TypedChoiceField):
    """A whole number from 0 to 10, with a few words for each end."""

    def __init__(self, label: Any, lowest: Any, highest: Any, *, required: bool) -> None:
        message = _("Please choose a number from 0 to 10.")
        super().__init__(
            label=label,
            required=required,
            choices=[(str(point), str(point)) for point in range(11)],
            coerce=int,
            empty_value=None,
            error_messages={"required": message, "invalid_choice": message},
        )
        self.lowest, self.highest = lowest, highest


class RatingForm(AnswerForm):
    score = ScaleField(
        _("How close are the meanings?"), _("Completely different"), _("Exactly the same"), required=True
    )
    phenomenon = forms.ChoiceField(
        required=False,
        choices=[(name, phenomenon.label) for name, phenomenon in PHENOMENA.items()],
        error_messages={"invalid_choice": _("Please choose a feature from the list.")},
    )
    phenomena = PHENOMENA

    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        for name in payload.get("scales", ()):
            self.fields[name] = ScaleField(*_SCALES[name], required=False)

    def scales(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field, ScaleField)]


class CollectingForm(RatingForm):
    """The payload may give the first sentence as `input`, and may suggest what to write."""

    text = SentenceField()

    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        if "input" not in payload:
            self.fields["first"] = SentenceField()

    def suggestion(self) -> dict[str, Any] | None:
        if "phenomenon" not in self.payload:
            return None
        return {
            "phenomenon": PHENOMENA[self.payload["phenomenon"]],
            "rating": RATING_BANDS[self.payload["rating_band"]],
            "overlap": OVERLAP_BANDS[self.payload["overlap_band"]],
        }

    def first_draft(self) -> str:
        return text.printable(self.data.get("first", ""))

    def clean(self) -> None:
        first, second = self.payload.get("input") or self.cleaned_data.get("first"), self.cleaned_data.get("text")
        if first and second and text.is_same(first, second):
            self.add_error("text", _("The two sentences have the same words. Please change one."))


def grade_rating(answer: Any, expected: Any) -> bool:
    """A known paraphrase needs 6 or more, and a known non-paraphrase 4 or less."""
    return answer["score"] > 5 if expected["answer"] else answer["score"] < 5
