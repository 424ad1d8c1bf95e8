"""What stands before every view. It makes no query."""

import logging
import select
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware

from acquisition.config import error_pages
from acquisition.reading.decoding import MAX_BYTES

log = logging.getLogger(__name__)
LARGEST_BODY = MAX_BYTES + 2**20  # a file, and the form around it


class _SameRequestElsewhere(HttpResponsePermanentRedirect):
    status_code = 308


class Common(CommonMiddleware):
    """Adds a missing final slash. After Django's 301, a client would turn its POST into a GET that seems to succeed."""

    response_redirect_class = _SameRequestElsewhere


class Guard:
    """Refuses an oversized body before it is stored, and carries the site through a restart of the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > LARGEST_BODY:
            return error_pages.too_large(request, f"An upload takes at most {MAX_BYTES // 2**20} MB.")
        _drop_dead_connection()
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            log.error("the database failed: %s", str(error).strip())
            return error_pages.unavailable(request)
        return None


def _drop_dead_connection() -> None:
    """An idle connection has something to read only if PostgreSQL has hung up.

    Django's CONN_HEALTH_CHECKS would find out too, at the price of a query in every request.
    """
    raw = connection.connection
    if raw is None or connection.vendor != "postgresql":
        return
    poller = select.poll()
    if not raw.closed:
        poller.register(raw, select.POLLIN)
    if raw.closed or poller.poll(0):
        connection.close()
