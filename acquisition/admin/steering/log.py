"""What researchers did to a study, newest first."""

from typing import Any

from django.http import HttpResponse

from acquisition.admin import pages
from acquisition.admin.steering import forms
from acquisition.models import Action, Study
from acquisition.models.settings import SETTINGS

PAGE = 100


def log(request: pages.Request, study: Study) -> HttpResponse:
    actions = study.actions.order_by("-id")
    if before := forms.number(request, "before"):
        actions = actions.filter(pk__lt=before)
    found = list(actions[: PAGE + 1])
    context = {
        "entries": [(action, action.verb.replace("_", " "), _details(study, action)) for action in found[:PAGE]],
        "before": found[PAGE - 1].pk if len(found) > PAGE else None,
    }
    return pages.show(request, "workbench/steering/log.html", "Log", study, "log", **context)


def _details(study: Study, action: Action) -> list[tuple[str, str, str]]:
    """The name, value and link of each detail that has a value."""
    given = {name: value for name, value in sorted(action.detail.items()) if value not in (None, "", [])}
    if "fields" in given:
        given["fields"] = [_setting(name) for name in given["fields"]]
    return [(name.replace("_", " "), _words(value), _link(study, name, value)) for name, value in given.items()]


def _setting(name: str) -> str:
    """As the form calls it."""
    return (name in SETTINGS and SETTINGS[name].label.lower()) or name.replace("_", " ")


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _link(study: Study, name: str, value: Any) -> str:
    leads_somewhere = name in ("chain", "worker") and str(value).isascii() and str(value).isalnum()
    return pages.url(study, name, value) if leads_somewhere else ""
