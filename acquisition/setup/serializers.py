"""A study's settings as JSON, for REST and for campaign files."""

from decimal import Decimal
from pathlib import Path
from typing import Any

from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from acquisition.campaigns import meaning_trial
from acquisition.models import Campaign, Member, Study
from acquisition.models.campaign import COLUMN_LISTS
from acquisition.setup import presets
from acquisition.studies import lifecycle
from acquisition.studies.slugs import free_slug
from hits.pay import money
from hits.texts import wording


@extend_schema_field({"type": "string", "pattern": r"^\d{1,9}(\.\d{1,6})?$", "example": "0.05"})
class MoneyField(serializers.DecimalField):
    """A decimal string outside, millionths inside."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_digits=9 + money.PLACES, decimal_places=money.PLACES, min_value=Decimal(0), **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        return money.to_micros(super().to_internal_value(data))

    def to_representation(self, value: Any) -> str:
        return money.to_text(value)


class FlagField(serializers.BooleanField):
    """Left out of a form post, it keeps its default: DRF would take it for an unticked box."""

    default_empty_html = serializers.empty


_PRESET = {"type": "string", "enum": list(presets.PRESETS)}


@extend_schema_field({"oneOf": [_PRESET, {"type": "array", "items": _PRESET}]})
class PresetsField(serializers.ListField):
    """One name, or a list of names."""

    def to_internal_value(self, data: Any) -> Any:
        names = data if isinstance(data, list) else [data]
        if not all(isinstance(name, str) and name in presets.PRESETS for name in names):
            raise serializers.ValidationError(
                f"There is no such preset. The choices are: {', '.join(presets.PRESETS)}."
            )
        if clash := presets.clash(names):
            raise serializers.ValidationError(clash)
        return names


class StrictSerializer(serializers.Serializer):
    """Refuses unknown fields: a misspelt `budget` must not pass in silence."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({ascii(name)[1:-1]: ["There is no such field."] for name in unknown})
        try:
            return super().to_internal_value(data)
        except serializers.ValidationError as error:
            details: Any = error.detail
            for name, field in self.fields.items():
                if name in details and isinstance(field, serializers.ChoiceField):
                    details[name].append(f"The choices are: {', '.join(map(str, field.choices))}.")
            raise


class StudySerializer(StrictSerializer, serializers.ModelSerializer):
    serializer_field_mapping = {**serializers.ModelSerializer.serializer_field_mapping, models.BooleanField: FlagField}

    budget = MoneyField(allow_null=True, required=False)
    prices = serializers.DictField(child=MoneyField(), required=False)
    spent = MoneyField(read_only=True, help_text="Owed for finished work, with the platform's fee.")
    committed = MoneyField(read_only=True, help_text="Spent, or reserved for work under way.")
    worker_url = serializers.CharField(read_only=True, allow_null=True, help_text="Null for a viewer.")
    texts = serializers.DictField(child=serializers.CharField(max_length=wording.LONGEST), required=False)

    class Meta:
        model: type[Study]
        # Beside the settings.
        fields: tuple[str, ...] = (
            *("state", "reason", "brake", "worker_url", "spent", "committed"),
            *("created_at", "launched_at", "finished_at"),
        )

    def get_field_names(self, declared_fields: Any, info: Any) -> list[str]:
        return [*self.Meta.model.settings(), *self.Meta.fields]

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        fields["slug"].required = False
        for name, setting in self.Meta.model.settings().items():
            if name in COLUMN_LISTS:
                label = fields[name].label
                fields[name] = serializers.ListField(
                    child=serializers.CharField(max_length=200), required=False, label=label
                )
            fields[name].help_text = setting.help
        return fields

    def to_representation(self, instance: Study) -> dict[str, Any]:
        shown = super().to_representation(instance)
        shown["prices"] = {kind: money.to_text(money.price(instance, kind)) for kind in instance.priced_kinds}
        if getattr(instance, "role", None) == Member.Role.VIEWER:  # whoever has the link can work, and be paid
            shown["worker_url"] = None
        return shown

    def create(self, validated_data: dict[str, Any]) -> Study:
        if "slug" not in validated_data:
            validated_data["slug"] = free_slug(self.Meta.model, validated_data["name"])
        return lifecycle.create(self.Meta.model, validated_data, self.context["request"].user)

    def update(self, instance: Study, validated_data: dict[str, Any]) -> Study:
        if "prices" in validated_data:
            validated_data["prices"] = instance.prices | validated_data["prices"]
        return lifecycle.update(instance, validated_data, self.context["request"].user)


class CampaignSerializer(StudySerializer):
    meaning_model = serializers.SerializerMethodField(help_text="The meaning check's model; null if it has none.")
    preset = PresetsField(
        write_only=True, required=False, help_text="One, or a list: a material and a crowd. Other fields win."
    )

    class Meta:
        model = Campaign
        fields = (*StudySerializer.Meta.fields, "meaning_model", "preset")

    def get_meaning_model(self, campaign: Campaign) -> str | None:
        name = meaning_trial.model_name(campaign) if campaign.meaning_check or campaign.meaning_model else None
        return Path(name).name if name and name.startswith(("/", ".", "~")) else name

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        names = values.pop("preset", [])
        return presets.settings(names, values)
