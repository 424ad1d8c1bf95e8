"""The fields under "More settings": folded into groups, with the changed ones marked. See `workbench/groups.html`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms


class Group(NamedTuple):
    title: str
    fields: list[tuple[forms.BoundField, str]]  # each with its usual value in words, if it has another

    @property
    def changed(self) -> int:
        return sum(bool(usual) for _, usual in self.fields)

    @property
    def is_open(self) -> bool:
        return any(usual or field.errors or (field.form.is_bound and _is_edited(field)) for field, usual in self.fields)


def _is_edited(field: forms.BoundField) -> bool:
    return field.name in field.form.changed_data


def group(form: forms.BaseForm, title: str, names: Sequence[str], usual: Mapping[str, Any]) -> Group:
    """A field that `usual` leaves out is never marked."""
    changed = {name for name in names if name in usual and form[name].initial != usual[name]}
    return Group(
        title, [(form[name], _words(form.fields[name], usual[name]) if name in changed else "") for name in names]
    )


def _words(field: forms.Field, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(field, forms.ChoiceField):
        for key, label in field.choices:  # type: ignore[union-attr, misc]
            for option, text in label if isinstance(label, list) else [(key, label)]:
                if option == value:
                    return f"“{text}”"
    return "empty" if value in (None, "", []) else str(field.prepare_value(value))
