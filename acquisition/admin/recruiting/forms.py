from collections.abc import Sequence
from typing import Any

from django import forms

from acquisition.admin.forms import AmountField
from acquisition.admin.groups import Group, group
from acquisition.admin.number_fields import FeeField
from acquisition.admin.posts.edits import EditsOnly
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import screening
from hits.models import Recruiter
from hits.pay import autopilot_permission, money, timing
from hits.recruiting import platforms

# What each platform needs beside the reward and the minutes.
_NEEDED = {"connect": ["code", "finish_url"], "sona": ["finish_url"], "other": ["id_parameter", "code", "finish_url"]}
_MORE = {
    "Who comes in": ["enabled", "repeat", "autopilot"],
    "The length of a session": ["tasks", "minutes"],
    "Screening out": list(screening.FIELDS),
    "Codes and the way back": ["code", "finish_url", "redirect", "decline_code", "decline_url"],
    "The link's parameters": [*ways_in.PARAMETERS, "study_id"],
}


class RecruiterForm(EditsOnly, forms.ModelForm):
    reward = AmountField(label="Reward for a session", help_text="Piece rates, if there are any, come on top.")
    screen_out_reward = AmountField(
        label="Screen-out reward", required=False, help_text="For someone whom a question screens out."
    )

    class Meta:
        model = Recruiter
        fields = [name for name in ways_in.RECRUITER_FIELDS if name != "task_seconds"]
        labels = {
            "autopilot": "Use the autopilot",
            "work_minutes": "Minutes of work in a session",
            "tasks": "Or a number of tasks",
            "minutes": "Or minutes by the clock",
        }
        help_texts = {
            "autopilot": "It opens places, approves sessions and pays bonuses, once you have confirmed a spending cap.",
            "repeat": "For further sessions, without practice or probation.",
            "minutes": "With several limits, the first one reached ends the session.",
        }

    def __init__(self, *args: Any, kinds: Sequence[str] = (), screens: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.platform != Recruiter.Platform.PROLIFIC:
            del self.fields["autopilot"], self.fields["screen_out_slots"]
        for name in () if screens else screening.FIELDS:
            self.fields.pop(name, None)
        self._seconds = {f"seconds_{kind}": kind for kind in kinds}
        for name, kind in self._seconds.items():
            self.initial[name] = (self.instance.task_seconds or {}).get(kind)
            self.fields[name] = forms.FloatField(
                label=f"Seconds for one {kind} task",
                min_value=1,
                max_value=3600,
                required=False,
                help_text=f"For minutes of work. Empty starts at {timing.ASSUMED[kind]} and follows the median.",
            )
        self._track()

    def needed(self) -> list[forms.BoundField]:
        return [self[name] for name in ("reward", "work_minutes", *_NEEDED.get(self.instance.platform, ()))]

    def groups(self) -> list[Group]:
        """All the other fields. A preset's codes are random, so none of them is the usual one."""
        start = Recruiter(**platforms.preset(self.instance.platform))
        usual = {name: getattr(start, name, None) for name in self.fields if not name.endswith("code")}
        left = self.fields.keys() - {field.name for field in self.needed()}
        more = _MORE | {"Expected times": list(self._seconds)}
        found = (group(self, title, [name for name in names if name in left], usual) for title, names in more.items())
        return [each for each in found if each.fields]

    def clean_screen_out_reward(self) -> int:
        return self.cleaned_data["screen_out_reward"] or 0

    def as_settings(self, values: dict[str, Any]) -> dict[str, Any]:
        """With the fields for seconds gathered into `task_seconds`."""
        given = {self._seconds[name]: value for name, value in values.items() if name in self._seconds}
        seconds = {kind: value for kind, value in ((self.instance.task_seconds or {}) | given).items() if value}
        others = {name: value for name, value in values.items() if name not in self._seconds}
        return others | ({"task_seconds": seconds or None} if given else {})


class InvitationsForm(forms.Form):
    count = forms.IntegerField(
        label="Links without a name", min_value=1, max_value=ways_in.MOST_INVITATIONS, required=False
    )
    labels = forms.CharField(
        label="Or names, one a line",
        widget=forms.Textarea({"rows": 3}),
        required=False,
        help_text="A name appears only in the list and file of links, in payout files and on that worker's record.",
    )


class DeclarationForm(EditsOnly, forms.Form):
    declaration = forms.CharField(
        label="Statement",
        max_length=500,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Such as: I live in the United States and English is my first language. Empty asks nothing.",
    )


class MoneyForm(EditsOnly, forms.Form):
    budget = AmountField(
        required=False,
        max_digits=9 + money.PLACES,
        decimal_places=money.PLACES,
        help_text="Empty is no limit. Raising it resumes a study that ran out.",
    )
    fee = FeeField(
        label="Platform fee",
        min_value=0,
        max_value=2,
        decimal_places=4,
        help_text="The share added to every payment, with VAT. Choosing Prolific sets it, unless you have.",
    )


class BonusForm(forms.Form):
    amount = AmountField(
        label="Bonus", help_text="It counts against the budget at once, and goes into the next payout."
    )
    before = forms.IntegerField(widget=forms.HiddenInput, required=False)


class FindForm(forms.Form):
    quoted = forms.CharField(max_length=200)


class TokenForm(forms.Form):
    token = forms.CharField(
        label="API token",
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="From Prolific's settings. It is stored encrypted and never shown again. Every editor can use it.",
    )


class NamesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(";") if name.strip()]


class PlacesForm(forms.Form):
    places = forms.IntegerField(label="Places in all", min_value=1, max_value=100_000)


class DraftForm(PlacesForm):
    minutes = forms.IntegerField(label="Expected minutes", min_value=1, max_value=600)
    countries = NamesField(required=False, max_length=2000, help_text="Such as: United Kingdom; United States")
    languages = NamesField(label="Fluent languages", required=False, max_length=2000, help_text="Such as: English")
    project = forms.SlugField(label="Project id", required=False, max_length=64, help_text="Empty uses your default.")
    description = forms.CharField(max_length=5000, widget=forms.Textarea({"rows": 3}), help_text="People see this.")


class ConfirmationForm(forms.Form):
    """Carries the amount that the researcher saw."""

    amount = forms.IntegerField(widget=forms.HiddenInput)
    confirm = forms.BooleanField(label="I want to pay this")


class AutopilotForm(forms.Form):
    cap = AmountField(
        label="Spending cap",
        help_text="For all places and bonuses, earlier ones too, with Prolific's fee and VAT.",
    )
    at_once = forms.IntegerField(
        label="People at work at once", min_value=1, max_value=autopilot_permission.MOST_AT_ONCE
    )
    with_budget = forms.BooleanField(
        label="Raise the budget to this cap too", required=False, help_text="Spending stops at the lower of the two."
    )
    confirm = forms.BooleanField(label="Retold may buy places and pay bonuses up to this cap without asking again")
