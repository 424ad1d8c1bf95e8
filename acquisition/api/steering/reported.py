"""Routes for the texts that workers have reported, in a campaign or a job."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import ID, ID_IN_PATH, StudyRoutes
from acquisition.steering import reported
from hits.work import reporting


class ReportedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    source_id = serializers.IntegerField(source="hit.topic", allow_null=True, help_text="In a job, the pair's id.")
    gold_id = serializers.IntegerField(allow_null=True, help_text="Set in place of `source_id` for a gold unit.")
    held = serializers.BooleanField(help_text="Whether it is handed out no more until you decide.")
    texts = serializers.ListField(child=serializers.CharField(), help_text="What the reported pages showed.")
    reasons = serializers.DictField(child=serializers.IntegerField(), help_text="The number of reports, by reason.")
    workers = serializers.ListField(child=serializers.CharField())


class ReportedRoutes(StudyRoutes):
    @extend_schema(responses=ReportedSerializer(many=True))
    @action(["get"], detail=True)
    def reported(self, request: Request, slug: str) -> Response:
        """The texts that workers have reported, and on which nobody has decided."""
        return self.page(reporting.undecided(self.get_object()), ReportedSerializer, reported.items)

    @extend_schema(request=None, responses={204: None}, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"reported/{ID}/keep")
    def keep_reported(self, request: Request, slug: str, id: str) -> Response:
        """Hand it out again. Further reports are listed, but do not hold it."""
        return self._decide(id, keep=True)

    @extend_schema(request=None, responses={204: None}, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"reported/{ID}/retire")
    def retire_reported(self, request: Request, slug: str, id: str) -> Response:
        """Hand it out no more. The work already done on it stays."""
        return self._decide(id, keep=False)

    def _decide(self, id: str, *, keep: bool) -> Response:
        study = self.get_object()
        reported.decide(study, get_object_or_404(study.reports, pk=id), self.user, keep=keep)
        return Response(status=204)
