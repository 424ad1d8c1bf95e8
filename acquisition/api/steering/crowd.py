"""Routes for the workers, gold and log of a campaign or a job."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import ID, WORKER, StudyRoutes
from acquisition.api.paging import Pages
from acquisition.campaigns.writers import counts
from acquisition.models import Action
from acquisition.steering import conduct, exclusions, units, writers
from hits.trust import gold


class TextsSerializer(serializers.Serializer):
    written = serializers.IntegerField()
    accepted = serializers.IntegerField()
    rejected = serializers.IntegerField(help_text="For grammar or for meaning.")


class ConductSerializer(serializers.Serializer):
    worker = serializers.CharField(source="worker.pseudonym")
    trust = serializers.CharField(source="worker.trust", help_text="probation, trusted or untrusted (excluded).")
    ruling = serializers.BooleanField(source="worker.ruling", allow_null=True)
    simulated = serializers.BooleanField(source="worker.simulated")
    tasks = serializers.IntegerField(source="worker.done")
    gold_seen = serializers.IntegerField(source="worker.gold_seen")
    gold_missed = serializers.IntegerField(source="worker.gold_missed")
    accuracy = serializers.FloatField(allow_null=True)
    seconds = serializers.DictField(child=serializers.FloatField(), help_text="The median, by kind of task.")
    signs = serializers.DictField(child=serializers.IntegerField(), help_text="Texts with each sign of outside help.")
    may_write = serializers.BooleanField(source="worker.may_write")
    texts = serializers.SerializerMethodField()

    @extend_schema_field(TextsSerializer)
    def get_texts(self, found: conduct.Conduct) -> dict[str, int]:
        return counts([found.worker])[found.worker.pk]._asdict()


class WrittenSerializer(serializers.Serializer):
    input = serializers.CharField()
    text = serializers.CharField()
    seconds = serializers.FloatField()
    signals = serializers.DictField(child=serializers.IntegerField(), allow_null=True)
    signs = serializers.ListField(child=serializers.CharField())
    also_by = serializers.ListField(child=serializers.CharField())


class FullConductSerializer(ConductSerializer):
    written = WrittenSerializer(many=True)


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="For the log.")


class GoldUnitSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="unit.pk")
    kind = serializers.CharField()
    texts = serializers.JSONField(source="unit.payload")
    expected = serializers.JSONField(source="unit.expected")
    explanation = serializers.CharField(source="unit.explanation")
    origin = serializers.CharField(source="unit.origin", help_text="researcher, model-labelled or judges.")
    in_use = serializers.BooleanField(source="unit.open")
    seen = serializers.IntegerField()
    missed = serializers.IntegerField()
    miss_rate = serializers.FloatField(allow_null=True)


class RegradedSerializer(serializers.Serializer):
    workers = serializers.IntegerField(help_text="How many had been graded on the unit.")
    returned = serializers.ListField(child=serializers.CharField())
    excluded = serializers.ListField(child=serializers.CharField())
    held = serializers.ListField(child=serializers.CharField(), help_text="Back on probation but unable to pass it.")


class ActionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Action
        fields = ["id", "at", "researcher", "verb", "detail"]


class _FewAtATime(Pages):
    """Each worker costs two queries."""

    page_size, max_page_size = 25, 100


class CrowdRoutes(StudyRoutes):
    @extend_schema(responses=ConductSerializer(many=True))
    @action(["get"], detail=True, pagination_class=_FewAtATime)
    def workers(self, request: Request, slug: str) -> Response:
        """Accuracy on gold, and the speed and signs of each worker's latest 50 tasks."""
        study = self.get_object()
        return self.page(study.workers.all(), ConductSerializer, lambda found: conduct.read(study, found))

    @extend_schema(responses=FullConductSerializer)
    @action(["get"], detail=True, url_path=WORKER)
    def worker(self, request: Request, slug: str, pseudonym: str) -> Response:
        """One worker, with the texts of their latest 1,000 tasks."""
        study = self.get_object()
        (found,) = conduct.read(study, [get_object_or_404(study.workers, pseudonym=pseudonym)], conduct.ON_OWN_PAGE)
        return Response(FullConductSerializer(found).data)

    def _rule(self, pseudonym: str, move: str) -> Response:
        study = self.get_object()
        worker = get_object_or_404(study.workers, pseudonym=pseudonym)
        rule = writers.rule if move in writers.MOVES else exclusions.rule
        worker = rule(study, worker, move, self.user, **self.valid(ReasonSerializer))
        return Response(ConductSerializer(conduct.read(study, [worker])[0]).data)

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/exclude")
    def exclude(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Stop counting this worker's answers, past and future. Their pay stays."""
        return self._rule(pseudonym, "exclude")

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/reinstate")
    def reinstate(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Count this worker's answers, whatever gold says."""
        return self._rule(pseudonym, "reinstate")

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/follow-gold")
    def follow_gold(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Lift the ruling on this worker, so that gold decides again."""
        return self._rule(pseudonym, "follow_gold")

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/stop-writing")
    def stop_writing(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Give this worker of a campaign no more writing. They may still judge, and their texts stay."""
        return self._rule(pseudonym, "stop_writing")

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/allow-writing")
    def allow_writing(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Let this worker of a campaign write, whatever the verdicts on their texts."""
        return self._rule(pseudonym, "allow_writing")

    @extend_schema(request=ReasonSerializer, responses=ConductSerializer)
    @action(["post"], detail=True, url_path=f"{WORKER}/follow-verdicts")
    def follow_verdicts(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Lift the ruling on this worker's writing, so that verdicts decide again."""
        return self._rule(pseudonym, "follow_verdicts")

    @extend_schema(responses=GoldUnitSerializer(many=True))
    @action(["get"], detail=True, url_path="gold-units")
    def gold_units(self, request: Request, slug: str) -> Response:
        """The gold units, each with its miss rate."""
        return self.page(gold.dealt_units(self.get_object().pk), GoldUnitSerializer, units.records)

    @extend_schema(request=None, responses=RegradedSerializer)
    @action(["post"], detail=True, url_path=f"gold-units/{ID}/retire")
    def retire(self, request: Request, slug: str, id: str) -> Response:
        """Stop asking a unit, and grade everyone without it."""
        study = self.get_object()
        unit = get_object_or_404(gold.dealt_units(study.pk), pk=id)
        return Response(RegradedSerializer(exclusions.retire(study, unit, self.user)).data)

    @extend_schema(responses=ActionSerializer(many=True))
    @action(["get"], detail=True)
    def log(self, request: Request, slug: str) -> Response:
        """What researchers did, oldest first."""
        return self.page(self.get_object().actions.all(), ActionSerializer)
