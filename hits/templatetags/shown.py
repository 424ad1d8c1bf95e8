"""A source's context and values on a page. What differs from task to task stays inside a `data-text` element."""

import re
from collections.abc import Sequence

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from hits.kinds import kept_values
from hits.payloads import Payload

register = template.Library()
REFERENCE = re.compile(r"\{([^{}]+)\}")
Context = Sequence[Sequence[str]]


@register.filter
def labelled(context: Context) -> SafeString:
    """The style sheet writes the labels, so that the element's text is the values alone."""
    return format_html_join("\n", '<span data-label="{}" dir="auto">{}</span>', context)


@register.filter
def filled(question: str, context: Context) -> str:
    """The question, with its value in place of each {column}."""
    values = {column[0]: column[1] for column in context or ()}
    if not values:
        return question

    def shown(place: int, part: str) -> str:
        if place % 2 == 0:
            return escape(part)
        if part not in values:
            return escape(f"{{{part}}}")
        return format_html('<bdi data-text="value" translate="no">{}</bdi>', values[part])

    return mark_safe("".join(shown(place, part) for place, part in enumerate(REFERENCE.split(question))))


@register.filter
def for_a_writer(question: str, payload: Payload) -> str:
    """The judges' question on a writer's page, where it must not quote what only judges see."""
    if any(f"{{{label}}}" in question for label, _value in payload.get("judge_context", ())):
        return _("Do these two texts ask for the same?")
    return filled(question, payload.get("pair_context", ()))


@register.filter
def with_values_marked(payload: Payload) -> str:
    if not (values := [kept_values.Value(*value) for value in payload.get("keep", ())]):
        return payload["input"]
    pieces = kept_values.pieces(values, payload["input"])
    return mark_safe("".join(format_html("<mark>{}</mark>", text) if kept else escape(text) for text, kept in pieces))


@register.filter
def kept_items(values: Context) -> SafeString:
    return format_html_join("\n", '<li data-whole="{}">{}</li>', ((value[1], value[0]) for value in values))


@register.filter
def word_items(words: Sequence[str]) -> SafeString:
    return format_html_join("\n", "<li>{}</li>", ((word,) for word in words))
