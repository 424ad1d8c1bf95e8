"""Where a study's events go, and what became of each message."""

import secrets
from datetime import datetime

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from hits.models import Pool
from hits.models.event import Event


class Webhook(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=1000)  # may itself hold a key, so only editors see it
    host = models.CharField(max_length=1000)
    sealed_secret = models.TextField()
    enabled = models.BooleanField(default=True)  # until it answers 410, or whoever added it loses access
    added_by = models.CharField(max_length=150)
    # The editor who added it or took it over. None once they may no longer edit the study.
    keeper = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class MailOptOut(models.Model):
    """A researcher who wants no mail about studies."""

    user = models.OneToOneField(User, models.CASCADE, related_name="mail_opt_out")


def _new_key() -> str:
    return f"msg_{secrets.token_hex(11)}"


class Delivery(models.Model):
    """One message to one webhook or one researcher. Without an event, it is a test."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"
        DROPPED = "dropped"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="deliveries")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="deliveries")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="deliveries")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="deliveries")
    key = models.CharField(max_length=32, default=_new_key)  # the same at each try, so a receiver can drop repeats
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    outcome = models.TextField(blank=True)  # in our words: never a receiver's own, nor an address
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(name="delivery_due", fields=["due_at"], condition=Q(state="waiting"))]

    @property
    def kind(self) -> str:
        return self.event.kind if self.event else "test"

    @property
    def channel(self) -> str:
        return "webhook" if self.webhook_id else "mail"

    @property
    def to(self) -> str:
        return self.webhook.host if self.webhook else str(self.user)

    @property
    def next_try_at(self) -> datetime | None:
        return self.due_at if self.state == self.State.WAITING else None
