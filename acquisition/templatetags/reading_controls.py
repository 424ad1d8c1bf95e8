from typing import Any

from django import template

from acquisition.admin.reading_form import ReadingForm
from acquisition.reading import read_options

register = template.Library()


@register.inclusion_tag("workbench/reading_options.html", takes_context=True, name="reading_options")
def _reading_options(context: template.Context, kind: str, form_id: str, prefix: str | None = None) -> dict[str, Any]:
    """`kind` is TABLE or PAIRS, and `prefix` that of the upload's form. `reading_form.posted` reads them."""
    controls = ReadingForm(context["request"].POST, getattr(read_options, kind), f"{form_id}_reading_%s", prefix)
    return {"controls": controls, "is_open": bool(controls.options())}
