"""A double click or a reload sends a form again. The first one is done, and the second is led to its result."""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone

from acquisition.admin.posts import after_sign_in
from acquisition.models import Receipt

KEPT = timedelta(days=30)
PATIENCE = timedelta(seconds=30)  # how long after the first one began a repeat waits for its result
_REPEATED = "This form had already been sent, so nothing was done twice."
_UNFINISHED = "This form is still being dealt with, or was interrupted. Check its result before you send it again."
_NOT_ENTERED = ("csrfmiddlewaretoken", after_sign_in.CAME_FROM)
_NOTICE = "retold.repeat-notice"  # a key of request.META


def shows_secret(request: HttpRequest, remedy: str) -> None:
    """For a view that has done its work, but answers with a page: a redirect would have to store the secret."""
    request.META[_NOTICE] = f"{_REPEATED} {remedy}"


def handle(request: HttpRequest, view: Callable[[], HttpResponseBase], fallback: str) -> HttpResponseBase:
    """Work is done when the view redirects with no error. A form that was refused can be sent again."""
    Receipt.objects.filter(at__lt=timezone.now() - KEPT).delete()
    digest = _digest(request)
    while True:
        receipt, is_first = Receipt.objects.get_or_create(digest=digest)
        if is_first:
            return _first(request, view, receipt)
        if receipt.location:
            messages.info(request, receipt.notice)
            return HttpResponseRedirect(receipt.location)
        if timezone.now() - receipt.at > PATIENCE:
            messages.warning(request, _UNFINISHED)
            return HttpResponseRedirect(fallback)
        time.sleep(0.1)


def _first(request: HttpRequest, view: Callable[[], HttpResponseBase], receipt: Receipt) -> HttpResponseBase:
    try:
        response = view()
        if _NOTICE in request.META:
            receipt.location, receipt.notice = request.path, request.META[_NOTICE]
        elif isinstance(response, HttpResponseRedirect) and not _was_refused(request):
            receipt.location, receipt.notice = response.url, _REPEATED
        return response
    finally:
        if receipt.location:
            receipt.save()
        else:
            receipt.delete()


def _was_refused(request: HttpRequest) -> bool:
    """By the messages that this request added. Iterating over the storage would use them up."""
    added = getattr(messages.get_messages(request), "_queued_messages", [])
    return {message.level for message in added} & {messages.ERROR, messages.SUCCESS} == {messages.ERROR}


def _digest(request: HttpRequest) -> str:
    """Of the stamp and all that was entered: the same form with other values is a new request."""
    values = sorted((name, given) for name, given in request.POST.lists() if name not in _NOT_ENTERED)
    digest = hashlib.sha256(json.dumps([request.path, values]).encode())
    for _, files in sorted(request.FILES.lists()):
        for file in files:
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.hexdigest()
