"""Confirming a study that was restored from a backup."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import StudyRoutes
from acquisition.models import Study
from acquisition.recruiting import restores
from acquisition.setup.serializers import FlagField, MoneyField, StrictSerializer
from hits.errors import Refused


class RestoreSerializer(serializers.Serializer):
    waiting = serializers.BooleanField(help_text="Whether payments and calls wait for a confirmation.")
    backup_made_at = serializers.DateTimeField(allow_null=True)
    in_doubt = MoneyField(help_text="What the backup shows as due, and may have been paid since.")


class ConfirmRestoreSerializer(StrictSerializer):
    backup_made_at = serializers.DateTimeField(help_text="As GET gives it.")
    already_paid = FlagField(help_text="Whether a payout file that was made after the backup has been paid.")


def _state(study: Study) -> Response:
    state: dict[str, object] = {"waiting": False, "backup_made_at": None, "in_doubt": 0}
    if restore := restores.waiting(study):
        state = {"waiting": True, "backup_made_at": restore.backup_made_at, "in_doubt": restores.in_doubt(restore)}
    return Response(RestoreSerializer(state).data)


class RestoreRoutes(StudyRoutes):
    @extend_schema(responses=RestoreSerializer)
    @action(["get"], detail=True)
    def restore(self, request: Request, slug: str) -> Response:
        """Whether it came from a backup, and so pays nobody and calls nobody yet."""
        return _state(self.get_object())

    @extend_schema(request=ConfirmRestoreSerializer, responses=RestoreSerializer)
    @restore.mapping.post
    def confirm_restore(self, request: Request, slug: str) -> Response:
        """Record what was paid since the backup, and let payments and calls go on."""
        study, given = self.get_object(), self.valid(ConfirmRestoreSerializer)
        if (restore := restores.waiting(study)) and restore.backup_made_at != given["backup_made_at"]:
            raise Refused(f"The backup was made at {restore.backup_made_at.isoformat()}. Send that as backup_made_at.")
        restores.confirm(study, self.user, already_paid=given["already_paid"])
        return _state(study)
