from django import forms, template

from acquisition.admin import number_fields, pages

register = template.Library()
register.simple_tag(pages.url, name="study_url")


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.0%}"


@register.filter(name="control")
def _control(field: forms.BoundField) -> forms.BoundField:
    number_fields.as_text_box(field.field)
    return field
