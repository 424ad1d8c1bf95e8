from django import template

from hits.views.pages import RIGHT_TO_LEFT

register = template.Library()


@register.filter
def direction(language: str) -> str:
    """For `dir`. Left to guess, a browser turns an Arabic sentence round if it starts with a Latin name."""
    return "rtl" if language.split("-")[0] in RIGHT_TO_LEFT else "auto"
