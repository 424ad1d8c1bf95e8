"""A request that changes something may name only the fields that the schema gives its route.

Otherwise a misspelt field would fall back to its default, and a request meant for a few chains would reach them all.
"""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.plumbing import force_instance
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from acquisition.api.schema import Schema


def refuse_unknown(view: APIView, request: Request) -> None:
    method = str(request.method)
    handler = getattr(view, method.lower())
    schema = getattr(handler, "kwargs", {}).get("schema", Schema)()  # what `extend_schema` has left there
    schema.view, schema.method = view, method
    body = None if method == "DELETE" else force_instance(schema.get_request_serializer())
    if body is None and request.data and not isinstance(request.data, Mapping):
        raise serializers.ValidationError({"detail": "This route takes no body."})
    faults = _unknown(request.query_params, _parameters(schema), "There is no such parameter. Fields go in the body.")
    if isinstance(request.data, Mapping):
        faults |= _unknown(request.data, set(body.fields) if body else set(), "There is no such field.")
    if faults:
        raise serializers.ValidationError(faults)


def _parameters(schema: Schema) -> set[str]:
    names = set()
    for given in schema.get_override_parameters():
        if not isinstance(given, OpenApiParameter):
            names |= set(force_instance(given).fields)
        elif given.location == OpenApiParameter.QUERY:
            names.add(given.name)
    return names


def _unknown(given: Mapping[str, Any], known: set[str], complaint: str) -> dict[str, list[str]]:
    return {ascii(name)[1:-1]: [complaint] for name in given if name not in known}
