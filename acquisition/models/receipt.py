from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """A form that the admin has taken, so that it is not done twice. Nothing that was entered is kept."""

    digest = models.CharField(max_length=64, unique=True)
    location = models.TextField(blank=True)  # where its result is shown; empty while it is being dealt with
    notice = models.TextField(blank=True)  # for whoever sends it again
    at = models.DateTimeField(default=timezone.now, db_index=True)
