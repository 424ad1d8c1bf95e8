from typing import Any

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition import downloads
from acquisition.accounts import access
from acquisition.api.base import StudyViewSet
from acquisition.api.serializers import ImportedSerializer, PairUploadSerializer
from acquisition.jobs import drawing, gold_units, pairs, results
from acquisition.models import Campaign, Job, JobPair
from acquisition.reading import read_options
from acquisition.reports import snapshots
from acquisition.setup.serializers import StrictSerializer, StudySerializer


class JobSerializer(StudySerializer):
    campaign = serializers.CharField(
        source="drawn_from.slug", read_only=True, allow_null=True, help_text="The campaign that pairs were drawn from."
    )

    class Meta:
        model = Job
        fields = (*StudySerializer.Meta.fields, "campaign")


class PairSerializer(serializers.ModelSerializer):
    class Meta:
        model = JobPair
        fields = ("id", "source", "paraphrase", "other", "system", "ref", "collected")


class PairsImportedSerializer(ImportedSerializer):
    links = serializers.DictField(required=False, help_text="From WebAnno: what became of each level's links.")
    notes = serializers.ListField(child=serializers.CharField(), required=False)
    annotators = serializers.DictField(required=False, help_text="From WebAnno: each annotator's pseudonym.")


class DrawSerializer(StrictSerializer):
    campaign = serializers.SlugField()
    size = serializers.IntegerField(min_value=1, allow_null=True, default=None, help_text="Null draws all.")
    seed = serializers.IntegerField(default=0)


class JobViewSet(StudyViewSet):
    model = Job
    serializer_class = JobSerializer

    def _upload(self, store: Any) -> Response:
        job, given = self.get_object(), self.valid(PairUploadSerializer)
        file = given["file"]
        return Response(store(job, file, file.name, self.user, **read_options.given(given, read_options.PAIRS)))

    @extend_schema(responses=PairSerializer(many=True))
    @action(["get"], detail=True, parser_classes=[MultiPartParser])
    def pairs(self, request: Request, slug: str) -> Response:
        """The pairs to annotate."""
        return self.page(results.ready(self.get_object()), PairSerializer)

    @extend_schema(request=PairUploadSerializer, responses=PairsImportedSerializer)
    @pairs.mapping.post
    def add_pairs(self, request: Request, slug: str) -> Response:
        """Import pairs from a file, all or nothing. An alignment job also takes WebAnno's .xmi, or a .zip of them."""
        return self._upload(pairs.upload)

    @extend_schema(request=DrawSerializer, responses=ImportedSerializer)
    @action(["post"], detail=True)
    def draw(self, request: Request, slug: str) -> Response:
        """Add a campaign's accepted paraphrases, or a seeded sample of them. It needs an editor of both."""
        job, given = self.get_object(), self.valid(DrawSerializer)
        try:
            campaign = access.get(Campaign, self.user, given["campaign"], access.EDITOR)
        except Http404:
            raise serializers.ValidationError({"campaign": ["You have no campaign with this slug."]}) from None
        return Response(drawing.draw(job, campaign, given["size"], given["seed"], self.user))

    @extend_schema(request=PairUploadSerializer, responses=ImportedSerializer)
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def gold(self, request: Request, slug: str) -> Response:
        """Add gold units from a file of pairs with a column `answer` (yes or no)."""
        return self._upload(gold_units.upload)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def report(self, request: Request, slug: str) -> Response:
        """Counts, means or shares with 95% intervals, and agreement."""
        return Response(snapshots.of_job(self.get_object(), wait=True).figures)

    def _send(self, name: str) -> StreamingHttpResponse:
        job = self.get_object()
        return downloads.download(results.file(job, name), f"{job.slug}-{name}")

    @extend_schema(responses={(200, "application/x-ndjson"): OpenApiTypes.STR})
    @action(["get"], detail=True, url_path="results.jsonl")
    def results_jsonl(self, request: Request, slug: str) -> StreamingHttpResponse:
        """One result for each pair, with the annotations that count."""
        return self._send("results.jsonl")

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(["get"], detail=True, url_path="results.csv")
    def results_csv(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The results for a spreadsheet."""
        return self._send("results.csv")
