from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition import downloads, reading
from acquisition.api import serializers as shapes
from acquisition.api.base import StudyRoutes, StudyViewSet
from acquisition.campaigns import exports, sources
from acquisition.campaigns import gold as campaign_gold
from acquisition.models import Campaign
from acquisition.reading import _options
from acquisition.setup.serializers import CampaignSerializer


class CampaignViewSet(StudyViewSet):
    model = Campaign
    serializer_class = CampaignSerializer

    @extend_schema(responses=shapes.SourceSerializer(many=True))
    @action(["get"], detail=True, parser_classes=[MultiPartParser])
    def sources(self, request: Request, slug: str) -> Response:
        """The sources, each with the round that its chain has reached."""
        return self.page(self.get_object().chains.all(), shapes.SourceSerializer)

    @extend_schema(request=shapes.SourceUploadSerializer, responses=shapes.ImportedSerializer)
    @sources.mapping.post
    def add_sources(self, request: Request, slug: str) -> Response:
        """Import sources from a file, all or nothing. Each skipped line has its reason."""
        campaign, given = self.get_object(), self.valid(shapes.SourceUploadSerializer)
        file, choices = given["file"], {name: given[name] for name in ("first_sentence", "keep_duplicates")}
        found = reading.read_sources(file, **_options.given(given, _options.SOURCES))
        screened = sources.screen(campaign, found.rows, keep=set(given["keep"]), **choices)
        return Response(sources.add(campaign, screened, self.user, name=file.name, read_as=found.read_as))

    @extend_schema(request=shapes._TableUploadSerializer, responses=shapes.ImportedSerializer)
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def gold(self, request: Request, slug: str) -> Response:
        """Add gold units from a file with the columns kind, text_a, text_b and answer."""
        campaign, given = self.get_object(), self.valid(shapes._TableUploadSerializer)
        units = reading.read_gold(given["file"], language=campaign.language, **_options.given(given, _options.TABLE))
        return Response(campaign_gold.add(campaign, units, self.user))


class _OriginSerializer(serializers.Serializer):
    origin = serializers.ChoiceField(["people", "all"], default="people", help_text="With all, machines' rows too.")


class IncludeSerializer(_OriginSerializer):
    include = serializers.ChoiceField(["accepted", "all"], default="accepted")


def _file(content_type: str, *parameters: Any) -> Any:
    return extend_schema(parameters=list(parameters), responses={(200, content_type): OpenApiTypes.STR})


class CampaignFiles(StudyRoutes):
    model = Campaign

    def _send(self, name: str) -> StreamingHttpResponse:
        campaign, query = self.get_object(), IncludeSerializer(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        everything, machines = (query.validated_data[option] == "all" for option in ("include", "origin"))
        content = exports.campaign_file(campaign, name, everything=everything, machines=machines)
        return downloads.download(content, f"{campaign.slug}-{name}")

    @_file("application/x-ndjson", IncludeSerializer)
    @action(["get"], detail=True, url_path="corpus.jsonl")
    def corpus_jsonl(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The paraphrases, exactly as stored."""
        return self._send("corpus.jsonl")

    @_file("text/csv", IncludeSerializer)
    @action(["get"], detail=True, url_path="corpus.csv")
    def corpus_csv(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The paraphrases for a spreadsheet: text that would run as a formula gets a leading apostrophe."""
        return self._send("corpus.csv")

    @extend_schema(
        parameters=[IncludeSerializer], responses={(200, "application/vnd.apache.parquet"): OpenApiTypes.BINARY}
    )
    @action(["get"], detail=True, url_path="corpus.parquet")
    def corpus_parquet(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The rows of corpus.jsonl, with `source_columns` as JSON text."""
        return self._send("corpus.parquet")

    @extend_schema(responses={(200, "application/yaml"): OpenApiTypes.OBJECT})
    @action(["get"], detail=True, url_path="nlu.yml")
    def nlu_yml(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The accepted paraphrases as Rasa training data, by intent and with their slots marked."""
        return self._send("nlu.yml")

    @_file("text/plain")
    @action(["get"], detail=True, url_path="corpus.conll")
    def corpus_conll(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The accepted paraphrases, a token and its BIO tag on each line."""
        return self._send("corpus.conll")

    @_file("application/x-ndjson")
    @action(["get"], detail=True, url_path="benchmark.jsonl")
    def benchmark_jsonl(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Each accepted paraphrase in its source's own columns, with the source's id."""
        return self._send("benchmark.jsonl")

    @_file("application/x-ndjson", _OriginSerializer)
    @action(["get"], detail=True, url_path="votes.jsonl")
    def votes(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Every vote on a paraphrase, counted or not."""
        return self._send("votes.jsonl")
