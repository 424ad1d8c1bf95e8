"""What stands before every view."""

import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware

from acquisition.config import disk, error_pages
from acquisition.db import shared_connections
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
        with shared_connections.connected():
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            log.error("the database failed: %s", str(error).strip())
            return error_pages.disk_full(request) if disk.note(error) else error_pages.unavailable(request)
        return None
