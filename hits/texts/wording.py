"""Versions of the instructions and the consent text."""

from functools import lru_cache

import nh3
from django.core.exceptions import ValidationError
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from hits.db.locking import needs_lock
from hits.models import Pool, Wording

LONGEST = 20_000
_LONGEST_HTML = 200_000
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@lru_cache(maxsize=256)
def render(markdown: str) -> SafeString:
    """Markdown as HTML that runs nothing and loads nothing."""
    html = _html(markdown)
    if html is None:  # stored before `revise` would have refused it
        return mark_safe(linebreaks(markdown, autoescape=True))
    return mark_safe(nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"img"}))


def _html(markdown: str) -> str | None:
    """None if it is too long. One long address, used by many reference links, is repeated for each of them."""
    html = _MARKDOWN.render(markdown)
    return html if len(html) <= _LONGEST_HTML else None


@needs_lock
def revise(pool: Pool, texts: dict[str, str]) -> None:
    """Make a new version with these texts replaced, if they change anything."""
    for name, text in texts.items():
        if text != pool.texts.get(name) and _html(text) is None:
            limit = f"would make over {_LONGEST_HTML:,} characters of HTML. Use fewer links or table cells."
            raise ValidationError({"texts": f"The text {name!r} {limit}"})
    old = pool.wording
    merged = pool.texts | texts
    if old is None or merged != old.texts:
        pool.wording = Wording.objects.create(pool_id=pool.pk, version=old.version + 1 if old else 1, texts=merged)
        pool.save(update_fields=["wording"])


@lru_cache(maxsize=256)
def texts(handle: str, wording_id: int) -> dict[str, str]:
    """A version's texts, cached. The pool's handle keeps apart ids that a restored database uses again."""
    return Wording.objects.get(pk=wording_id).texts
