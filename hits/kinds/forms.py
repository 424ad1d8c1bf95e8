from collections import Counter
from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

import scoring
from hits.kinds import kept_values, taboo_words
from hits.payloads import Payload
from hits.texts import text


class AnswerForm(forms.Form):
    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data)
        self.payload = payload
        # A writer's payload may hold a gold question's context too, which is not about their text.
        judged = payload.get("pair_context", []) + payload.get("judge_context", [])
        self.context = payload.get("context", []) if "input" in payload else judged
        self.multiline = "\n" in payload.get("input", "") or payload.get("lines", False)
        for field in self.fields.values():
            if isinstance(field, SentenceField):
                field.multiline = self.multiline

    def answer(self) -> dict[str, Any]:
        return self.cleaned_data


class SentenceField(forms.CharField):
    """A text with at least one word. It keeps its line breaks and indents if `multiline` is set."""

    multiline = False

    default_error_messages = {
        "required": _("Please write a sentence, or skip this task."),
        "max_length": _("That is %(show_value)d characters long. Please keep it to %(limit_value)d."),
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=text.LONGEST, validators=[text.validate_storable], **kwargs)

    def to_python(self, value: Any) -> str:
        written = super().to_python(value) or ""
        return written.replace("\r\n", "\n").replace("\r", "\n") if self.multiline else " ".join(written.split())

    def run_validators(self, value: str) -> None:
        super().run_validators(value)
        if value and not scoring.tokenize(value):
            raise forms.ValidationError(self.error_messages["required"])


# Shared by all forms, as building or copying it for each page is a twentieth of a worker's cycle.
_YES_OR_NO = forms.TypedChoiceField(
    choices=[("yes", "yes"), ("no", "no")],
    coerce=lambda choice: choice == "yes",
    error_messages=dict.fromkeys(["required", "invalid_choice"], _("Please choose yes or no.")),
)


class YesNoForm(AnswerForm):
    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        self.fields["answer"] = _YES_OR_NO


class ParaphraseForm(AnswerForm):
    text = SentenceField()

    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        if "a" in payload:
            self.fields["answer"] = _YES_OR_NO

    def clean_text(self) -> str:
        written = self.cleaned_data["text"]
        if scoring.tokenize(written) == scoring.tokenize(self.payload["input"]):
            raise forms.ValidationError(_("These are the same words as in the sentence. Please change the wording."))
        if faults := [*self._lost_values(written), *self._taboo_words(written)]:
            raise forms.ValidationError(" ".join(faults))
        return written

    def _lost_values(self, written: str) -> Iterator[str]:
        if not (values := [kept_values.Value(*value) for value in self.payload.get("keep", ())]):
            return
        needed = Counter(value.text for value in values)
        places = zip(values, kept_values.locate(values, written), strict=True)
        if lost := dict.fromkeys(value.text for value, place in places if place is None):
            named = (f"“{value}”" + (f" (×{needed[value]})" if needed[value] > 1 else "") for value in lost)
            yield _("Your text must keep this, spelt the same: %(values)s.") % {"values": ", ".join(named)}

    def _taboo_words(self, written: str) -> Iterator[str]:
        if taboo := self.payload.get("taboo"):
            places = taboo_words.used(written, taboo, self.payload["taboo_language"])
            if words := dict.fromkeys(f"“{written[start:end]}”" for start, end in places):
                yield _("Please say it without: %(words)s.") % {"words": ", ".join(words)}
