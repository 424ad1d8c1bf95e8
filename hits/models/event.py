from django.db import models
from django.db.models import Q
from django.utils import timezone

from hits.models.pool import Pool


class Event(models.Model):
    """Something that a study's researchers should hear of. See `hits.events`."""

    class Kind(models.TextChoices):
        FINISHED = "finished", "Finished"
        PAUSED = "paused", "Paused"
        STALLED = "stalled", "Stalled"
        BRAKED = "braked", "Not admitting newcomers"
        REPORTED = "reported", "Workers reported a text"
        FAILING = "failing", "Failing"
        UNKNOWN_PAYMENT = "unknown_payment", "Outcome of a payment unknown"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    message = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    occurrence = models.CharField(max_length=60, blank=True)  # names a cause that may be noticed more than once
    ongoing = models.BooleanField(default=False)  # a state of affairs that still holds, such as a stall
    ended_at = models.DateTimeField(null=True)
    news = models.BooleanField(default=True)  # until it is settled who is told

    class Meta:
        indexes = [models.Index(name="event_news", fields=["id"], condition=Q(news=True))]
        constraints = [
            models.UniqueConstraint(
                name="event_once", fields=["pool", "kind", "occurrence"], condition=~Q(occurrence="")
            ),
            models.UniqueConstraint(name="event_ongoing_once", fields=["pool", "kind"], condition=Q(ongoing=True)),
        ]
