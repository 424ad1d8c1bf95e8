from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hits import text
from hits.payloads import Payload


class AnswerForm(forms.Form):
    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data)
        self.payload = payload
        self.multiline = "\n" in payload.get("input", "")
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
        if value and not text.tokens(value):
            raise forms.ValidationError(self.error_messages["required"])


def _yes_or_no() -> forms.Field:
    message = _("Please choose yes or no.")
    return forms.TypedChoiceField(
        choices=[("yes", "yes"), ("no", "no")],
        coerce=lambda choice: choice == "yes",
        error_messages={"required": message, "invalid_choice": message},
    )


class YesNoForm(AnswerForm):
    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        self.fields["answer"] = _yes_or_no()


class ParaphraseForm(AnswerForm):
    text = SentenceField()

    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        if "a" in payload:
            self.fields["answer"] = _yes_or_no()

    def clean_text(self) -> str:
        written = self.cleaned_data["text"]
        if text.tokens(written) == text.tokens(self.payload["input"]):
            raise forms.ValidationError(_("These are the same words as in the sentence. Please change the wording."))
        return written
