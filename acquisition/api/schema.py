from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import ChoiceField, ModelSerializer

REFUSAL = {
    "description": (
        "Refused. `detail` gives the reason, or each faulty field has its own. 400: bad input. 401: no valid token. "
        "403: too small a role. 404: absent, or someone else's. 409: not possible now. 413: too large."
    ),
    "content": {"application/json": {"schema": {"type": "object"}}},
}


class Schema(AutoSchema):
    """Adds to every operation how it refuses."""

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = REFUSAL
        return operation

    def _map_serializer_field(self, field: Any, *args: Any, **kwargs: Any) -> Any:
        """DRF forgets that a choice may be blank when it is read-only."""
        if isinstance(field, ChoiceField) and field.read_only and isinstance(field.parent, ModelSerializer):
            model: Any = field.parent.Meta.model
            field.allow_blank = any(column.name == field.source and column.blank for column in model._meta.fields)
        return super()._map_serializer_field(field, *args, **kwargs)
