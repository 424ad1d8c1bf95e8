from django.db import models

from hits.models.worker import Worker


class Questionnaire(models.Model):
    """What a worker said beside their tasks. Only editors see it."""

    worker = models.OneToOneField(Worker, models.CASCADE, related_name="questionnaire")
    answers = models.JSONField(default=dict)  # by the question's name; empty for one that they passed over
    comment = models.TextField(blank=True)
