from django.db import models
from django.utils.translation import gettext_lazy as _

from hits.models.hit import Assignment
from hits.models.pool import Pool


class Report(models.Model):
    """A worker's word that a task's text is unfit. It holds nothing that they typed. See `hits.work.reporting`."""

    class Reason(models.TextChoices):
        BROKEN = "broken", _("It is broken")
        OFFENSIVE = "offensive", _("It is offensive")
        UNCLEAR = "not_understandable", _("It is not understandable")

    class State(models.TextChoices):
        NEW = "new"
        HELD = "held"  # its topic is not handed out until a researcher decides
        KEPT = "kept"
        RETIRED = "retired"

    UNDECIDED = (State.NEW, State.HELD)

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="reports")
    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="report")
    reason = models.CharField(max_length=20, choices=Reason)
    state = models.CharField(max_length=8, choices=State, default=State.NEW)
