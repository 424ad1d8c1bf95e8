"""Errors that say what to do next: as a page, or as JSON under /api/. None of them needs the database."""

from django.core.exceptions import (
    BadRequest,
    DisallowedHost,
    RequestDataTooBig,
    SuspiciousOperation,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string

from acquisition.config import base_path
from hits.kinds import KINDS
from hits.texts import text
from hits.views.pages import POLICY


def answer(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    path = base_path.within(request)
    if path.startswith("/api/"):
        return JsonResponse({"detail": f"{title}. {message}"}, status=status)
    context: dict[str, object] = {"title": title, "message": message, "in_admin": path.startswith("/admin/")}
    if status >= 500 and path.startswith("/work/"):
        context |= _unsaved(request)
    return HttpResponse(
        render_to_string("error.html", context), status=status, headers={"Content-Security-Policy": POLICY}
    )


def _unsaved(request: HttpRequest) -> dict[str, object]:
    """A worker's answer, to read and to send again. Sending it twice does no harm."""
    try:
        fields = [(name, value) for name, values in request.POST.lists() for value in values]
    except (SuspiciousOperation, BadRequest, MultiPartParserError):
        return {}
    written = {name for kind in KINDS.values() for name in kind.written}
    typed = [text.printable(value) for name, value in fields if name in written and value]
    return {"action": request.path, "fields": fields, "typed": typed}


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        remedy = "Whoever runs it should set RETOLD_BASE_URL to the address that people use, and restart it."
        return answer(request, 400, "This site is not set up for this address", remedy)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return too_large(request, "A form takes at most 2.5 MB of text, in 1,000 fields.")
    return answer(request, 400, "The request could not be read", "Go back, reload the page and try again.")


def too_large(request: HttpRequest, limit: str) -> HttpResponse:
    return answer(request, 413, "That is too large", f"{limit} Nothing was saved. Go back and send less.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer(request, 403, "You may not do this", str(exception) or "Ask whoever runs this site for access.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    remedy = "Check that the address is complete. A campaign or a job is visible only to its team."
    return answer(request, 404, "There is nothing at this address", remedy)


def server_error(request: HttpRequest) -> HttpResponse:
    remedy = "Please try again. If it happens again, tell whoever runs this site: its log has the cause."
    return answer(request, 500, "Something went wrong on our side", remedy)


def unavailable(request: HttpRequest) -> HttpResponse:
    remedy = "What was saved before is safe. Wait a moment, then reload this page to send the request again."
    response = answer(request, 503, "The database is not answering", remedy)
    response["Retry-After"] = "5"
    return response


def disk_full(request: HttpRequest) -> HttpResponse:
    remedy = "This was not saved, but all before it is safe. Tell whoever runs this site, and send it again later."
    return answer(request, 503, "The server's disk is full", remedy)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        remedy = "It came from another address. If that is this site's own, RETOLD_BASE_URL must be set to it."
    else:
        remedy = "Allow cookies for this site. Then go back, reload the page and send it again."
    return answer(request, 403, "The form was not accepted", remedy)
