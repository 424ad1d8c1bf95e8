from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import fields_for_model

from acquisition import reading
from acquisition.admin.forms import AmountField
from acquisition.admin.groups import Group, group
from acquisition.admin.number_fields import FeeField, ShareField
from acquisition.admin.posts.edits import EditsOnly
from acquisition.models import Campaign, Study
from acquisition.models.campaign import COLUMN_LISTS
from acquisition.models.settings import ELSEWHERE, GROUPS, PAY, SETTINGS
from acquisition.setup import presets
from acquisition.simulation import rehearsal
from hits.kinds import KINDS
from hits.pay import money
from hits.texts import wording

_ASKED = ("name", "slug", "language")  # of every new campaign, so no value is the usual one
_SHARES = {"fee": FeeField, "gold_rate": ShareField, "gold_max_miss": ShareField}


class _ColumnsField(forms.CharField):
    """A list of names, one a line."""

    def __init__(self, *, encoder: None, decoder: None, **options: Any) -> None:
        options |= {"widget": forms.Textarea({"rows": 2}), "help_text": f"One a line. {options['help_text']}"}
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [name for line in (self.prepare_value(value) or "").splitlines() if (name := line.strip())]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return not self.disabled and self.to_python(initial) != self.to_python(data)


def setting_fields(model: type[Study], *names: str) -> dict[str, Any]:
    classes: dict[str, Any] = _SHARES | dict.fromkeys(COLUMN_LISTS, _ColumnsField)
    helps = {name: SETTINGS[name].help for name in names}
    labels = {name: SETTINGS[name].label for name in names if SETTINGS[name].label}
    return fields_for_model(model, names, help_texts=helps, labels=labels, field_classes=classes)


def grouped(study: Study) -> dict[str, list[str]]:
    """The names of its settings that have no other form, by group."""
    own = study.settings()
    found = {title: [setting.name for setting in rows if setting.name in own] for title, rows in GROUPS.items()}
    return {title: names for title, names in found.items() if names and title not in (PAY, ELSEWHERE)}


class SourcesForm(forms.Form):
    file = forms.FileField(
        label="Upload a file",
        required=False,
        help_text=f"XLSX, CSV, TSV, TXT, JSON, JSONL, Parquet or Rasa YAML, "
        f"up to {reading.MAX_BYTES // 2**20} MB. A preview comes next.",
    )
    pasted = forms.CharField(
        label="Or paste sentences",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto", "data-most-bytes": 2_000_000}),
        help_text="One a line, or cells copied from a spreadsheet. Up to 2 MB.",
    )

    def clean(self) -> None:
        """Leaves `upload`: a name and its content, or None."""
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        if file and pasted.strip():
            raise ValidationError("Upload a file or paste sentences, not both at once.")
        if file and file.size > reading.MAX_BYTES:
            raise ValidationError({"file": f"The file is over {reading.MAX_BYTES // 2**20} MB. Split it into parts."})
        self.upload = (file.name, file.read()) if file else ("", pasted.encode()) if pasted.strip() else None


class FileForm(forms.Form):
    file = forms.FileField()


class StudyForm(EditsOnly, forms.Form):
    """Some of a study's settings. Those that froze at launch, and all for a viewer, are read-only."""

    def __init__(self, data: Any, study: Study, *, editable: bool) -> None:
        super().__init__(data)
        self.study = study
        self.build()
        for name, field in self.fields.items():
            frozen = study.is_frozen(name)
            # A page from before the launch may hold an edit, which must be refused aloud rather than dropped.
            field.disabled = not editable or (frozen and not self._knows_shown(name))
            if frozen:
                field.label = f"{field.label} (frozen)"
        self._track()

    def build(self) -> None:
        raise NotImplementedError

    def add_settings(self, *names: str) -> None:
        self.fields |= setting_fields(type(self.study), *names)
        self.initial.update({name: getattr(self.study, name) for name in names})

    def values(self) -> dict[str, Any]:
        """As `lifecycle.update` takes them."""
        return self.edits()


class SettingsForm(StudyForm):
    def build(self) -> None:
        self.add_settings(*(name for names in grouped(self.study).values() for name in names))

    def groups(self) -> list[Group]:
        assert isinstance(self.study, Campaign)
        usual = {name: value for name, value in presets.starting_values(self.study).items() if name not in _ASKED}
        usual["task"] = Campaign().task
        return [group(self, title, names, usual) for title, names in grouped(self.study).items()]


class TextsForm(StudyForm):
    def build(self) -> None:
        self.initial.update(self.study.texts)
        self._add("consent", "Consent text")
        for kind in self._worded_as().values():
            self.fields[f"{kind}_question"] = forms.CharField(
                label="Question", max_length=wording.LONGEST, widget=forms.TextInput({"dir": "auto"})
            )
            self._add(kind, "Instructions and examples")

    def _worded_as(self) -> dict[str, str]:
        return {kind: KINDS[kind].worded_as or kind for kind in self.study.kinds}

    def _add(self, name: str, label: str) -> None:
        self.fields[name] = forms.CharField(
            label=label,
            max_length=wording.LONGEST,
            widget=forms.Textarea({"rows": 12, "dir": "auto"}),
            help_text="Markdown: **bold**, *italic*, - lists, > quotations, links and tables.",
        )

    def sections(self) -> list[tuple[str, str, list[Any]]]:
        """Each worker page, with its title and the fields that it shows."""
        kinds = [(k, f"The {k} task", [self[f"{text}_question"], self[text]]) for k, text in self._worded_as().items()]
        return [*kinds, ("welcome", "The welcome page", [self["consent"]])]

    def values(self) -> dict[str, Any]:
        return {"texts": {name: text.replace("\r\n", "\n") for name, text in self.edits().items()}}


class PayForm(StudyForm):
    def build(self) -> None:
        for kind in self.study.kinds:
            self._add_amount(kind, money.price(self.study, kind), label=f"Price of one {kind} task")
        names = (setting.name for setting in GROUPS[PAY] if setting.name not in ("prices", "budget"))
        self.add_settings(*(name for name in names if name in self.study.settings()))
        self._add_amount("budget", self.study.budget, help_text=SETTINGS["budget"].help)

    def _add_amount(self, name: str, micros: int | None, **options: Any) -> None:
        self.initial[name] = micros
        self.fields[name] = AmountField(
            required=False, max_digits=9 + money.PLACES, decimal_places=money.PLACES, **options
        )

    def values(self) -> dict[str, Any]:
        given = self.edits()
        prices = {kind: given.pop(kind) or 0 for kind in self.study.kinds if kind in given}
        return given | ({"prices": self.study.prices | prices} if prices else {})


class RehearsalForm(forms.Form):
    workers = forms.IntegerField(label="Simulated workers", min_value=1, max_value=rehearsal.MOST_WORKERS)
    quality = forms.ChoiceField(choices=[(key, quality.label) for key, quality in rehearsal.QUALITIES.items()])
