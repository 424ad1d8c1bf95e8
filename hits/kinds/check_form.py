"""One question with three answers, in place of a vote on grammar and a vote on meaning."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hits.kinds.forms import AnswerForm
from hits.payloads import Payload

# As stored, for a worker's answer and for what a gold unit expects. `answer` says whether the text passes.
ANSWERS: dict[str, dict[str, bool]] = {
    "yes": {"answer": True},
    "no": {"answer": False},
    "ungrammatical": {"answer": False, "ungrammatical": True},
}
# Shared by all forms, which is quicker than a copy for each page.
_CHOICE = forms.ChoiceField(
    choices=[(choice, choice) for choice in ANSWERS],
    error_messages=dict.fromkeys(["required", "invalid_choice"], _("Please choose one of the three answers.")),
)


def word(answer: Mapping[str, Any]) -> str:
    """A stored vote as its key in `ANSWERS`."""
    return "yes" if answer.get("answer") else "ungrammatical" if answer.get("ungrammatical") else "no"


def grade_check(answer: Mapping[str, Any], expected: Mapping[str, Any]) -> bool:
    return word(answer) == word(expected)


class CheckForm(AnswerForm):
    def __init__(self, data: Any = None, *, payload: Payload) -> None:
        super().__init__(data, payload=payload)
        self.fields["answer"] = _CHOICE

    def answer(self) -> dict[str, Any]:
        return dict(ANSWERS[self.cleaned_data["answer"]])
