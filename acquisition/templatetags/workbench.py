"""The tags and filters of the researcher's pages."""

from decimal import Decimal
from typing import Any

from django import forms, template

from acquisition.admin import number_fields, pages
from acquisition.admin.reading_form import ReadingForm
from acquisition.reading import read_options
from acquisition.setup import arithmetic
from hits.pay import money
from hits.pay.spending import MEANINGS, USES
from hits.pay.timing import Use
from hits.texts import languages
from scoring.intervals import printed_bounds

register = template.Library()
register.simple_tag(pages.url, name="study_url")
register.simple_tag(printed_bounds, name="bounds")
register.simple_tag(arithmetic.of, name="price_sum")


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.0%}"


@register.filter
def fee_percent(fee: Decimal) -> str:
    return f"{float(fee) * 100:g}%"


@register.filter
def control(field: forms.BoundField) -> forms.BoundField:
    number_fields.as_text_box(field.field)
    return field


@register.filter
def direction(language: str) -> str:
    """For `dir`. Left to guess, a browser turns an Arabic sentence round if it starts with a Latin name."""
    return "rtl" if languages.direction(language) == "rtl" else "auto"


@register.inclusion_tag("workbench/reading_options.html", takes_context=True)
def reading_options(context: template.Context, kind: str, form_id: str, prefix: str | None = None) -> dict[str, Any]:
    """`kind` is TABLE or PAIRS, and `prefix` that of the upload's form. `reading_form.posted` reads them."""
    controls = ReadingForm(context["request"].POST, getattr(read_options, kind), f"{form_id}_reading_%s", prefix)
    return {"controls": controls, "is_open": bool(controls.options())}


@register.inclusion_tag("workbench/spending.html")
def spending(cost: Any) -> dict[str, Any]:
    """The picture of where a study's money went. `cost` is that of a report."""
    uses = _uses({use: Decimal(amount) for use, amount in cost["by_use"].items()}, cost["currency"])
    return {"cost": cost, "overdrawn": Decimal(cost.get("overdrawn", 0)), **uses}


@register.inclusion_tag("workbench/uses.html")
def likely_uses(by_use: dict[str, int], currency: str) -> dict[str, Any]:
    """The same picture for a price, in millionths."""
    return _uses({use: Decimal(amount) / money.UNIT for use, amount in by_use.items()}, currency)


def _uses(by_use: dict[str, Decimal], currency: str) -> dict[str, Any]:
    amounts = {use: amount for use, amount in by_use.items() if amount}
    total, largest = sum(amounts.values()), max(amounts.values(), default=1)
    useful = (Use.WRITING, Use.JUDGING)
    return {
        "currency": currency,
        "rows": [
            (
                use,
                USES[use],
                MEANINGS.get(use),
                amount,
                round(100 * amount / total),
                round(100 * amount / largest),
                use in useful,
            )
            for use, amount in amounts.items()
        ],
        "useful": total and round(100 * sum(amounts.get(use, 0) for use in useful) / total),
    }
