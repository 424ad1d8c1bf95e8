"""Routes that show and change a campaign's chains."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import ID, StudyRoutes
from acquisition.api.serializers import SourceSerializer
from acquisition.api.steering.crowd import GoldUnitSerializer
from acquisition.campaigns import machine_chains
from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.steering import chains, queues, rulings, units
from hits.models import Hit
from hits.work import stalls


class JudgedSerializer(serializers.ModelSerializer):
    source_id = serializers.SerializerMethodField()
    paraphrase = serializers.CharField(source="text")
    source = serializers.CharField(source="chain.source")  # type: ignore[assignment]
    status = serializers.CharField()

    class Meta:
        model = Sentence
        fields = [
            *("id", "source_id", "source", "paraphrase", "round", "status", "advanced", "flagged", "meaning"),
            *(f"{kind}_{part}" for kind in (GRAMMAR, MEANING) for part in ("yes", "no", "ruling")),
        ]

    def get_source_id(self, sentence: Sentence) -> int:
        """As in the corpus, a machine's text has that of people's chain."""
        return sentence.chain.original_id or sentence.chain_id


class ToReviewSerializer(JudgedSerializer):
    kind = serializers.SerializerMethodField(help_text="The question in doubt.")

    class Meta(JudgedSerializer.Meta):
        fields = [*JudgedSerializer.Meta.fields, "kind"]

    def get_kind(self, sentence: Sentence) -> str:
        return queues.question(sentence)


class RulingSerializer(serializers.Serializer):
    kind = serializers.RegexField(
        f"^({GRAMMAR}|{MEANING})$", error_messages={"invalid": f"Use {GRAMMAR} or {MEANING}."}
    )
    answer = serializers.BooleanField(allow_null=True, help_text="Null hands the question back to the votes.")


class NewGoldSerializer(RulingSerializer):
    answer = serializers.BooleanField(allow_null=True)  # or a form without it would say no
    explanation = serializers.CharField(max_length=1000, allow_blank=True, default="")

    def validate_answer(self, answer: bool | None) -> bool:
        if answer is None:
            raise serializers.ValidationError("Use true or false.")
        return answer


class RoundSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="The new last round: one more than `rounds`.")
    crowd_size = serializers.IntegerField(min_value=1, max_value=1_000_000, required=False, write_only=True)
    reopened = serializers.IntegerField(read_only=True, help_text="Finished chains that go on.")


class StalledSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="hit.pk")
    source_id = serializers.IntegerField(source="hit.topic")
    kind = serializers.CharField(source="hit.kind")
    texts = serializers.JSONField(source="hit.payload")
    skips = serializers.IntegerField(source="hit.skips")
    yes = serializers.IntegerField()
    no = serializers.IntegerField()
    paraphrases = serializers.IntegerField()


class StallQuerySerializer(serializers.Serializer):
    waiting = serializers.BooleanField(default=False, help_text="List what started chains wait for, stalled or not.")


class DecisionSerializer(serializers.Serializer):
    answer = serializers.BooleanField(allow_null=True, help_text="The majority; null when the HIT was given up.")


class ChainSteering(StudyRoutes):
    model = Campaign

    @extend_schema(responses=ToReviewSerializer(many=True))
    @action(["get"], detail=True)
    def review(self, request: Request, slug: str) -> Response:
        """Paraphrases with a close vote or a flag from the meaning check, and no ruling on it."""
        return self.page(queues.to_review(self.get_object()).prefetch_related("chain"), ToReviewSerializer)

    @extend_schema(request=RulingSerializer, responses=JudgedSerializer)
    @action(["post"], detail=True, url_path=f"paraphrases/{ID}/ruling")
    def ruling(self, request: Request, slug: str, id: str) -> Response:
        """Overrule the votes on one question, or undo that."""
        campaign = self.get_object()
        sentence = get_object_or_404(rulings.texts(campaign), pk=id)
        rulings.rule(campaign, sentence, user=self.user, **self.valid(RulingSerializer))
        sentence.refresh_from_db()
        return Response(JudgedSerializer(sentence).data)

    @extend_schema(request=NewGoldSerializer, responses={201: GoldUnitSerializer})
    @action(["post"], detail=True, url_path=f"paraphrases/{ID}/gold")
    def make_gold(self, request: Request, slug: str, id: str) -> Response:
        """Rule on a question and make it a gold unit, which its author never gets."""
        campaign = self.get_object()
        sentence = get_object_or_404(campaign.sentences, pk=id)
        unit = rulings.make_gold(campaign, sentence, user=self.user, **self.valid(NewGoldSerializer))
        return Response(GoldUnitSerializer(units.Record(unit)).data, status=201)

    @extend_schema(request=None, responses=SourceSerializer)
    @action(["post"], detail=True, url_path=f"sources/{ID}/end")
    def end_chain(self, request: Request, slug: str, id: str) -> Response:
        """End this source's chain for good. Its paraphrases stay."""
        campaign = self.get_object()
        chains.end(campaign, get_object_or_404(machine_chains.with_peoples(campaign), pk=id), self.user)
        return Response(SourceSerializer(machine_chains.with_peoples(campaign).get(pk=id)).data)

    @extend_schema(request=RoundSerializer, responses=RoundSerializer)
    @action(["post"], detail=True, url_path="add-round")
    def add_round(self, request: Request, slug: str) -> Response:
        """Add a round, which reopens finished chains."""
        campaign, given = self.get_object(), self.valid(RoundSerializer)
        return Response({"number": given["number"], "reopened": chains.add_round(campaign, self.user, **given)})

    @extend_schema(parameters=[StallQuerySerializer], responses=StalledSerializer(many=True))
    @action(["get"], detail=True, url_path="stalls")
    def stalled(self, request: Request, slug: str) -> Response:
        """The HITs that no active worker may take, with the answers in hand."""
        campaign, query = self.get_object(), self.valid(StallQuerySerializer, query=True)
        found = queues.waiting(campaign) if query["waiting"] else stalls.stalled(campaign)
        return self.page(found, StalledSerializer, queues.in_hand)

    @extend_schema(request=None, responses=DecisionSerializer)
    @action(["post"], detail=True, url_path=f"stalls/{ID}/decide")
    def decide(self, request: Request, slug: str, id: str) -> Response:
        """Settle an open HIT on the answers in hand."""
        campaign = self.get_object()
        hit = get_object_or_404(campaign.hits, pk=id, role=Hit.Role.WORK)
        return Response({"answer": rulings.decide(campaign, hit, self.user)})
