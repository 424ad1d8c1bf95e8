"""A study's name in addresses and commands."""

from itertools import count

from anyascii import anyascii
from django.utils.text import slugify

from acquisition.models import Study


def free_slug(model: type[Study], name: str) -> str:
    """The name in Latin letters, numbered if another study of this type has that slug."""
    stem = slugify(anyascii(name))[:50].strip("-_") or str(model._meta.model_name)
    taken = set(model._default_manager.filter(slug__startswith=stem).values_list("slug", flat=True))
    return stem if stem not in taken else next(slug for n in count(2) if (slug := f"{stem}-{n}") not in taken)
