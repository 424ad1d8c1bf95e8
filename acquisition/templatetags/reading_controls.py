from typing import Any

from django import template

from acquisition.admin._reading import ReadingForm
from acquisition.reading import _options

register = template.Library()


@register.inclusion_tag("workbench/reading_options.html", takes_context=True, name="reading_options")
def _reading_options(context: template.Context, kind: str, form_id: str) -> dict[str, Any]:
    """`kind` is TABLE or PAIRS. The view gets the values from `_reading.posted`."""
    sent = context["request"].POST
    is_mine = sent.get("reading") == form_id
    controls = ReadingForm(sent if is_mine else {}, getattr(_options, kind), f"{form_id}_reading_%s")
    return {"controls": controls, "form_id": form_id, "is_open": is_mine}
