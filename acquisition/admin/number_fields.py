"""Numbers as people type them. A browser's number box drops a comma, and so would send 50,00 as 5000."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]{1,2}|0,[0-9]+")  # no thousands are written like these


def as_text_box(field: forms.Field) -> None:
    """Let the server see what was typed. A phone still shows its number keys."""
    if isinstance(field.widget, forms.NumberInput):
        kept = {name: value for name, value in field.widget.attrs.items() if name not in ("min", "max", "step")}
        whole = not isinstance(field, forms.DecimalField | forms.FloatField)
        field.widget = forms.TextInput(kept | {"inputmode": "numeric" if whole else "decimal"})


class Fractional(forms.Field):
    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and "," in value:
            if not _DECIMAL_COMMA.fullmatch(value.strip()):
                raise ValidationError(
                    "A comma could mark thousands or decimals here. Write it like 1500 or 1.50, with no comma."
                )
            value = value.replace(",", ".")
        return super().to_python(value)


class _Share(Fractional):
    """People often type a percentage."""

    largest = 1

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and "%" in value:
            raise ValidationError("This is a share, not a percentage: for 33%, write 0.33.")
        return super().to_python(value)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value is not None and self.largest < value <= 100:
            percent = Decimal(str(value)).normalize()
            raise ValidationError(f"This is a share, not a percentage: for {percent:f}%, write {percent / 100:f}.")


class ShareField(_Share, forms.FloatField):
    pass


class FeeField(_Share, forms.DecimalField):
    largest = 2
