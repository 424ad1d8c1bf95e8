"""Forms that change stored values save only what was edited."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator


class EditsOnly(forms.BaseForm):
    """Each field travels with the value that the page showed, so an old page keeps a change made since.

    If the same field was changed meanwhile, the researcher is told, and sending it again replaces that change.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._track()

    def _track(self) -> None:
        """Call it again after adding or disabling fields."""
        for field in self.fields.values():
            field.show_hidden_initial = not field.disabled

    def _knows_shown(self, name: str) -> bool:
        if isinstance(self.fields[name], forms.MultipleChoiceField):  # with nothing ticked, it has no hidden field
            return any(self.add_initial_prefix(other) in self.data for other in self.fields)
        return self.add_initial_prefix(name) in self.data

    def _is_edited(self, name: str) -> bool:
        return name in self.changed_data or not self._knows_shown(name)

    def edits(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if self._is_edited(name)}

    def full_clean(self) -> None:
        super().full_clean()
        for name in self.changed_data if self.is_bound else []:
            if self._knows_shown(name) and name in self.cleaned_data:
                self._check_changed_meanwhile(self[name])

    def _check_changed_meanwhile(self, bound: forms.BoundField) -> None:
        def meaning(value: Any) -> Any:
            value = bound.field.to_python(value)
            return value.replace("\r\n", "\n") if isinstance(value, str) else value

        stored = bound.field.prepare_value(bound.initial)
        try:
            if meaning(stored) in (meaning(self.data.get(bound.html_initial_name)), meaning(bound.data)):
                return
        except ValidationError:
            return
        text = "" if stored is None else str(stored)
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[bound.html_initial_name] = text
        now = f"“{Truncator(text).chars(300)}”" if text else "nothing"
        self.add_error(
            bound.name, f"Someone has changed this to {now} since you opened the page. Save again to replace it."
        )
