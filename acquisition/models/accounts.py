from django.db import models
from django.utils import timezone


class SignInAttempt(models.Model):
    """A recent try at a name's password that has not succeeded. Nothing about the visitor is kept."""

    name_digest = models.CharField(max_length=64, db_index=True)  # people type passwords into the name's box
    at = models.DateTimeField(default=timezone.now, db_index=True)
