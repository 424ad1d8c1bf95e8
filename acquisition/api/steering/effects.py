"""Routes that predict what an exclusion, a ruling or another round would change."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import StudyRoutes
from acquisition.models import Campaign, Study
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.recruiting import erasure
from acquisition.steering import chains, effect_wording, effects, exclusions, rulings
from hits.pay import money

_NEEDS = {
    **dict.fromkeys([*exclusions.MOVES, "erase"], ("worker",)),
    "ruling": ("paraphrase", "kind", "answer"),
    "add_round": (),
}
_ANSWERS = {"true": True, "false": False, "null": None}


class _EffectsQuerySerializer(serializers.Serializer):
    action = serializers.ChoiceField(list(_NEEDS))
    worker = serializers.CharField(required=False, help_text="A pseudonym.")
    paraphrase = serializers.IntegerField(required=False, min_value=0, max_value=10**18)
    kind = serializers.ChoiceField([GRAMMAR, MEANING], required=False)
    answer = serializers.ChoiceField(list(_ANSWERS), required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if lacking := [name for name in _NEEDS[attrs["action"]] if name not in attrs]:
            raise serializers.ValidationError(dict.fromkeys(lacking, f"The action {attrs['action']} needs this."))
        return attrs


def _predict(study: Study, asked: dict[str, Any]) -> effects.Effects:
    if "worker" in _NEEDS[asked["action"]]:
        worker = get_object_or_404(study.workers, pseudonym=asked["worker"])
        if asked["action"] == "erase":
            return effects.of_counting(study, erasure.records(worker), counts=False, erased=True)
        return effects.of_counting(study, [worker], counts=exclusions.would_count(study, worker, asked["action"]))
    if not isinstance(study, Campaign):
        raise serializers.ValidationError({"action": ["Only a campaign has rulings and rounds."]})
    if asked["action"] == "add_round":
        chains.check_running(study)
        return effects.of_round(study)
    sentence = get_object_or_404(rulings.texts(study), pk=asked["paraphrase"])
    return effects.of_ruling(study, sentence, asked["kind"], _ANSWERS[asked["answer"]])


class EffectRoutes(StudyRoutes):
    @extend_schema(parameters=[_EffectsQuerySerializer], responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def effects(self, request: Request, slug: str) -> Response:
        """What an action would do now: verdicts lost, chains reopened and the likely cost. It changes nothing."""
        study = self.get_object()
        found = _predict(study, self.valid(_EffectsQuerySerializer, query=True))
        derived = {"accepted_after": found.accepted_after, "summary": effect_wording.sentences(study, found)}
        return Response(asdict(found) | derived | {"cost": money.to_text(found.cost)})
