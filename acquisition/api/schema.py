from typing import Any

from drf_spectacular.openapi import AutoSchema

REFUSAL = {
    "description": (
        "Refused. `detail` gives the reason, or each faulty field has its own. 400: bad input. 401: no valid token. "
        "403: too small a role. 404: absent, or someone else's. 409: not possible now. 413: too large."
    ),
    "content": {"application/json": {"schema": {"type": "object"}}},
}


class _Parameters(list):
    """`extend_schema` accepts any sequence of parameters, but adds it to a list."""

    def __add__(self, more: Any) -> Any:
        return [*self, *more]


class Schema(AutoSchema):
    """Adds to every operation how it refuses."""

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = REFUSAL
        return operation

    def get_override_parameters(self) -> Any:
        return _Parameters()
