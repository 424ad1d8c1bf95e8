from django.db import models

from hits.models.recruiting import Recruiter


class Autopilot(models.Model):
    """A researcher's permission to spend on Prolific, and what the last step found.

    Backups leave it out, so that a restored copy spends nothing until someone confirms again.
    """

    class Stance(models.TextChoices):
        """What the study here asks of the study on Prolific."""

        RECRUIT = "recruit"
        HOLD = "hold"
        FINISH = "finish"

    class Halt(models.TextChoices):
        """Who halted the study on Prolific. The autopilot undoes only what it did itself."""

        PAUSED = "paused"
        STOPPED = "stopped"
        THEIRS = "theirs"

    recruiter = models.OneToOneField(Recruiter, models.CASCADE, related_name="pilot")
    cap = models.BigIntegerField(null=True)  # for all the study's places, with fees; None once it is switched off
    at_once = models.PositiveSmallIntegerField()
    bonuses = models.BooleanField(default=False)  # the confirmation named them, so it pays them within the cap
    confirmed_at = models.DateTimeField()

    halt = models.CharField(max_length=7, choices=Halt, blank=True)
    # Submissions that were handed in and then returned or rejected, when the study there was last seen active.
    given_back = models.PositiveIntegerField(default=0)

    stance = models.CharField(max_length=7, choices=Stance, blank=True)  # at the last step; a change wakes it
    due_at = models.DateTimeField(null=True)  # None is nothing left to watch
    looked_at = models.DateTimeField(null=True)
    bought = models.BigIntegerField(default=0)  # the part of the cap that is used
    to_review = models.PositiveIntegerField(default=0)  # submissions that it leaves to a person

    trouble = models.TextField(blank=True)  # the last one, which stays when it is over
    trouble_at = models.DateTimeField(null=True)
    failing_since = models.DateTimeField(null=True)  # None if the last step went well
    stuck = models.BooleanField(default=False)  # it needs a person, who has been told
