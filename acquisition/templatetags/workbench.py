from django import template

from acquisition.admin import pages

register = template.Library()
register.simple_tag(pages.url, name="study_url")


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.0%}"
