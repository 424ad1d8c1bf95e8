"""The controls that say how a file is read. The tag `reading_options` folds them under an upload."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from acquisition.reading import outcome, read_options

_LABELS = {"column": "Sentences are in the column", "header": "The first row is", "quotes": "Quotes are"}
_CHOICES = {
    "header": {"true": "A header", "false": "Data"},
    "quotes": {"true": "Around cells", "false": "Part of the text"},
    "separator": {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "pipe": "Pipe", "none": "None"},
}
_MARKS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Pipe"}
# Controls that are of use with a format, although the default did without them.
_ALSO = {"text": ("separator",), "json": ("path", "header"), "jsonl": ("path", "header"), "parquet": ("path",)}
_SKIPS_SHOWN = 20


class ReadingForm(forms.Form):
    """An empty control leaves its option to the default."""

    def __init__(self, data: Any, names: Sequence[str], auto_id: str = "reading_%s", prefix: str | None = None) -> None:
        super().__init__(data, auto_id=auto_id, prefix=prefix)
        for name in names:
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            self.fields[name] = forms.CharField(label=label, required=False, strip=name != "separator")
            if name in _CHOICES:
                self._select(name, _CHOICES[name])
            else:
                self.fields[name].widget.attrs["placeholder"] = "Automatic"
                self.fields[name].help_text = read_options.HELP[name]

    def options(self) -> dict[str, Any]:
        given = read_options.given(self.cleaned_data, self.fields) if self.is_valid() else {}
        return {name: value == "true" if name in read_options.FLAGS else value for name, value in given.items()}

    def offer(self, name: str, values: Sequence[str], *, or_none: bool = False) -> None:
        """Turn a control into a list of what the file holds."""
        self._select(name, {value: value[:60] for value in values} | ({"none": "None"} if or_none else {}))

    def show_assumed(self, read_as: Mapping[str, Any]) -> None:
        """Say in each empty control what the default came to, and drop those that the format has no use for."""
        given = self.options()
        for name in [name for name in self.fields if name not in given]:
            widget, value = self.fields[name].widget, read_as.get(name)
            assumed = _CHOICES.get(name, {}).get(str(value).lower()) or _MARKS.get(str(value), value or "none")
            if name not in read_as and name not in _ALSO.get(read_as["format"], ()):
                del self.fields[name]
            elif isinstance(widget, forms.Select):
                widget.choices = [("", f"Automatic: {assumed}"[:70]), *list(widget.choices)[1:]]
            else:
                widget.attrs["placeholder"] = f"Automatic: {assumed}"

    def _select(self, name: str, choices: dict[str, str]) -> None:
        chosen = self.data.get(self.add_prefix(name))
        extra = {chosen: chosen[:60]} if chosen and chosen not in choices else {}
        self.fields[name].widget = forms.Select(choices=({"": "Automatic"} | choices | extra).items())
        self[name].help_text = ""


def posted(request: HttpRequest, kind: str, prefix: str | None = None) -> dict[str, Any]:
    """What was chosen in the controls of `{% reading_options kind %}`."""
    return ReadingForm(request.POST, getattr(read_options, kind), prefix=prefix).options()


def level(done: Mapping[str, Any]) -> int:
    """An import is good news only if most rows came in."""
    return messages.SUCCESS if done["added"] > len(done["skipped"]) else messages.WARNING


def announce(request: HttpRequest, done: Mapping[str, Any], heading: str = "Added") -> None:
    """What an upload without a preview added, assumed, replaced and skipped."""
    messages.add_message(request, level(done), f"{heading}: {done['added']:,}. Skipped: {len(done['skipped']):,}.")
    if "read_as" in done:
        messages.info(request, outcome.describe(done["read_as"]))
    if "replaced" in done:
        messages.info(request, f"Units that took the place of an earlier answer: {done['replaced']:,}.")
    lines: dict[str, list[str]] = {}
    for skip in done["skipped"]:
        lines.setdefault(skip["reason"], []).append(str(skip["line"]))
    for reason, numbers in list(lines.items())[:_SKIPS_SHOWN]:
        more = " and more" if numbers[100:] else ""
        messages.warning(request, f"Line{'s' if numbers[1:] else ''} {', '.join(numbers[:100])}{more}: {reason}")
    if len(lines) > _SKIPS_SHOWN:
        messages.warning(request, "More lines were skipped. The answer to an upload over REST lists them all.")
