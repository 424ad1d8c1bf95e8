"""A study's webhooks, events and deliveries."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.accounts import access
from acquisition.api.base import ID, ID_IN_PATH, StudyRoutes
from acquisition.notifications import deliveries, webhooks
from acquisition.setup.serializers import StrictSerializer
from hits.models import Event


class WebhookSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(max_length=webhooks.LONGEST_URL)
    enabled = serializers.BooleanField(
        read_only=True, help_text="False after a 410, until a test succeeds; and while it has no keeper."
    )
    keeper = serializers.CharField(
        read_only=True, allow_null=True, help_text="Who added it or took it over. Null once they are no editor."
    )
    added_by = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(read_only=True, help_text="Signs each message, and is not shown again.")


class EventSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text=f"One of {', '.join(Event.Kind.values)}.")
    message = serializers.CharField()
    at = serializers.DateTimeField()
    ongoing = serializers.BooleanField(help_text="A stall, a brake or a failure that has not ended.")


class DeliverySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    event = serializers.IntegerField(source="event_id", allow_null=True, help_text="Null for a test.")
    kind = serializers.CharField()
    channel = serializers.CharField(help_text="mail or webhook.")
    webhook = serializers.IntegerField(source="webhook_id", allow_null=True)
    to = serializers.CharField(help_text="The researcher's name, or the webhook's host.")
    state = serializers.CharField(help_text="waiting, delivered, failed or dropped.")
    tries = serializers.IntegerField()
    outcome = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()
    tried_at = serializers.DateTimeField(allow_null=True)
    next_try_at = serializers.DateTimeField(allow_null=True)


class NotificationRoutes(StudyRoutes):
    @extend_schema(responses=WebhookSerializer(many=True))
    @action(["get"], detail=True, url_path="webhooks")
    def list_webhooks(self, request: Request, slug: str) -> Response:
        """The webhooks. An address may hold a key, so this needs an editor."""
        return self.page(self.study_as(access.EDITOR).webhooks.all(), WebhookSerializer)

    @extend_schema(request=WebhookSerializer, responses={201: NewWebhookSerializer})
    @list_webhooks.mapping.post
    def add_webhook(self, request: Request, slug: str) -> Response:
        """Have each event posted to this address, signed as Standard Webhooks has it."""
        webhook, secret = webhooks.add(self.get_object(), self.valid(WebhookSerializer)["url"], self.user)
        return Response({**WebhookSerializer(webhook).data, "secret": secret}, status=201)

    @extend_schema(responses={204: None}, parameters=ID_IN_PATH)
    @action(["delete"], detail=True, url_path=f"webhooks/{ID}")
    def delete_webhook(self, request: Request, slug: str, id: str) -> Response:
        """Delete a webhook and its deliveries."""
        webhooks.delete(self._study_with(id), int(id), self.user)
        return Response(status=204)

    @extend_schema(request=None, responses={202: DeliverySerializer}, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"webhooks/{ID}/test")
    def test_webhook(self, request: Request, slug: str, id: str) -> Response:
        """Queue a test message, which is tried once. `deliveries/` shows how it went."""
        delivery = deliveries.send_test(self._study_with(id), self.user, int(id))
        return Response(DeliverySerializer(delivery).data, status=202)

    @extend_schema(request=None, responses=WebhookSerializer, parameters=ID_IN_PATH)
    @action(["post"], detail=True, url_path=f"webhooks/{ID}/take-over")
    def take_over_webhook(self, request: Request, slug: str, id: str) -> Response:
        """Switch on a webhook that stopped because whoever added it may no longer edit the study."""
        return Response(WebhookSerializer(webhooks.take_over(self._study_with(id), int(id), self.user)).data)

    def _study_with(self, webhook: str) -> Any:
        study = self.get_object()
        get_object_or_404(study.webhooks, pk=webhook)
        return study

    @extend_schema(responses=EventSerializer(many=True))
    @action(["get"], detail=True)
    def events(self, request: Request, slug: str) -> Response:
        """What has happened that researchers are told of."""
        return self.page(self.get_object().events.all(), EventSerializer)

    @extend_schema(responses=DeliverySerializer(many=True))
    @action(["get"], detail=True, url_path="deliveries")
    def list_deliveries(self, request: Request, slug: str) -> Response:
        """Each mail and webhook message, and what became of it."""
        return self.page(deliveries.of(self.get_object()), DeliverySerializer)
