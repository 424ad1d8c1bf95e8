from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import StudyRoutes
from acquisition.api.serializers import SourceSerializer
from acquisition.models.campaign import GRAMMAR, MEANING, Campaign, Chain, Sentence
from acquisition.models.machines import MACHINE
from acquisition.models.study import origin
from acquisition.reports import pace, snapshots
from acquisition.reports.lineage import Lineage, tally
from acquisition.troubles.listing import troubles


class PieceSerializer(serializers.Serializer):
    text = serializers.CharField()
    round = serializers.IntegerField(help_text="The round that changed these words, or 0.")


class ChainParaphraseSerializer(serializers.ModelSerializer):
    paraphrase = serializers.CharField(source="text")
    parent_id = serializers.IntegerField(allow_null=True)
    worker = serializers.CharField(source="worker.pseudonym", allow_null=True)
    origin = serializers.SerializerMethodField()
    votes = serializers.SerializerMethodField()
    pieces = serializers.SerializerMethodField()

    class Meta:
        model = Sentence
        fields = [
            *("id", "paraphrase", "round", "parent_id", "pinc", "bleu_divergence", "lesk_divergence"),
            *("meaning", "flagged", "advanced", "worker", "origin", "votes", "pieces", "status"),
        ]

    def to_representation(self, sentence: Sentence) -> dict:
        """As in the corpus, one whose writer withdrew has no text and no writer."""
        shown = super().to_representation(sentence)
        if sentence.worker and sentence.worker.withdrawn_at:
            shown |= {"paraphrase": "", "pieces": [], "worker": None, "status": Sentence.Status.WITHDRAWN.value}
        return shown

    def get_origin(self, sentence: Sentence) -> str:
        return origin(sentence.worker.simulated) if sentence.worker else MACHINE

    def get_votes(self, sentence: Sentence) -> dict:
        return {kind: tally(sentence, kind) for kind in (GRAMMAR, MEANING)}

    @extend_schema_field(PieceSerializer(many=True))
    def get_pieces(self, sentence: Sentence) -> list[dict]:
        return [piece._asdict() for piece in self.context["lineage"].pieces(sentence)]


class ChainTreeSerializer(SourceSerializer):
    paraphrases = ChainParaphraseSerializer(many=True)

    class Meta:
        model = Chain
        fields = [*SourceSerializer.Meta.fields, "paraphrases"]


class ReportRoutes(StudyRoutes):
    model = Campaign

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def report(self, request: Request, slug: str) -> Response:
        """The dashboard's figures as they are now: counts, cost and mean divergence by round, agreement and length.

        Only `time_left` and `warnings` depend on the clock.
        """
        campaign = self.get_object()
        figures = snapshots.of_campaign(campaign, wait=True).figures
        warnings = [trouble._asdict() for trouble in troubles(campaign)]
        return Response({**figures, "time_left": pace.time_left(campaign, figures), "warnings": warnings})

    @extend_schema(responses=ChainTreeSerializer)
    @action(["get"], detail=True, url_path="chains/(?P<number>[0-9]{1,18})")
    def chain(self, request: Request, slug: str, number: int) -> Response:
        """One source with all its paraphrases. `number` is the corpus's `source_id`."""
        chain = get_object_or_404(self.get_object().chains, pk=number)
        chain.paraphrases = list(chain.sentences.select_related("worker").order_by("id"))
        return Response(ChainTreeSerializer(chain, context={"lineage": Lineage(chain, chain.paraphrases)}).data)
