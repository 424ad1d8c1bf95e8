"""What campaigns and jobs share, and the researchers who run them."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from acquisition.models.settings import SETTINGS, Setting
from hits.models import Pool

Progress = Callable[[float], None]  # takes the share of an errand that is done


class Study(Pool):
    """A campaign or a job: a pool with a purpose."""

    PLURAL: ClassVar[str]  # its name in URLs
    NOUN: ClassVar[str]  # its name in messages
    TOPIC: ClassVar[str]  # and that of what its HITs are about

    slug = models.SlugField(max_length=60, unique=True)

    class Meta:
        abstract = True

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        """The rows of the table that this type of study has."""
        return {name: setting for name, setting in SETTINGS.items() if hasattr(cls, name)}

    def implied(self, given: dict[str, Any]) -> dict[str, Any]:
        """The settings that follow from these new values, unless they are given too."""
        return {}

    def is_frozen(self, name: str) -> bool:
        return self.state != self.State.DRAFT and name in SETTINGS and SETTINGS[name].frozen

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of HIT that it posts."""
        raise NotImplementedError

    @property
    def priced_kinds(self) -> tuple[str, ...]:
        """The keys that `prices` may have."""
        return self.kinds


class Member(models.Model):
    class Role(models.TextChoices):
        """From the least rights to the most."""

        VIEWER = "viewer"
        EDITOR = "editor"
        OWNER = "owner"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(name="member_once", fields=["pool", "user"])]


class Action(models.Model):
    """Something that a researcher did to a study."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="actions")
    researcher = models.CharField(max_length=150)  # a name, so that the log outlives the account
    verb = models.CharField(max_length=40)
    detail = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)  # enough of the token to tell it from the others
    label = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Errand(models.Model):
    """A piece of long work, such as a rehearsal, in the queue of `background.errands`."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # The researcher who asked for it. Retold's own errands have none, and are deleted when they end.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="errands")
    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="errands")
    kind = models.CharField(max_length=20)
    arguments = models.JSONField(default=dict)
    upload = models.BinaryField(null=True)  # here, as the worker may be on another machine; dropped when done
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="own_errand_waits_once", fields=["pool", "kind"], condition=Q(user=None, state="waiting")
            )
        ]


class Snapshot(models.Model):
    """The last count of figures that take too long for a request. A fresh count is not saved, and has no date."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="snapshots", db_index=False)
    subject = models.CharField(max_length=20)
    content = models.TextField(blank=True)  # JSON, but as text: PostgreSQL's own type would reorder the keys
    taken_at = models.DateTimeField(null=True)
    counted_from = models.TextField(blank=True)  # the release, and the revisions of the studies that were counted
    due_at = models.DateTimeField()  # when the count may be taken again
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="snapshot_once", fields=["pool", "subject"])]

    @property
    def pending(self) -> bool:
        """Whether the first count is still to come."""
        return not self.content

    @property
    def figures(self) -> Any:
        return None if self.pending else json.loads(self.content)


class Upload(models.Model):
    """A file that waits for its researcher's confirmation. Any web machine may get the next request."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)


class TeamInvitation(models.Model):
    """A link that lets one person join a study's team. Only a digest of its secret is stored."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="team_invitations")
    inviter = models.ForeignKey(User, models.CASCADE, related_name="team_invitations")
    role = models.CharField(max_length=10, choices=Member.Role)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


def origin(simulated: bool) -> str:
    return "simulated" if simulated else "human"
