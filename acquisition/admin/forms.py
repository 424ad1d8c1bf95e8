"""What the forms of several tabs share."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest

from acquisition.admin.number_fields import Fractional
from hits.errors import Refused
from hits.pay import money

T = TypeVar("T", bound=Model)


class AmountField(Fractional, forms.DecimalField):
    """Units of the currency on the page, millionths inside."""

    def __init__(self, *, max_digits: int = 9, decimal_places: int = 2, **kwargs: Any) -> None:
        super().__init__(min_value=Decimal(0), max_digits=max_digits, decimal_places=decimal_places, **kwargs)
        too_large = f"Use at most {max_digits - decimal_places} digits before the point, and {decimal_places} after it."
        self.error_messages |= dict.fromkeys(["max_digits", "max_whole_digits", "max_decimal_places"], too_large)

    def prepare_value(self, value: Any) -> Any:
        return money.to_text(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        amount = super().clean(self.prepare_value(value))  # a disabled field is given its initial millionths
        return None if amount is None else money.to_micros(amount)


def report(form: forms.BaseForm, error: ValidationError) -> None:
    """Show a refusal beside its field, or above the form if the field is elsewhere."""
    for name, messages in getattr(error, "message_dict", {"": error.messages}).items():
        form.add_error(name if name in form.fields else None, ValidationError(messages))


def saved(form: forms.BaseForm, save: Callable[[dict[str, Any]], T]) -> T | None:
    """What `save` made of a valid form's values. If there is nothing, the form holds the errors."""
    try:
        return save(form.cleaned_data) if form.is_valid() else None
    except ValidationError as error:
        report(form, error)
        return None


def ticked(request: HttpRequest, name: str) -> set[int] | None:
    """The ids of the ticked rows of a list, or None if its button `all` was pressed."""
    if "all" in request.POST:
        return None
    ids = {int(value) for value in request.POST.getlist(name) if value.isdecimal() and len(value) < 19}
    if not ids:
        raise Refused(f"Tick at least one {name}.")
    return ids
