"""The stencil for a campaign's task. Its key is all that the page shows outside its live parts, so none goes stale."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from hits.models import Pool
from hits.stencils import Stencil

KINDS = ("paraphrase", "grammaticality", "equivalence", "check")
_SETTINGS = (
    "handle",
    *(f.name for f in Pool._meta.concrete_fields if f.editable and f.name not in ("id", "prices", "questions")),
)
_settings_of = attrgetter(*_SETTINGS)
_FIXED = ("page", "kind", "page_language", "dir", "instructions", "pay", "minutes", "action")


def fits(context: dict[str, Any]) -> bool:
    """Whether this is a real worker's task, with nothing to say about an earlier answer."""
    return context["page"] in KINDS and context["worker"].pk and not ("notice" in context or context["form"].is_bound)


def render(template: str, context: dict[str, Any]) -> str:
    form, payload = context["form"], context["payload"]
    stencil = _stencil(
        template,
        tuple([context[name] for name in _FIXED]),
        _settings_of(context["pool"]),
        tuple([(name, bool(value)) for name, value in payload.items()]),
        (bool(form.context), bool(form.multiline)),
        (bool(context["earned"]), bool(context["sitting"]), bool(context["sitting"] and context["sitting"].end)),
    )
    return stencil.render(context)


@lru_cache(maxsize=256)
def _stencil(template: str, fixed: tuple, settings: tuple, payload: tuple, form: tuple, worker: tuple) -> Stencil:
    """Outside its live parts, a template learns only whether a payload's or a form's value is there."""
    has_earned, has_sitting, has_ended = worker
    context = dict(zip(_FIXED, fixed, strict=True)) | {
        "pool": dict(zip(_SETTINGS, settings, strict=True)),
        "payload": dict(payload),
        "form": dict(zip(("context", "multiline"), form, strict=True)),
        "worker": {"pk": True},
        "earned": has_earned,
        "sitting": {"end": has_ended} if has_sitting else None,
    }
    return Stencil(template, context)
