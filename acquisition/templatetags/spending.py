"""The picture of where a study's money went."""

from decimal import Decimal
from typing import Any

from django import template

from hits.pay.spending import USES
from hits.pay.timing import Use

register = template.Library()


@register.inclusion_tag("workbench/spending.html")
def spending(cost: Any) -> dict[str, Any]:
    """`cost` is that of a report."""
    amounts = {use: Decimal(amount) for use, amount in cost["by_use"].items() if Decimal(amount)}
    total, largest = sum(amounts.values()), max(amounts.values(), default=1)
    useful = (Use.WRITING, Use.JUDGING)
    return {
        "cost": cost,
        "overdrawn": Decimal(cost.get("overdrawn", 0)),
        "rows": [
            (use, USES[use], amount, round(100 * amount / total), round(100 * amount / largest), use in useful)
            for use, amount in amounts.items()
        ],
        "useful": total and round(100 * sum(amounts.get(use, 0) for use in useful) / total),
    }
