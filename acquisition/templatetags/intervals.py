from django import template

from scoring.intervals import printed_bounds

register = template.Library()


@register.simple_tag
def bounds(low: float | None, high: float | None, places: int, scale: int = 1) -> tuple[str, str] | None:
    return printed_bounds(low, high, places, scale)
