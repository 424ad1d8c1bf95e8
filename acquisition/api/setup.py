"""Routes for preparing a campaign."""

from typing import cast

from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from acquisition.api import fields
from acquisition.api.base import ID, ID_IN_PATH, StudyRoutes
from acquisition.api.serializers import UploadSerializer
from acquisition.background import errands
from acquisition.campaigns import sources
from acquisition.models import Campaign, Errand
from acquisition.setup import campaign_file, clones, launch_check
from acquisition.setup.serializers import CampaignSerializer, MoneyField, StrictSerializer
from acquisition.simulation import rehearsal


class CopySerializer(StrictSerializer):
    name = serializers.CharField(max_length=200, required=False)
    slug = serializers.SlugField(max_length=60, required=False, help_text="By default the original's, numbered.")


class CampaignFileSerializer(CopySerializer, UploadSerializer):
    pass


class CountRangeSerializer(serializers.Serializer):
    low = serializers.IntegerField()
    high = serializers.IntegerField()


class HourRangeSerializer(serializers.Serializer):
    low = serializers.FloatField()
    high = serializers.FloatField()


class CostRangeSerializer(serializers.Serializer):
    low = MoneyField()
    high = MoneyField()


class _TermsSerializer(serializers.Serializer):
    work_minutes = serializers.IntegerField(source="minutes")
    reward = MoneyField(allow_null=True, help_text="Null in a currency other than USD and GBP.")


class LikelySerializer(serializers.Serializer):
    cost = MoneyField(help_text="With the platform's fee.")
    per_paraphrase = MoneyField(allow_null=True, help_text="For each accepted paraphrase, or each pair of a job.")
    by_use = serializers.DictField(child=MoneyField(), help_text="As in the report. They add up to the cost.")
    accepted = serializers.IntegerField()
    people = serializers.IntegerField()
    hours = serializers.FloatField(help_text="Of everyone's time together.")
    sittings = serializers.IntegerField(allow_null=True, help_text="Null without a platform.")


class LaunchCheckSerializer(serializers.Serializer):
    likely = LikelySerializer()
    task_seconds = serializers.DictField(child=serializers.FloatField(), help_text="Expected, for each kind of task.")
    sources = serializers.IntegerField()
    paraphrases = serializers.IntegerField()
    machine_texts = serializers.IntegerField(help_text="The tasks and the cost hold their judging.")
    smallest_crowd = serializers.IntegerField()
    tasks = CountRangeSerializer()
    hours = HourRangeSerializer()
    cost = CostRangeSerializer()
    tokens = CostRangeSerializer(allow_null=True, help_text="The part of the cost that is for priced writers' calls.")
    sittings = CountRangeSerializer(allow_null=True, help_text="Null without a platform.")
    suggested_sitting = _TermsSerializer()
    meaning_model = serializers.CharField(help_text="off, missing, loading, ready or failed. Ask again while loading.")
    obstacles = serializers.ListField(child=serializers.CharField(), help_text="These stop the launch.")
    warnings = serializers.ListField(child=serializers.CharField())


class CrowdSerializer(StrictSerializer):
    workers = serializers.IntegerField(min_value=1, max_value=rehearsal.MOST_WORKERS)
    quality = serializers.ChoiceField(list(rehearsal.QUALITIES), default="mixed")
    seed = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


class RehearsalSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="waiting, running, done, failed or cancelled.")
    crowd = serializers.DictField(source="arguments")

    class Meta:
        model = Errand
        fields = ("id", "state", "progress", "crowd", "result", "error", "created_at")


class RemovalSerializer(StrictSerializer):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=10_000)


class RemovedSerializer(serializers.Serializer):
    removed = serializers.IntegerField()


class CampaignSetup(StudyRoutes):
    model = Campaign

    @extend_schema(responses=LaunchCheckSerializer)
    @action(["get"], detail=True, url_path="launch-check")
    def launch_check(self, request: Request, slug: str) -> Response:
        """The tasks, hours, cost and crowd that the campaign needs, and what speaks against launching it."""
        return Response(LaunchCheckSerializer(launch_check.check(self.get_object(), self.user)).data)

    @extend_schema(request=CopySerializer, responses={201: CampaignSerializer})
    @action(["post"], detail=True)
    def clone(self, request: Request, slug: str) -> Response:
        """A new draft of yours, with the same settings, texts, sources and gold."""
        copy = clones.clone(self.get_object(), self.user, **self.valid(CopySerializer))
        return Response(CampaignSerializer(copy).data, status=201)

    @extend_schema(responses={(200, "application/json"): OpenApiTypes.OBJECT})
    @action(["get"], detail=True, url_path="campaign.json")
    def save(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Settings, texts, sources and gold in one file, which `campaign-files/` loads."""
        return campaign_file.download(self.get_object())

    @extend_schema(request=RemovalSerializer, responses=RemovedSerializer)
    @action(["post"], detail=True, url_path="remove-sources")
    def remove_sources(self, request: Request, slug: str) -> Response:
        """Take sources out of a draft."""
        return Response({"removed": sources.remove(self.get_object(), self.valid(RemovalSerializer)["ids"], self.user)})

    @extend_schema(responses=RehearsalSerializer(many=True))
    @action(["get"], detail=True)
    def rehearsals(self, request: Request, slug: str) -> Response:
        """The campaign's rehearsals."""
        return self.page(rehearsal.of(self.get_object()), RehearsalSerializer)

    @extend_schema(request=CrowdSerializer, responses={202: RehearsalSerializer})
    @rehearsals.mapping.post
    def rehearse(self, request: Request, slug: str) -> Response:
        """Run a throwaway copy on a simulated crowd, in the background."""
        errand = rehearsal.request(self.get_object(), self.user, **self.valid(CrowdSerializer))
        return Response(RehearsalSerializer(errand).data, status=202)

    @extend_schema(responses=RehearsalSerializer, parameters=ID_IN_PATH)
    @action(["get"], detail=True, url_path=f"rehearsals/{ID}")
    def one_rehearsal(self, request: Request, slug: str, id: str) -> Response:
        """A rehearsal's progress and, once it is done, its result."""
        return Response(RehearsalSerializer(get_object_or_404(rehearsal.of(self.get_object()), pk=id)).data)

    @extend_schema(request=None, responses=RehearsalSerializer, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"rehearsals/{ID}/cancel")
    def cancel_rehearsal(self, request: Request, slug: str, id: str) -> Response:
        """Stop a rehearsal. One that has ended stays as it is."""
        errands.cancel(get_object_or_404(rehearsal.of(self.get_object()), pk=id))
        return self.one_rehearsal(request, slug, id)


class LoadCampaign(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=CampaignFileSerializer, responses={201: CampaignSerializer})
    def post(self, request: Request) -> Response:
        """A new draft from a saved campaign file, all or nothing."""
        fields.refuse_unknown(self, request)
        given = CampaignFileSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        campaign = campaign_file.load(user=cast(User, request.user), **given.validated_data)
        return Response(CampaignSerializer(campaign).data, status=201)
