from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition import reading
from acquisition.api.base import StudyRoutes, StudyViewSet
from acquisition.api.serializers import (
    ImportedSerializer,
    SourceSerializer,
    SourceUploadSerializer,
    TableUploadSerializer,
)
from acquisition.campaigns import gold as campaign_gold
from acquisition.campaigns import sources
from acquisition.campaigns.utterances import source_columns
from acquisition.exports.formats import Format
from acquisition.models import Campaign, Sentence
from acquisition.reading import read_options
from acquisition.release.formats import FORMATS
from acquisition.setup.serializers import CampaignSerializer


class CampaignViewSet(StudyViewSet):
    model = Campaign
    serializer_class = CampaignSerializer

    @extend_schema(responses=SourceSerializer(many=True))
    @action(["get"], detail=True, parser_classes=[MultiPartParser])
    def sources(self, request: Request, slug: str) -> Response:
        """The sources, each with the round that its chain has reached."""
        return self.page(self.get_object().chains.all(), SourceSerializer)

    @extend_schema(request=SourceUploadSerializer, responses=ImportedSerializer)
    @sources.mapping.post
    def add_sources(self, request: Request, slug: str) -> Response:
        """Import sources from a file, all or nothing. Each skipped line has its reason."""
        campaign, given = self.get_object(), self.valid(SourceUploadSerializer)
        file, choices = given["file"], {name: given[name] for name in ("first_sentence", "keep_duplicates")}
        found = source_columns.fit(
            campaign, reading.read_sources(file, **read_options.given(given, read_options.SOURCES))
        )
        screened = sources.screen(campaign, found.rows, keep=set(given["keep"]), **choices)
        return Response(sources.add(campaign, screened, self.user, name=file.name, read_as=found.read_as))

    @extend_schema(request=TableUploadSerializer, responses=ImportedSerializer)
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def gold(self, request: Request, slug: str) -> Response:
        """Add gold units from a file with the columns kind, text_a, text_b and answer."""
        campaign, given = self.get_object(), self.valid(TableUploadSerializer)
        units = reading.read_gold(
            given["file"], language=campaign.language, **read_options.given(given, read_options.TABLE)
        )
        return Response(campaign_gold.add(campaign, units, self.user))


class _EntrySerializer(serializers.Serializer):
    entry = serializers.ChoiceField(
        Sentence.Entry.values, required=False, help_text="Only the paraphrases that were entered in this way."
    )


class _OriginSerializer(_EntrySerializer):
    origin = serializers.ChoiceField(
        ["people", "all"],
        required=False,
        help_text="With all, machines' rows too. That is the default where nobody writes.",
    )


class IncludeSerializer(_OriginSerializer):
    include = serializers.ChoiceField(["accepted", "all"], default="accepted")


class CampaignFiles(StudyRoutes):
    """It gets a route for each of `FORMATS`."""

    model = Campaign


def _add_route(chosen: Format) -> None:
    def send(self: CampaignFiles, request: Request, slug: str) -> StreamingHttpResponse:
        return chosen.download(self.get_object(), **self.valid(IncludeSerializer, query=True))

    send.__name__, send.__doc__ = chosen.file.replace(".", "_"), chosen.holds
    query = IncludeSerializer if "everything" in chosen.options else _OriginSerializer
    media_type = chosen.media_type.partition(";")[0]
    shape = OpenApiTypes.STR if chosen.is_text else OpenApiTypes.BINARY
    described = extend_schema(
        parameters=[query if chosen.options else _EntrySerializer],
        responses={(200, media_type): OpenApiTypes.OBJECT if media_type == "application/yaml" else shape},
    )
    setattr(CampaignFiles, send.__name__, described(action(["get"], detail=True, url_path=chosen.file)(send)))


for _format in FORMATS.values():
    _add_route(_format)
