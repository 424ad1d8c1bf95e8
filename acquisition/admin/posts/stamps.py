"""A signed hidden field in each form: who loaded the page, and how far the study's log went at that time."""

import secrets
from typing import NamedTuple

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from acquisition.models import Study

FIELD = "stamp"
_SALT = "retold.form-stamp"
_CSRF_INPUT = b'<input type="hidden" name="csrfmiddlewaretoken"'


class Stamp(NamedTuple):
    user: int
    showing: str  # random, so that a page that is loaded twice gives two different forms
    last_action: int  # the end of the study's log at the time


def add(request: HttpRequest, response: HttpResponse, study: Study | None) -> HttpResponse:
    """Every form that posts has a CSRF token, and the stamp goes beside it. Users' text is escaped, so has none."""
    last_action = study.actions.values_list("id", flat=True).last() if study else None
    signed = signing.dumps(Stamp(request.user.pk or 0, secrets.token_hex(12), last_action or 0), salt=_SALT)
    field = format_html('<input type="hidden" name="{}" value="{}">', FIELD, signed)
    response.content = response.content.replace(_CSRF_INPUT, field.encode() + _CSRF_INPUT)
    return response


def read(request: HttpRequest) -> Stamp | None:
    try:
        return Stamp(*signing.loads(request.POST.get(FIELD, ""), salt=_SALT))
    except signing.BadSignature:
        return None
