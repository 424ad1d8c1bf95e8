from django import template

from hits.texts import languages

register = template.Library()


@register.filter
def direction(language: str) -> str:
    """For `dir`. Left to guess, a browser turns an Arabic sentence round if it starts with a Latin name."""
    return "rtl" if languages.direction(language) == "rtl" else "auto"
