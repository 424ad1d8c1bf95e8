"""The project's own refusals, as 4xx answers that name the field or the line."""

from typing import Any

from django.core.exceptions import RequestDataTooBig, ValidationError
from rest_framework import serializers, views
from rest_framework.response import Response

from acquisition.reading import ReadError
from hits.errors import Refused
from hits.recruiting.prolific.client import OutcomeUnknown, ProlificError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ReadError):
        question = {"option": error.option, "choices": error.choices} if error.option else {}
        return Response({"file": [str(error)], "line": error.line, **question}, status=400)
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, ProlificError):  # not a 5xx, which clients and proxies repeat by themselves
        about = {"prolific_status": error.status, "outcome_unknown": isinstance(error, OutcomeUnknown)}
        return Response({"detail": str(error), **about}, status=424)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request's body is over 2.5 MB. Send large content as a file."}, status=413)
    if isinstance(error, RecursionError) and "decoding a JSON" in str(error):
        return Response({"detail": "The request's JSON is nested too deeply."}, status=400)
    if isinstance(error, ValidationError):
        error = serializers.ValidationError(serializers.as_serializer_error(error))
    return views.exception_handler(error, context)
