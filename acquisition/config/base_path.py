"""Hosting under a path, such as /lab/retold, on a host that other sites share."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse


def within(request: HttpRequest) -> str:
    """The request's path as it would be on a host of Retold's own."""
    return request.path.removeprefix(settings.BASE_PATH)


class OwnCookies:
    """Keeps every cookie to the path. Django has no such setting for the one that holds its messages."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A site higher up may use the same names. Browsers send the longest path first, and Django takes the last.
        request.META["HTTP_COOKIE"] = ";".join(reversed(request.META.get("HTTP_COOKIE", "").split(";")))
        response = self.get_response(request)
        for cookie in response.cookies.values():
            cookie["path"] = f"{settings.BASE_PATH}/"
        return response
