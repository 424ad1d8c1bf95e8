"""The systems that a campaign compares with people."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import ID, ID_IN_PATH, StudyRoutes
from acquisition.api.serializers import ImportedSerializer, TableUploadSerializer, option
from acquisition.machines import candidates, systems, trials
from acquisition.models import Campaign, System
from acquisition.reading import read_options
from acquisition.reading.candidates import read_candidates
from acquisition.setup.machine_settings import WriterSettings


class TrialSerializer(serializers.Serializer):
    state = serializers.CharField(help_text="waiting, running, done or failed.")
    outputs = serializers.ListField(child=serializers.DictField(), source="result", allow_null=True)
    error = serializers.CharField(allow_blank=True)


class WriterSerializer(WriterSettings):
    api_key = serializers.CharField(
        write_only=True, required=False, allow_blank=True, help_text="Never shown again. Empty removes it."
    )
    has_key = serializers.BooleanField(source="sealed_key", read_only=True)
    trial = serializers.SerializerMethodField(help_text="The latest “Try it”.")

    class Meta(WriterSettings.Meta):
        fields = ("id", *systems.SETTINGS, "api_key", "has_key", "calls", "dropped", "halted", "error", "trial")

    @extend_schema_field(TrialSerializer(allow_null=True))
    def get_trial(self, writer: System) -> Any:
        trial = trials.latest(writer)
        return trial and TrialSerializer(trial).data


class UploadedSystemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    candidates = serializers.IntegerField(source="outputs.count")
    dropped = serializers.BooleanField()


class CandidateUploadSerializer(TableUploadSerializer):
    system = serializers.CharField(max_length=60, default="", allow_blank=True, help_text="For rows that name none.")
    source_column = option("source_column")
    id_column = option("id_column")
    paraphrase_column = option("paraphrase_column")


class CampaignMachines(StudyRoutes):
    model = Campaign

    @extend_schema(responses=UploadedSystemSerializer(many=True))
    @action(["get"], detail=True, url_path="candidates", parser_classes=[MultiPartParser])
    def list_candidates(self, request: Request, slug: str) -> Response:
        """The systems whose outputs were uploaded."""
        return self.page(self.get_object().systems.filter(base_url=""), UploadedSystemSerializer)

    @extend_schema(request=CandidateUploadSerializer, responses=ImportedSerializer)
    @list_candidates.mapping.post
    def add_candidates(self, request: Request, slug: str) -> Response:
        """Add systems' outputs from a file with the columns source or source_ref, paraphrase and system."""
        campaign, given = self.get_object(), self.valid(CandidateUploadSerializer)
        options = read_options.given(given, read_options.CANDIDATES)
        rows, read_as = read_candidates(given["file"], system=given["system"], **options)
        return Response({**candidates.add(campaign, rows, self.user), "read_as": read_as})

    @extend_schema(responses={204: None}, parameters=ID_IN_PATH)
    @action(["delete"], detail=True, url_path=f"candidates/{ID}")
    def drop_candidates(self, request: Request, slug: str, id: str) -> Response:
        """Stop judging an uploaded system. A draft forgets it."""
        campaign = self.get_object()
        systems.drop(campaign, get_object_or_404(campaign.systems, pk=id, base_url="").pk, self.user)
        return Response(status=204)

    @extend_schema(responses=WriterSerializer(many=True))
    @action(["get"], detail=True, url_path="writers")
    def list_writers(self, request: Request, slug: str) -> Response:
        """The machine writers."""
        return self.page(systems.writers(self.get_object()), WriterSerializer)

    @extend_schema(request=WriterSerializer, responses={201: WriterSerializer})
    @list_writers.mapping.post
    def add_writer(self, request: Request, slug: str) -> Response:
        """Have a model behind an OpenAI-compatible endpoint rewrite each source. The sources leave this site."""
        writer = systems.add_writer(self.get_object(), self.valid(WriterSerializer), self.user)
        return Response(WriterSerializer(writer).data, status=201)

    def _writer(self, id: str) -> tuple[Campaign, System]:
        campaign = self.get_object()
        return campaign, get_object_or_404(systems.writers(campaign), pk=id)

    @extend_schema(responses=WriterSerializer, parameters=ID_IN_PATH)
    @action(["get"], detail=True, url_path=f"writers/{ID}")
    def writer(self, request: Request, slug: str, id: str) -> Response:
        """One writer, with its latest trial."""
        return Response(WriterSerializer(self._writer(id)[1]).data)

    @extend_schema(request=WriterSerializer, responses=WriterSerializer, parameters=ID_IN_PATH)
    @writer.mapping.patch
    def change_writer(self, request: Request, slug: str, id: str) -> Response:
        """Change it. One that has stopped is tried again, even with an empty body."""
        (campaign, writer), given = self._writer(id), self.valid(WriterSerializer, partial=True)
        return Response(WriterSerializer(systems.change_writer(campaign, writer.pk, given, self.user)).data)

    @extend_schema(responses={204: None}, parameters=ID_IN_PATH)
    @writer.mapping.delete
    def drop_writer(self, request: Request, slug: str, id: str) -> Response:
        """Stop its calls and its judging, and delete its key. Its texts stay. A draft forgets it."""
        campaign, writer = self._writer(id)
        systems.drop(campaign, writer.pk, self.user)
        return Response(status=204)

    @extend_schema(request=None, responses={202: TrialSerializer}, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"writers/{ID}/try")
    def try_writer(self, request: Request, slug: str, id: str) -> Response:
        """Queue three calls, whose outputs the writer's `trial` then shows."""
        return Response(TrialSerializer(trials.request(*self._writer(id), self.user)).data, status=202)
