import secrets
from decimal import Decimal
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse


def between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def new_key() -> str:
    return secrets.token_urlsafe(16)


class Pool(models.Model):
    """One study's rules for leases, gold and money. Every write to its work takes this row's lock."""

    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"

    class Reason(models.TextChoices):
        BUDGET = "budget", "The budget is used up"
        CLOSED = "closed", "Closed by a researcher"

    class Brake(models.TextChoices):
        GOLD = "gold", "Newcomers keep failing gold"
        WITHDRAWALS = "withdrawals", "Newcomers keep withdrawing"

    class Independence(models.TextChoices):
        FRESH_IF_POSSIBLE = "fresh_if_possible", "Later rounds go to people who have not seen the source, if any can"
        OWN_TEXT = "own_text", "Nobody judges or rewrites their own text"
        NONE = "none", "One person may do every step"
        FRESH_EYES = "fresh_eyes", "Writers have seen no earlier text of the chain"

    name = models.CharField(max_length=200)
    language = models.CharField(
        max_length=20,
        default="en",
        validators=[RegexValidator(r"\A[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", "Use a code such as en, de or zh-Hans.")],
    )
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, editable=False)
    reason = models.CharField(max_length=10, choices=Reason, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)
    paused_at = models.DateTimeField(null=True, editable=False)
    # Why no newcomer is admitted, and the last worker whom a researcher's release covers: see `hits.recruiting.brake`.
    brake = models.CharField(max_length=12, choices=Brake, blank=True, editable=False)
    brake_after = models.BigIntegerField(default=0, editable=False)

    # The key lets new people in and can be rotated. The handle only names the pool to those already in.
    key = models.CharField(max_length=32, unique=True, default=new_key, editable=False)
    handle = models.CharField(max_length=32, unique=True, default=new_key, editable=False)

    gold_min_seen = models.PositiveSmallIntegerField("probation", default=10, validators=between(0, 100))
    gold_rate = models.FloatField(default=0.15, validators=between(0, 0.9))
    gold_max_miss = models.FloatField("most gold missed", default=0.3, validators=between(0, 1))
    gold_clean_start = models.PositiveSmallIntegerField(
        "clean start", null=True, blank=True, validators=between(1, 100)
    )
    gold_on_every_page = models.BooleanField("gold question on every writing page", default=True)
    harvest_gold = models.BooleanField("keep checking judges", default=True)
    harvest_due = models.BigIntegerField(default=0, editable=False)  # the revision at which to harvest again
    gold_version = models.PositiveIntegerField(default=0, editable=False)
    independence = models.CharField(max_length=20, choices=Independence, default=Independence.FRESH_IF_POSSIBLE)
    check_writers = models.BooleanField("hold writers to their verdicts", default=True)
    guards_answers = models.BooleanField(default=False, editable=False)  # who saw a hidden answer may not write for it
    writers_present = models.PositiveIntegerField(default=0, editable=False)  # lately: see `hits.work.presence`
    crowd_size = models.PositiveIntegerField(null=True, blank=True, validators=between(1, 1_000_000))
    lease_minutes = models.PositiveSmallIntegerField(default=10, validators=between(1, 1440))
    # The mean length of the sources at launch, from which task times are expected: see `hits.pay.timing`.
    text_words = models.FloatField(null=True, editable=False)
    next_ticket = models.BigIntegerField(default=1, editable=False)
    revision = models.BigIntegerField(default=0, editable=False)  # rises whenever something is written under the lock

    # Amounts are millionths of the currency's unit: see `hits.pay.money`.
    currency = models.CharField(
        max_length=3,
        default="USD",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", "Use a three-letter code such as USD or EUR.")],
    )
    budget = models.PositiveBigIntegerField(null=True, blank=True)
    prices = models.JSONField(default=dict, blank=True)
    fee = models.DecimalField(
        "platform fee", max_digits=5, decimal_places=4, default=Decimal(0), validators=between(0, 2)
    )
    committed = models.BigIntegerField(default=0, editable=False)  # spent, plus reserved for work under way
    spent = models.BigIntegerField(default=0, editable=False)
    overdrawn = models.BigIntegerField(default=0, editable=False)  # charges that the budget has had no room for
    earmarked = models.BigIntegerField(default=0, editable=False)  # what the started topics probably still need
    topic_cost = models.BigIntegerField(default=0, editable=False)  # what one more topic would probably need
    topic_reward = models.BigIntegerField(default=0, editable=False)  # the same, in rewards for sittings
    open_sittings = models.PositiveIntegerField(default=0, editable=False)

    declaration = models.CharField("self-declaration", max_length=500, blank=True)
    wording = models.ForeignKey("Wording", models.RESTRICT, null=True, editable=False, related_name="+")
    highlight = models.BooleanField("highlight differing words", default=True)
    no_ai_notice = models.BooleanField("ask workers not to use AI tools", default=True)
    block_paste = models.BooleanField("block pasting from outside the page", default=True)
    record_signals = models.BooleanField("count typing, pasting and tab switches", default=True)
    questions = models.JSONField("questions for workers", default=list, blank=True)  # see `hits.work.questions`
    anonymise_after_days = models.PositiveSmallIntegerField(null=True, blank=True, validators=between(0, 3650))
    anonymised_at = models.DateTimeField(null=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)  # nobody can reach it, and its rows are being removed

    class Meta:
        constraints = [
            models.CheckConstraint(name="pool_within_budget", condition=Q(budget=None) | Q(committed__lte=F("budget")))
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding and kwargs.get("update_fields") is None:
            raise RuntimeError("Saving a whole pool would overwrite its live counters: name the fields.")
        super().save(*args, **kwargs)

    @property
    def uses_gold(self) -> bool:
        return self.gold_min_seen > 0 or self.gold_rate > 0

    @property
    def closed(self) -> bool:
        return self.reason == self.Reason.CLOSED

    @property
    def texts(self) -> dict[str, str]:
        return self.wording.texts if self.wording else {}

    @property
    def worker_url(self) -> str:
        return urljoin(settings.BASE_URL, reverse("hits:enter", args=[self.key]))


class Wording(models.Model):
    """One version of what workers are told. It never changes, so each answer can point at what it saw."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="wordings")
    version = models.PositiveIntegerField()
    # "consent" and "KIND" are Markdown; "KIND_question" is the plain heading of that kind's page.
    texts = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="wording_version", fields=["pool", "version"])]
