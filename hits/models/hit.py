from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from hits.models.pool import Pool, Wording
from hits.models.worker import Worker
from hits.payloads import Payload


class Hit(models.Model):
    """A question with a number of seats. Gold and practice units are HITs with an expected answer."""

    class Role(models.TextChoices):
        WORK = "work"
        GOLD = "gold"
        PRACTICE = "practice"
        HARVEST = "harvest"  # gold that is a copy of work on which trusted judges agreed

    class Queue(models.IntegerChoices):
        """Served in this order, so that topics finish before new ones start."""

        CHECK_FIRST = -1  # the texts of unproven writers
        CHECK = 0
        CONTINUE = 1
        STARTED = 2
        START = 3

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="hits", db_index=False)
    role = models.CharField(max_length=8, choices=Role, default=Role.WORK)
    kind = models.CharField(max_length=20)
    payload = models.JSONField()  # what the page shows; it never changes

    # These three mean something only to whoever posted the HIT.
    topic = models.BigIntegerField(null=True)
    subject = models.BigIntegerField(default=0)
    attempt = models.PositiveSmallIntegerField(default=1)

    open = models.BooleanField(default=True)  # more answers are wanted; for gold, the unit is not retired
    given_up = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # workers have reported its topic, so it is in no queue
    seats = models.PositiveIntegerField(default=0)
    taken = models.PositiveIntegerField(default=0)  # live leases plus counted answers
    skips = models.PositiveIntegerField(default=0)
    queue = models.SmallIntegerField(choices=Queue, default=Queue.START)
    ticket = models.BigIntegerField(null=True)  # set while a seat can be claimed
    earmark = models.BigIntegerField(default=0)  # on a topic's first HIT: what the rest of the topic will probably cost

    authors = models.JSONField(default=list)  # the `Worker.person` of each text shown
    # For fresh eyes: see `hits.work.eligibility`.
    reveals = models.PositiveSmallIntegerField(default=0)
    blind_below = models.PositiveSmallIntegerField(default=0)
    reserve = models.JSONField(default=list)

    expected = models.JSONField(null=True)
    explanation = models.TextField(blank=True)
    origin = models.CharField(max_length=20, blank=True)  # who labelled a unit
    # Harvested gold: the topic whose texts it shows, and what `hits.trust.harvest.Basis` holds.
    from_topic = models.BigIntegerField(null=True)
    basis = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="hit_not_overfilled", condition=Q(taken__lte=F("seats"))),
            models.UniqueConstraint(name="hit_posted_once", fields=["pool", "topic", "kind", "subject", "attempt"]),
        ]
        indexes = [
            # The next task: a few rows past a worker's cursor.
            models.Index(name="hit_claimable", fields=["pool", "queue", "ticket"], condition=Q(ticket__isnull=False)),
            # Is any work left, in a pool or of one kind in a topic?
            models.Index(
                name="hit_open", fields=["pool", "topic", "kind"], condition=Q(open=True, topic__isnull=False)
            ),
        ]


class Assignment(models.Model):
    """A lease and what came of it: the vote, the record of what was seen, and the pay record."""

    class State(models.TextChoices):
        LEASED = "leased"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        EXPIRED = "expired"
        LATE = "late"  # answered after it expired. It is paid, but fills no seat and is never graded or counted

    class Loss(models.TextChoices):
        """Why a lease expired. It is empty where the worker's or the sitting's record tells."""

        TIME = "time"
        ERASURE = "erasure"  # a text on its page was erased
        FINISH = "finish"  # the worker asked for their code
        REPORT = "report"  # of a skipped task: the worker reported its text

    ANSWERED = (State.SUBMITTED, State.LATE)  # these hold an answer, and their cost is spent

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="assignments", db_index=False)
    hit = models.ForeignKey(Hit, models.RESTRICT, related_name="assignments")
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="assignments", db_index=False)
    wording = models.ForeignKey(Wording, models.RESTRICT, related_name="+", db_index=False)
    # The unit graded here: the HIT itself when gold is hidden, another when it is a visible question.
    gold = models.ForeignKey(Hit, models.RESTRICT, null=True, related_name="gradings", db_index=False)
    gold_correct = models.BooleanField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.LEASED)
    loss = models.CharField(max_length=8, choices=Loss, blank=True)
    answer = models.JSONField(null=True)
    counted = models.BooleanField(default=False)  # submitted by a worker who is not untrusted now
    saw_source = models.BooleanField(null=True)  # writing in a later round: had this person been shown the source?
    signals = models.JSONField(null=True)
    pay = models.BigIntegerField(default=0)
    cost = models.BigIntegerField(default=0)  # the pay plus the platform's fee
    owed = models.BigIntegerField(null=True)  # the pay of a late answer, while the budget has no room for it
    leased_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_lease_a_worker", fields=["worker"], condition=Q(state="leased")),
            # Gold that was answered late has not been graded, and is dealt again.
            models.UniqueConstraint(
                name="one_answer_a_hit", fields=["hit", "worker"], condition=~Q(state__in=["expired", "late"])
            ),
        ]
        indexes = [
            models.Index(name="assignment_of_worker", fields=["worker", "id"]),
            models.Index(name="assignment_of_pool", fields=["pool", "id"]),
            models.Index(name="assignment_to_reap", fields=["pool", "expires_at"], condition=Q(state="leased")),
            models.Index(name="assignment_owed", fields=["pool"], condition=Q(owed__isnull=False)),
            models.Index(name="assignment_graded", fields=["gold", "gold_correct"], condition=Q(gold__isnull=False)),
        ]

    @property
    def shown(self) -> Payload:
        """The HIT's payload, with that of a visible gold question."""
        if self.gold_id in (None, self.hit_id) or self.gold is None:
            return self.hit.payload
        return self.gold.payload | self.hit.payload


class Exposure(models.Model):
    """The earliest text of a chain that a person has been shown: see `hits.work.exposure`."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="exposures", db_index=False)
    topic = models.BigIntegerField()
    person = models.CharField(max_length=32)
    level = models.PositiveSmallIntegerField()  # 0 is the source
    answer = models.BooleanField(default=False)  # they have also seen what only judges are shown

    class Meta:
        constraints = [models.UniqueConstraint(name="exposure_once", fields=["pool", "topic", "person"])]


class Change(models.Model):
    """A note that a topic needs another look: the only way that `hits` reports upward."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="changes", db_index=False)
    topic = models.BigIntegerField()
    # If the only news is an answer: the `subject` of its HIT. Null asks for a look at the whole topic.
    subject = models.BigIntegerField(null=True)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(name="change_of_topic", fields=["pool", "topic"])]
