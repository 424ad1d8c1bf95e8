import secrets

from django.db import models
from django.utils import timezone

from hits.models.pool import Pool, Wording


def new_pseudonym() -> str:
    return "w" + secrets.token_hex(5)


def new_code() -> str:
    return secrets.token_hex(4).upper()


class Worker(models.Model):
    """A person in a pool."""

    class Trust(models.TextChoices):
        PROBATION = "probation"
        TRUSTED = "trusted"
        UNTRUSTED = "untrusted"

    class Wait(models.TextChoices):
        """Why a worker holds no task."""

        BUSY = "busy"  # what is left is with other people, or about to be posted
        BARRED = "barred"  # what is left is not for this person
        BUDGET = "budget"
        EXPIRED = "expired"

    class Way(models.TextChoices):
        """How a worker came in. Those from a platform work in sittings."""

        OPEN = "open", "Worker link"
        INVITATION = "invitation", "Invitation"
        PLATFORM = "platform", "Platform"

    STOPPING_CREDIT = -5

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="workers", db_index=False)
    token = models.CharField(max_length=64)  # a digest of the browser's cookie
    former_token = models.CharField(max_length=64, blank=True)  # that of the browser which they last moved from
    person = models.CharField(max_length=32)  # the same in every pool, so that own text is known in all
    pseudonym = models.CharField(max_length=16, default=new_pseudonym)
    code = models.CharField(max_length=16, default=new_code)
    simulated = models.BooleanField(default=False)
    consent = models.ForeignKey(Wording, models.RESTRICT, related_name="+", db_index=False)
    joined_at = models.DateTimeField(default=timezone.now)  # also the time of consent
    seen_at = models.DateTimeField(default=timezone.now)
    way = models.CharField(max_length=10, choices=Way, default=Way.OPEN)
    # The person's id on a platform, or an invitation's label. Only payout files and the worker's record show it.
    platform_id = models.CharField(max_length=128, blank=True, db_index=True)
    declaration = models.CharField(max_length=500, blank=True)  # as they confirmed it
    withdrawn_at = models.DateTimeField(null=True)
    left_at = models.DateTimeField(null=True)  # set from asking for their code until asking for a task
    erased_at = models.DateTimeField(null=True)
    questions_due = models.BooleanField(default=False)  # they get no task until they have answered the first questions
    screened_out = models.BooleanField(default=False)  # by an answer. Their `ruling` is then no

    trust = models.CharField(max_length=10, choices=Trust, default=Trust.PROBATION)
    ruling = models.BooleanField(null=True)  # a researcher's word on trust, which gold does not overturn
    gold_seen = models.PositiveIntegerField(default=0)
    gold_missed = models.PositiveIntegerField(default=0)
    gold_due = models.PositiveIntegerField(default=0)  # reported gold is replaced until `gold_seen` reaches this
    gold_dealt = models.JSONField(default=list)  # ids of units, negated for those that expect a no
    gold_run = models.CharField(max_length=32, blank=True)  # the latest grades: see `hits.trust.runs`

    # Twice the practice unit's position, plus one while its explanation shows. Null once practice is over.
    practice_step = models.PositiveSmallIntegerField(null=True)
    practice_answer = models.BooleanField(null=True)
    # Where people qualify for a kind of task when they first do it: see `hits.work.roles`.
    began_judging = models.BooleanField(default=False)
    began_writing = models.BooleanField(default=False)

    # Accepted less rejected texts, and the assignments whose texts wait for judges: see `hits.work.writing`.
    writing_credit = models.FloatField(default=0)
    waiting_texts = models.JSONField(default=list)
    writing_ruling = models.BooleanField(null=True)  # a researcher's word, which verdicts do not overturn

    cursors = models.JSONField(default=dict)  # by queue: this worker's search for a HIT starts after this ticket
    wait = models.CharField(max_length=10, choices=Wait, blank=True)
    deferred_at = models.DateTimeField(null=True)  # since when a task has been kept from them, for someone else
    done = models.PositiveIntegerField(default=0)  # answers of any kind: gold, uncounted and late ones too
    seconds = models.FloatField(default=0)  # spent on the tasks that are done
    earned = models.BigIntegerField(default=0)  # at piece rates
    rewards = models.BigIntegerField(default=0)  # for sittings
    bonus = models.BigIntegerField(default=0)
    bonus_cost = models.BigIntegerField(default=0)  # with the platform's fee
    paid_out = models.BigIntegerField(default=0)  # the piece rates and bonuses that payouts hold

    class Meta:
        constraints = [
            models.UniqueConstraint(name="worker_token", fields=["pool", "token"]),
            models.UniqueConstraint(name="worker_pseudonym", fields=["pool", "pseudonym"]),
        ]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def earnings(self) -> int:
        return self.earned + self.rewards + self.bonus

    @property
    def counts(self) -> bool:
        return self.trust != self.Trust.UNTRUSTED

    @property
    def may_write(self) -> bool:
        by_verdicts = self.writing_credit > self.STOPPING_CREDIT
        return self.counts and (by_verdicts if self.writing_ruling is None else self.writing_ruling)

    @property
    def has_passed(self) -> bool:
        """Whether they have done well at either kind of work: on gold, or with their texts."""
        return self.trust == self.Trust.TRUSTED or (self.may_write and self.writing_credit > 0)
