"""Every route of the site, with its parameters in braces."""

import re

from django.urls import get_resolver


def walk(patterns=None, prefix="/"):
    """Every route in the URL configuration, with each method that it may take."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(entry.pattern).strip("^$")
        if hasattr(entry, "url_patterns"):
            yield from walk(entry.url_patterns, path)
            continue
        path = re.sub(r"\(\?P<(\w+)>[^)]*\)", r"{\1}", path).replace("\\", "")
        plurals = re.search(r"<([\w|]+):plural>", path)
        for expanded in [path.replace(plurals[0], plural) for plural in plurals[1].split("|")] if plurals else [path]:
            for method in _methods(entry.callback):
                yield re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", expanded), method


def _methods(view):
    if not hasattr(view, "cls"):
        return ["get", "post"]
    handled = getattr(view, "actions", None) or dir(view.cls)
    return [name for name in view.cls.http_method_names if name in handled and name not in ("head", "options")]
