"""What the workbench's views share: finding the study, checking the role, and the page layout."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, register_converter, reverse
from django.urls.converters import StringConverter
from django.utils.http import url_has_allowed_host_and_scheme

from acquisition.accounts import access
from acquisition.admin import navigation, openings
from acquisition.admin.posts import after_sign_in, once, staleness, stamps
from acquisition.models import Study
from acquisition.reading import ReadError
from acquisition.studies import lifecycle
from hits.errors import Refused

View = Callable[..., HttpResponseBase]
MODELS = {model.PLURAL: model for model in lifecycle.METHODS}


class Request(HttpRequest):
    """What a `researcher_page` gets: someone is signed in."""

    user: User


@cache
def _converter(plurals: str) -> str:
    """The name of a path converter that matches just these words."""
    register_converter(type("Plural", (StringConverter,), {"regex": plurals}), plurals)
    return plurals


def researcher_page(view: View) -> Any:
    """A view for any signed-in researcher. A form from `show` is done only once, and outlives its sign-in."""

    @wraps(view)
    def only_once(request: HttpRequest, *args: Any, **captured: Any) -> Any:
        if not stamps.read(request):
            return view(request, *args, **captured)
        return once.handle(request, lambda: view(request, *args, **captured), _came_from(request) or reverse("home"))

    guarded = admin.site.admin_view(only_once)

    @wraps(guarded)
    def page(request: HttpRequest, *args: Any, **captured: Any) -> HttpResponseBase:
        return after_sign_in.interruption(request) or guarded(request, *args, **captured)

    return page


def study_path(
    route: str,
    view: View,
    name: str,
    *,
    only: type[Study] | None = None,
    read: str = access.VIEWER,
    write: str = access.EDITOR,
) -> URLPattern:
    """`campaigns/SLUG/route` and `jobs/SLUG/route`, calling `view(request, study, **captured)`.

    A GET needs the role `read` and anything else `write`. A refusal that the view lets through becomes a
    message on the page that the researcher came from.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, slug: str, plural: str, **captured: Any) -> HttpResponseBase:
        safe = request.method in ("GET", "HEAD")
        study = access.get(MODELS[plural], request.user, slug, read if safe else write)
        try:
            staleness.check(request, study, name, captured)
            return view(request, study, **captured)
        except (Refused, ReadError, ValidationError) as error:
            messages.error(request, " ".join(getattr(error, "messages", [str(error)])))
            return redirect(url(study)) if safe else back(request, study)

    plurals = only.PLURAL if only else "|".join(MODELS)
    return path(f"<{_converter(plurals)}:plural>/<slug:slug>/{route}", researcher_page(wrapper), name=name)


def url(study: Study, name: str = "", *args: Any) -> str:
    """The address of a `study_path`; by default, of the study's front page."""
    return reverse(name or navigation.FRONT_PAGES[study.PLURAL], args=[study.PLURAL, study.slug, *args])


def back(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(_came_from(request) or url(study))


def _came_from(request: HttpRequest) -> str:
    address = request.POST.get(after_sign_in.CAME_FROM) or request.headers.get("Referer", "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else ""


def show(
    request: HttpRequest, template: str, title: str, study: Study | None = None, under: str = "Manage", **context: Any
) -> HttpResponse:
    """Render a template that extends `workbench/base.html`.

    `under` is its home in `navigation.TABS`: the route of the page to mark, or the label of a tab.
    """
    frame = admin.site.each_context(request) | {"title": title, "study": study}
    if study:
        frame["can_edit"] = access.allows(study, access.EDITOR)
        frame["tabs"], frame["tab_pages"] = navigation.rows(study, under)
        if request.resolver_match and not request.GET:  # further on in a list or a queue, it has been read
            frame["opening"] = openings.of(study, request.resolver_match.url_name or "")
    return stamps.add(request, render(request, template, frame | context), study)
