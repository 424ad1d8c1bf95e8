"""Prolific's four fields, and the few that follow from them."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from acquisition.admin.forms import AmountField
from acquisition.admin.groups import Group, group
from acquisition.admin.posts.edits import EditsOnly
from acquisition.models import Study
from acquisition.recruiting import payments
from acquisition.recruiting.prolific import remote_study, start
from acquisition.studies.sitting_sizes import FAIR_HOURLY
from hits.pay import money

_FOUR = ("token", "hourly", "countries", "cap")
_SHORTEST = 5  # minutes


class _NamesField(forms.CharField):
    """Names between semicolons or, if there is none, between commas."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "; ".join(value) + ";" * (len(value) == 1 and "," in value[0])

    def clean(self, value: Any) -> list[str]:
        text = super().clean(value)
        return [name.strip() for name in text.split(";" if ";" in text else ",") if name.strip()]


class StartForm(EditsOnly, forms.Form):
    token = forms.CharField(
        label="Prolific API token",
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Create one on Prolific, under API tokens. It is stored encrypted, and every editor can use it.",
    )
    hourly = AmountField()
    countries = _NamesField(label="Who may take part", required=False, max_length=2000)
    cap = AmountField(help_text="The most that the study may cost, with Prolific's fee. It is also the budget.")
    minutes = forms.IntegerField(
        label="Minutes of work in a session",
        min_value=_SHORTEST,
        max_value=600,
        help_text="Each person is paid the hourly rate for this long.",
    )
    languages = _NamesField(label="Fluent languages", required=False, max_length=2000, help_text="Empty asks for none.")
    currency = forms.ChoiceField()
    project = forms.SlugField(label="Project id", required=False, max_length=64, help_text="Empty uses your default.")
    description = forms.CharField(
        max_length=5000, widget=forms.Textarea({"rows": 3}), help_text="People see this on Prolific, under the name."
    )

    def __init__(self, data: Any, study: Study, suggested_minutes: int) -> None:
        recruiter, audience = start.recruiter_of(study), start.audience(study)
        minutes, hourly = suggested_minutes, start.fair_hourly(study)
        if recruiter and recruiter.reward:
            minutes = remote_study.minutes_of(recruiter)
            # The fair rate, unless the reward is another than it gives.
            if recruiter.reward != start.terms(hourly, minutes)["reward"]:
                hourly = recruiter.reward * 60 // minutes // money.CENT * money.CENT
        minutes = max(minutes, _SHORTEST)  # a session that was set in tasks may come to less
        known = {"hourly": hourly, "minutes": minutes, "cap": study.budget, "currency": study.currency}
        super().__init__(data, initial=audience._asdict() | known)
        fields, currency = self.fields, study.currency
        fields["currency"] = forms.ChoiceField(
            choices=[(code, code) for code in dict.fromkeys([*FAIR_HOURLY, currency])],
            disabled=study.is_frozen("currency"),
            help_text="That of your workspace on Prolific.",
        )
        fields["hourly"].label, fields["cap"].label = f"Hourly rate, in {currency}", f"Spending cap, in {currency}"
        if currency in FAIR_HOURLY:
            fair, least = (money.to_text(rates[currency]) for rates in (FAIR_HOURLY, payments.LEAST_HOURLY))
            fields["hourly"].help_text = f"Prolific recommends {fair}, and requires {least}. Its fee comes on top."
        who = f"fluent {' and '.join(audience.languages)} speakers" if audience.languages else "people"
        fields[
            "countries"
        ].help_text = f"The countries they live in, such as: UK, USA, Ireland. Empty lets in {who} from anywhere."
        if recruiter and recruiter.sealed_token:
            self.note_token()
        if data and data.get("token"):  # shown only if it is refused before the token is stored
            self["token"].help_text = "The token that you entered was not stored. Enter it again."
        self._track()

    def note_token(self) -> None:
        self.fields["token"].required = False
        self.fields["token"].widget.attrs["placeholder"] = "Stored. Enter another to replace it."
        self["token"].help_text = "Your token is stored, encrypted, and is never shown. Leave this empty to keep it."

    def values(self) -> dict[str, Any]:
        """A field that was not edited has the value that is stored now."""
        return dict(self.initial) | self.edits()

    def clean(self) -> None:
        if self.errors:
            return
        values = self.values()
        if values["hourly"] < (least := payments.LEAST_HOURLY.get(values["currency"], money.CENT)):
            raise ValidationError({"hourly": f"Prolific's minimum is {money.to_text(least)} an hour."})
        if (values["cap"] or 0) <= start.terms(values["hourly"], values["minutes"])["reward"]:
            raise ValidationError({"cap": "This would not pay for one person's session and its fee."})

    def four(self) -> list[forms.BoundField]:
        return [self[name] for name in _FOUR]

    def groups(self) -> list[Group]:
        return [group(self, "More settings", [name for name in self.fields if name not in _FOUR], {})]
