"""Routes that top up a corpus, and correct its texts."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import ID, StudyRoutes
from acquisition.api.steering.chains import JudgedSerializer
from acquisition.campaigns import machine_chains
from acquisition.models import Campaign, Sentence
from acquisition.setup.serializers import MoneyField
from acquisition.steering import corrections, top_ups


class TopUpSerializer(serializers.Serializer):
    target = serializers.IntegerField(
        min_value=1, max_value=top_ups.HIGHEST, help_text="Accepted paraphrases for each source."
    )
    group = serializers.CharField(
        default="", allow_blank=True, allow_null=True, trim_whitespace=False, help_text="Such as one intent."
    )

    def validate_group(self, group: str | None) -> str:
        return group or ""


class TopUpPriceSerializer(serializers.Serializer):
    sources = serializers.IntegerField(help_text="That are short, and not on their way to this target already.")
    missing = serializers.IntegerField(help_text="The accepted paraphrases that they lack.")
    texts = serializers.IntegerField(help_text="That will probably be written.")
    tasks = serializers.IntegerField()
    cost = MoneyField()
    most_texts = serializers.IntegerField(help_text="The limit.")
    most_cost = MoneyField(help_text="At the limit, if every vote is close.")
    over_budget = serializers.BooleanField()
    runs_again = serializers.BooleanField()


class ShortSourceSerializer(serializers.Serializer):
    source_id = serializers.IntegerField()
    source = serializers.CharField()  # type: ignore[assignment]
    group = serializers.CharField()
    target = serializers.IntegerField()
    accepted = serializers.IntegerField()
    asking = serializers.BooleanField(help_text="Work on it is under way.")
    why = serializers.CharField()


class _Text(serializers.CharField):
    def get_value(self, dictionary: Any) -> Any:
        """An empty field of a form is a mistake. DRF would take it for null, which undoes."""
        return dictionary.get(self.field_name, serializers.empty)


class CorrectionSerializer(serializers.Serializer):
    text = _Text(allow_null=True, help_text="Null undoes the correction.")


class CorrectedSerializer(JudgedSerializer):
    corrected_from = serializers.SerializerMethodField()
    corrected_by = serializers.SerializerMethodField()

    class Meta(JudgedSerializer.Meta):
        scores = ("pinc", "bleu_divergence", "lesk_divergence", "length_ratio")
        fields = [*JudgedSerializer.Meta.fields, *scores, "corrected_from", "corrected_by"]

    def get_corrected_from(self, sentence: Sentence) -> str | None:
        return sentence.corrected_from or None

    def get_corrected_by(self, sentence: Sentence) -> str | None:
        return corrections.editor(sentence)


class FinishingRoutes(StudyRoutes):
    model = Campaign

    @extend_schema(parameters=[TopUpSerializer], responses=TopUpPriceSerializer)
    @action(["get"], detail=True, url_path="top-up")
    def top_up(self, request: Request, slug: str) -> Response:
        """What a top-up would cost. It changes nothing."""
        found = top_ups.price(self.get_object(), **self.valid(TopUpSerializer, query=True))
        return Response(TopUpPriceSerializer(found).data)

    @extend_schema(request=TopUpSerializer, responses=TopUpPriceSerializer)
    @top_up.mapping.post
    def start_top_up(self, request: Request, slug: str) -> Response:
        """Ask for more paraphrases of the sources that are short. A repeat while it runs adds nothing."""
        found = top_ups.start(self.get_object(), self.user, **self.valid(TopUpSerializer))
        return Response(TopUpPriceSerializer(found).data)

    @extend_schema(request=None, responses={204: None})
    @top_up.mapping.delete
    def stop_top_up(self, request: Request, slug: str) -> Response:
        """Ask for no more texts. Those that are written are still judged."""
        top_ups.stop(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=ShortSourceSerializer(many=True))
    @action(["get"], detail=True, url_path="top-up/short")
    def short(self, request: Request, slug: str) -> Response:
        """The sources that are under their target, and why."""
        campaign = self.get_object()
        return self.page(top_ups.short(campaign), ShortSourceSerializer, lambda rows: top_ups.explained(campaign, rows))

    @extend_schema(request=CorrectionSerializer, responses=CorrectedSerializer)
    @action(["post"], detail=True, url_path=f"paraphrases/{ID}/correction")
    def correction(self, request: Request, slug: str, id: str) -> Response:
        """Mend a paraphrase's text. Its scores follow, and its votes stay those of the text as it was written."""
        return self._correct(id, self.valid(CorrectionSerializer)["text"])

    @extend_schema(request=None, responses=CorrectedSerializer)
    @correction.mapping.delete
    def undo_correction(self, request: Request, slug: str, id: str) -> Response:
        """Bring back the text as it was written."""
        return self._correct(id, None)

    def _correct(self, id: str, text: str | None) -> Response:
        campaign = self.get_object()
        sentence = get_object_or_404(Sentence, pk=id, chain__in=machine_chains.with_peoples(campaign))
        return Response(CorrectedSerializer(corrections.correct(campaign, sentence, text, self.user)).data)
