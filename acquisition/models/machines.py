"""Systems that are compared with people, and what they wrote. See "Machines" in docs/internals/architecture.md."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from acquisition.models.campaign import Campaign, Chain, Sentence
from hits.models import Hit
from hits.models.pool import between

MACHINE = "machine"  # the `origin` of their rows
_PROMPT_HELP = "Empty follows the workers' instructions. If it names no tag, the whole reply is the text."


class System(models.Model):
    """A writer, which has an endpoint, or the maker of uploaded candidates, which has only a name."""

    class LengthField(models.TextChoices):
        AUTOMATIC = "", "By the address"
        OLD = "max_tokens", "max_tokens"
        NEW = "max_completion_tokens", "max_completion_tokens"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="systems", db_index=False)
    name = models.CharField(max_length=60, help_text="In tables and exports. No worker sees it.")
    base_url = models.CharField(
        "address", max_length=500, blank=True, help_text="Before /chat/completions, such as https://api.openai.com/v1."
    )
    model = models.CharField(max_length=200, blank=True, help_text="As the endpoint names it.")
    sealed_key = models.TextField(blank=True, editable=False)
    # Who gave its address or its key. It stops when they may no longer edit the campaign: see `accounts.revocation`.
    keeper = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")
    prompt = models.TextField(max_length=20_000, blank=True, help_text=_PROMPT_HELP)
    temperature = models.FloatField(null=True, blank=True, default=1, validators=between(0, 2))
    top_p = models.FloatField(null=True, blank=True, validators=between(0, 1), help_text="Empty is not sent.")
    seed = models.PositiveIntegerField(
        null=True, blank=True, validators=between(0, 2**31 - 1), help_text="Each call's own seed follows from it."
    )
    max_tokens = models.PositiveIntegerField(
        "most tokens in a reply", default=1024, validators=between(1, 100_000), help_text="Reasoning counts too."
    )
    length_field = models.CharField("name of that limit", max_length=30, choices=LengthField, blank=True)
    extra_body = models.JSONField(
        "further request fields",
        default=dict,
        blank=True,
        help_text='As JSON, such as {"reasoning_effort": "none"}. Exports show them, so put no secret here.',
    )
    timeout_seconds = models.PositiveSmallIntegerField("seconds for a call", default=120, validators=between(1, 600))
    parallel = models.PositiveSmallIntegerField("calls at once", default=1, validators=between(1, 8))
    max_calls = models.PositiveIntegerField(
        "most calls",
        null=True,
        blank=True,
        validators=between(1, 10**9),
        help_text="Empty allows three for each planned paraphrase, and 30 more.",
    )
    # In millionths of the campaign's currency, for a million tokens.
    input_price = models.PositiveBigIntegerField(default=0)
    output_price = models.PositiveBigIntegerField(default=0)

    calls = models.PositiveIntegerField(default=0, editable=False)  # counted before each is made
    dropped = models.BooleanField(default=False, editable=False)
    halted = models.BooleanField(default=False, editable=False)  # waiting cannot cure `error`
    failures = models.PositiveIntegerField(default=0, editable=False)  # in a row
    error = models.TextField(blank=True, editable=False)
    retry_at = models.DateTimeField(null=True, editable=False)
    run = models.JSONField(default=list, editable=False)  # the ids of its latest calls, while they give no text
    proven = models.BooleanField(default=False, editable=False)  # its present settings have given a text
    halts = models.PositiveIntegerField(default=0, editable=False)  # for such a run, since a text or a correction
    waits_for = models.BigIntegerField(default=0, editable=False)  # the money that its next call could not reserve
    rounded_up = models.PositiveIntegerField(default=0, editable=False)  # its charges' surplus, in 10^-12 of the unit
    # The most tokens by which a reply has passed what was reserved for it. Later calls reserve that much more.
    prompt_overrun = models.PositiveIntegerField(default=0, editable=False)
    completion_overrun = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="system_once", fields=["campaign", "name"])]

    @property
    def is_writer(self) -> bool:
        return bool(self.base_url)

    @property
    def is_priced(self) -> bool:
        return bool(self.input_price or self.output_price)


class Output(models.Model):
    """An uploaded candidate, or one call to a writer and what came of it."""

    class Outcome(models.TextChoices):
        WRITTEN = "written"
        CALLING = "calling"
        LOST = "lost"  # its process died
        FAILED = "failed"  # the endpoint's fault, such as a 429
        CUT_OFF = "cut_off"
        EMPTY = "empty"
        REFUSED = "refused"
        INVALID = "invalid"  # a worker's form would have sent it back
        REOPENED = "reopened"  # it was unusable under a setting that has been corrected

    UNUSABLE = (Outcome.CUT_OFF, Outcome.EMPTY, Outcome.REFUSED, Outcome.INVALID)

    system = models.ForeignKey(System, models.CASCADE, related_name="outputs")
    original = models.ForeignKey(Chain, models.CASCADE, related_name="outputs")  # people's chain on its source
    hit = models.ForeignKey(Hit, models.RESTRICT, null=True, related_name="+")  # null if it was uploaded
    seat = models.PositiveSmallIntegerField(default=0)  # which of that HIT's paraphrases
    sentence = models.OneToOneField(Sentence, models.SET_NULL, null=True, related_name="output")
    outcome = models.CharField(max_length=8, choices=Outcome, default=Outcome.WRITTEN)
    text = models.TextField(blank=True)
    fault = models.TextField(blank=True)

    model = models.CharField(max_length=200, blank=True)
    prompt = models.TextField(blank=True)  # the system message; the user's message is the text to rewrite
    settings = models.TextField(blank=True)  # JSON
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    cost = models.BigIntegerField(null=True)  # in millionths, as its `hits.Charge`; null if the writer had no price

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="seat_filled_once", fields=["hit", "seat"], condition=Q(outcome__in=["written", "calling"])
            )
        ]
