"""The ways in besides the open link, and what a platform's people are promised."""

from urllib.parse import quote, urljoin

from django.conf import settings
from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from hits.models.payout import Payout
from hits.models.pool import Pool, between, new_key
from hits.models.worker import Worker

_WORD = [RegexValidator(r"\A[A-Za-z0-9_-]+\Z", "Use only letters, digits, - and _.")]
_ADDRESS = [URLValidator(["https", "http"])]


class Invitation(models.Model):
    """A link for one person. Whoever holds it is that person, in any browser."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=32, unique=True, default=new_key)
    label = models.CharField(max_length=128, blank=True)
    worker = models.OneToOneField(Worker, models.CASCADE, null=True, related_name="invitation")

    @property
    def url(self) -> str:
        return urljoin(settings.BASE_URL, reverse("hits:invited", args=[self.key]))


class Recruiter(models.Model):
    """A platform that sends people with an id in the address, and takes them back with a code or a redirect."""

    class Platform(models.TextChoices):
        PROLIFIC = "prolific", "Prolific"
        CONNECT = "connect", "CloudResearch Connect"
        SONA = "sona", "SONA"
        OTHER = "other", "Another platform"

    class Pause(models.TextChoices):
        """Why Retold pauses a study on Prolific that no autopilot runs."""

        WANTED = "wanted"  # the autopilot was switched off, and its places are yet to be paused
        WITH_STUDY = "with_study"  # nobody is let in here; it is resumed when that is over

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="recruiter")
    key = models.CharField(max_length=32, unique=True, default=new_key, editable=False)
    platform = models.CharField(max_length=10, choices=Platform)
    enabled = models.BooleanField("let new people in", default=True)

    reward = models.PositiveBigIntegerField(default=0)
    tasks = models.PositiveSmallIntegerField(
        "tasks in a session", null=True, blank=True, validators=between(1, 10_000), help_text="Probation counts too."
    )
    minutes = models.PositiveSmallIntegerField(
        "minutes in a session",
        null=True,
        blank=True,
        validators=between(1, 600),
        help_text="With both limits, the first one reached ends the session.",
    )
    work_minutes = models.PositiveSmallIntegerField(
        "minutes of work in a session",
        null=True,
        blank=True,
        validators=between(5, 600),
        help_text="Counted by each task's expected time, with consent, practice and waiting, so all do equal work.",
    )
    # The expected seconds of some kinds of HIT. The others follow the study's medians: see `hits.pay.timing`.
    task_seconds = models.JSONField(null=True, blank=True)
    repeat = models.BooleanField(
        "let people come back", default=False, help_text="For further sessions, without practice or probation."
    )
    autopilot = models.BooleanField(default=False)

    id_parameter = models.CharField(
        max_length=40, validators=_WORD, help_text="The name, in the address, of the person's id."
    )
    submission_parameter = models.CharField(
        max_length=40, blank=True, validators=_WORD, help_text="The name of the id of one visit, if there is one."
    )
    study_parameter = models.CharField(
        max_length=40, blank=True, validators=_WORD, help_text="The name of the study's id, if there is one."
    )
    study_id = models.CharField(
        max_length=64, blank=True, validators=_WORD, help_text="If set, people who bring another are refused."
    )
    code = models.CharField(
        "completion code", max_length=64, blank=True, validators=_WORD, help_text="Empty gives each person their own."
    )
    finish_url = models.CharField(
        "address to return to",
        max_length=1000,
        blank=True,
        validators=_ADDRESS,
        help_text="{code} and {id} are filled in. Empty shows only the code.",
    )
    redirect = models.BooleanField("go there without a click", default=False)
    decline_code = models.CharField("code for declining consent", max_length=64, blank=True, validators=_WORD)
    decline_url = models.CharField("address for declining consent", max_length=1000, blank=True, validators=_ADDRESS)
    screen_out_code = models.CharField(
        "screen-out code",
        max_length=64,
        blank=True,
        validators=_WORD,
        help_text="For people whom a question screens out. Empty asks them to give their place back.",
    )
    screen_out_reward = models.PositiveBigIntegerField(default=0)
    screen_out_slots = models.PositiveIntegerField(
        "most screen-outs",
        default=10,
        validators=between(1, 100_000),
        help_text="Prolific pauses the study at this many. The autopilot raises it, within its cap.",
    )

    # Prolific's API. The status is empty unless the study was created from here.
    sealed_token = models.TextField(blank=True, editable=False)
    status = models.CharField(max_length=40, blank=True, editable=False)
    places = models.PositiveIntegerField(default=0, editable=False)
    sets_fee = models.BooleanField(default=False, editable=False)  # the pool's fee follows Prolific's

    # While no autopilot runs: see `acquisition.recruiting.prolific.manual_step`.
    stance = models.CharField(max_length=7, blank=True, editable=False)  # at the last look; a change brings the next
    look_at = models.DateTimeField(null=True, editable=False)
    pause = models.CharField(max_length=10, choices=Pause, blank=True, editable=False)
    unreachable_since = models.DateTimeField(null=True, editable=False)

    @property
    def url(self) -> str:
        return urljoin(settings.BASE_URL, reverse("hits:recruited", args=[self.key]))

    @property
    def can_verify(self) -> bool:
        return bool(self.sealed_token and self.study_id)

    @property
    def is_connected(self) -> bool:
        """Whether Retold can see and approve the submissions of a study on Prolific."""
        return self.platform == self.Platform.PROLIFIC and self.can_verify

    def exit_url(self, code: str, platform_id: str, *, declined: bool = False) -> str:
        address = self.decline_url if declined else self.finish_url
        return address.replace("{code}", quote(code, safe="")).replace("{id}", quote(platform_id, safe=""))


class Sitting(models.Model):
    """A fixed reward for so much work. Its cost is reserved from the start."""

    class End(models.TextChoices):
        COMPLETE = "complete", "Complete"
        NO_WORK = "no_work", "The work ran out"
        STOPPED = "stopped", "The study paused or finished"
        EXCLUDED = "excluded", "The worker was excluded"
        WITHDREW = "withdrew", "The worker withdrew"
        APPROVED = "approved", "Unfinished, but approved"
        SCREENED = "screened", "Screened out"  # it earns the screen-out reward
        LAPSED = "lapsed", "Left unfinished"  # the only end that earns no reward

    class Check(models.TextChoices):
        """For an arrival that the platform could not confirm at once."""

        DUE = "due"
        DENIED = "denied"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="sittings", db_index=False)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="sittings")
    # The platform's id of the visit or else of the person. Of sittings that share it, one holds the reward.
    submission = models.CharField(max_length=128, blank=True)
    verified = models.BooleanField(default=False)  # the platform's API confirmed the arrival
    late_check = models.CharField(max_length=6, choices=Check, blank=True)
    duplicate = models.BooleanField(default=False)  # another sitting holds the reward
    code = models.CharField(max_length=64)

    tasks = models.PositiveSmallIntegerField(null=True)
    minutes = models.PositiveSmallIntegerField(null=True)
    work_minutes = models.PositiveSmallIntegerField(null=True)
    task_seconds = models.JSONField(default=dict)  # by kind of HIT, as expected when it began
    used = models.JSONField(default=dict)  # the seconds that count so far, by `hits.pay.timing.Use`
    waiting_since = models.DateTimeField(null=True)
    done_before = models.PositiveIntegerField(default=0)  # the worker's count of tasks at the start
    reward = models.BigIntegerField(default=0)
    cost = models.BigIntegerField(default=0)  # the reward plus the platform's fee

    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    end = models.CharField(max_length=10, choices=End, blank=True)
    unearned = models.BooleanField(default=False)  # it lapsed because it ended with next to no work
    approved = models.BooleanField(default=False)  # the platform has paid the reward
    approver = models.CharField(max_length=150, blank=True)  # who is asking it to, until that is in the log
    payout = models.ForeignKey(Payout, models.SET_NULL, null=True, related_name="sittings")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_sitting_a_worker", fields=["worker"], condition=Q(end=""))]
        indexes = [
            models.Index(name="sitting_of_submission", fields=["pool", "submission"]),
            models.Index(name="sitting_open", fields=["pool"], condition=Q(end="")),
            models.Index(name="sitting_to_check", fields=["pool"], condition=Q(late_check="due")),
        ]

    @property
    def earned(self) -> bool:
        return self.end not in ("", self.End.LAPSED)

    @property
    def minutes_passed(self) -> float:
        return ((self.ended_at or timezone.now()) - self.started_at).total_seconds() / 60

    def share_left(self, done: int) -> float:
        """From 1 at the start to 0 at the first limit, given the worker's count of tasks."""
        by_tasks = (done - self.done_before) / self.tasks if self.tasks else 0
        by_time = self.minutes_passed / self.minutes if self.minutes else 0
        by_work = sum(self.used.values()) / 60 / self.work_minutes if self.work_minutes else 0
        return max(0, 1 - max(by_tasks, by_time, by_work))

    @property
    def whole_minutes(self) -> int:
        return min(int(self.minutes_passed), self.minutes or 0)

    @property
    def minutes_worked(self) -> int:
        return min(int(sum(self.used.values()) / 60), self.work_minutes or 0)
