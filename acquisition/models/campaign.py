from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q

from acquisition.models import taxonomy
from acquisition.models.study import Study
from hits.models import Assignment, Worker
from hits.models.pool import between

WRITE, GRAMMAR, MEANING = "paraphrase", "grammaticality", "equivalence"
CHECK = "check"  # the task that asks about grammar and meaning on one page


def validate_odd(number: int) -> None:
    if number % 2 == 0:
        raise ValidationError("Use an odd number, so that votes cannot tie.")


def _validate_columns(names: object) -> None:
    if not isinstance(names, list) or not all(isinstance(name, str) and 0 < len(name) <= 200 for name in names):
        raise ValidationError("Give a list of column names, each of 1 to 200 characters.")
    if len(names) > 50 or len(set(names)) < len(names):
        raise ValidationError("Name at most 50 columns, each once.")


def _columns(label: str) -> models.JSONField:
    return models.JSONField(label, default=list, blank=True, validators=[_validate_columns])


def _close_vote(kind: str) -> Q:
    """Voting has stopped, both answers got votes, and at most one vote lies between them."""
    yes, no = f"{kind}_yes", f"{kind}_no"
    close = Q(**{f"{yes}__gt": 0, f"{no}__gt": 0, f"{yes}__lte": F(no) + 1, f"{no}__lte": F(yes) + 1})
    return close & ~Q(status="pending")


DOUBTS_GRAMMAR = _close_vote(GRAMMAR) & Q(grammaticality_ruling=None)
_DOUBTS_MEANING = (_close_vote(MEANING) | Q(flagged=True)) & Q(equivalence_ruling=None) & ~Q(status="ungrammatical")
# The review queue and its index. PostgreSQL uses the index only if the query has this very condition.
IN_DOUBT = (DOUBTS_GRAMMAR | _DOUBTS_MEANING) & ~Q(status__in=["duplicate", "withdrawn"])


def task_choices() -> list:
    return list(taxonomy.CHOICES)


class Campaign(Study):
    class Metric(models.TextChoices):
        PINC = "pinc", "PINC"
        BLEU = "bleu", "BLEU divergence"
        LESK = "lesk", "Lesk divergence"
        NOVELTY = "novelty", "Novelty"

    class Material(models.TextChoices):
        SENTENCES = "sentences", "Sentences"
        UTTERANCES = "utterances", "Requests to an assistant"
        QUESTIONS = "questions", "Benchmark questions"

    class Slots(models.TextChoices):
        NONE = "none", "None"
        RASA = "rasa", "Rasa: [Paris](city)"
        MASSIVE = "massive", "MASSIVE: [city : Paris]"

    class MeasureFrom(models.TextChoices):
        SOURCE = "source", "The source"
        PARENT = "parent", "The sentence that was rewritten"

    class Validate(models.TextChoices):
        EACH_ROUND = "each_round", "Every paraphrase, in every round"
        END = "end", "The last round only"
        BEST_FIRST = "best_first", "The most divergent first, until enough pass"

    class Checks(models.TextChoices):
        SEPARATE = "separate", "Grammar first, then meaning, as two tasks"
        TOGETHER = "together", "Grammar and meaning on one page"

    PLURAL = "campaigns"
    NOUN = "campaign"
    TOPIC = "chain"

    task = models.CharField("what counts as a paraphrase", max_length=40, choices=task_choices, default="paraphrase")
    rounds = models.PositiveSmallIntegerField(default=3, validators=between(1, 1000))
    paraphrases_per_input = models.PositiveSmallIntegerField(default=2, validators=between(0, 100))
    keep = models.PositiveSmallIntegerField(null=True, blank=True, default=1, validators=between(1, 1000))
    metric = models.CharField(max_length=10, choices=Metric, default=Metric.PINC)
    guard_details = models.BooleanField("keep the details", default=True)
    measure_from = models.CharField(max_length=10, choices=MeasureFrom, default=MeasureFrom.SOURCE)
    validate = models.CharField(max_length=10, choices=Validate, default=Validate.EACH_ROUND)
    vote_lead = models.PositiveSmallIntegerField(null=True, blank=True, default=2, validators=between(1, 99))
    max_votes = models.PositiveSmallIntegerField("most votes", default=5, validators=[*between(1, 99), validate_odd])
    starter_gold = models.BooleanField(default=True)
    min_words = models.PositiveSmallIntegerField("fewest words in a source", default=15, validators=between(0, 1000))
    self_contained = models.BooleanField("self-contained sources only", default=True)
    meaning_check = models.BooleanField(default=False)
    licence = models.CharField("licence of the corpus", max_length=60, default="cc-by-4.0")
    material = models.CharField("what is rewritten", max_length=10, choices=Material, default=Material.SENTENCES)
    context_columns = _columns("columns shown to writers and judges")
    judge_columns = _columns("columns shown to judges only")
    publish_columns = _columns("columns to publish")
    group_column = models.CharField(max_length=200, blank=True)
    slots = models.CharField("slot markup", max_length=10, choices=Slots, default=Slots.NONE)
    keep_numbers = models.BooleanField(default=False)
    taboo_words = models.PositiveSmallIntegerField(default=0, validators=between(0, 20))
    check_grammar = models.BooleanField(default=True)
    checks = models.CharField(max_length=10, choices=Checks, default=Checks.SEPARATE)
    question_column = models.CharField(max_length=200, blank=True)
    question_id_column = models.CharField(max_length=200, blank=True)
    json_columns = _columns("columns that hold JSON")
    meaning_model = models.TextField(blank=True, editable=False)  # the one that scored its first paraphrase
    # Judges see a worked solution whole, and not only its final answer. No new campaign has this.
    shows_solutions = models.BooleanField(default=False, editable=False)
    # These follow from its systems. They are here so that a campaign without any needs no query to know it.
    has_machines = models.BooleanField(default=False, editable=False)
    machine_writers = models.PositiveSmallIntegerField(default=0, editable=False)
    candidates_a_source = models.FloatField(default=0, editable=False)

    @property
    def kinds(self) -> tuple[str, ...]:
        judging = (CHECK,) if self.checks_together else self.judged_on
        return judging if self.drafts_only else (WRITE, *judging)

    @property
    def judged_on(self) -> tuple[str, ...]:
        """The questions that get votes, on whichever pages."""
        return (GRAMMAR, MEANING) if self.check_grammar else (MEANING,)

    @property
    def checks_together(self) -> bool:
        return self.check_grammar and self.checks == self.Checks.TOGETHER

    def task_for(self, question: str) -> str:
        """The kind of HIT that collects the votes on grammar, or those on meaning."""
        return CHECK if self.checks_together else question

    @property
    def priced_kinds(self) -> tuple[str, ...]:
        """A check that has no price of its own costs as much as its two questions."""
        return (*self.kinds[:-1], *self.judged_on, CHECK) if self.checks_together else self.kinds

    @property
    def drafts_only(self) -> bool:
        """Nobody writes: the crowd judges uploaded texts."""
        return not self.paraphrases_per_input

    def implied(self, given: dict[str, Any]) -> dict[str, Any]:
        """The guard follows the task, unless it was set against the former one. Drafts have one round."""
        found: dict[str, Any] = {}
        former, task = (taxonomy.TASKS.get(key) for key in (self.task, given.get("task", self.task)))
        if former and task and self.guard_details == former.keeps_details:
            found["guard_details"] = task.keeps_details
        if given.get("paraphrases_per_input") == 0:
            found["rounds"] = 1
        return found

    @property
    def keeps_values(self) -> bool:
        return self.keep_numbers or self.slots != self.Slots.NONE

    @property
    def charted_metric(self) -> Metric:
        """Novelty is not measured from the source, so PINC shows how far such a campaign has moved."""
        return self.Metric.PINC if self.metric == self.Metric.NOVELTY else self.Metric(self.metric)

    def unused_settings(self) -> set[str]:
        """The special settings that are at their defaults."""
        return {name for name in _SPECIAL if getattr(self, name) == getattr(Campaign, name).field.get_default()}

    @property
    def is_specialised(self) -> bool:
        """Whether it goes beyond the paper's method."""
        return self.metric == self.Metric.NOVELTY or self.unused_settings() != _SPECIAL

    def clean(self) -> None:
        """A price that was set for a task which has since been turned off is no mistake."""
        if isinstance(self.prices, dict):
            unused = {WRITE, GRAMMAR, CHECK} - set(self.priced_kinds)
            self.prices = {kind: price for kind, price in self.prices.items() if kind not in unused}


_SPECIAL = {name for name, setting in Campaign.settings().items() if setting.special}
COLUMN_LISTS = [field.name for field in Campaign._meta.fields if _validate_columns in field.validators]


class Chain(models.Model):
    """A source, and how far its rewriting has come. Its id is the topic of its HITs."""

    class End(models.TextChoices):
        FINISHED = "finished", "All rounds are done"
        NO_SURVIVOR = "no_survivor", "No paraphrase survived a round or its retry"
        SKIPPED = "skipped", "A task that it needed was skipped by everyone or given up"
        ENDED = "ended", "Ended by a researcher"
        CLOSED = "closed", "The campaign was closed"

    class Split(models.TextChoices):
        TRAIN = "train"
        DEV = "dev"
        TEST = "test"

    # A machine's chain has a system and an original in place of a campaign: see `campaigns.machine_chains`.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="chains", db_index=False)
    system = models.ForeignKey("System", models.CASCADE, null=True, related_name="chains", db_index=False)
    original = models.ForeignKey("self", models.CASCADE, null=True, related_name="twins", db_index=False)
    held = models.BooleanField(default=False)  # its texts wait for people's before they are judged
    source = models.TextField()
    # The text's identity, numbered as in "…-2" where a campaign has it twice. Those of the first release ignore signs.
    key = models.CharField(max_length=40)
    # Drawn when the chain opens, and never changed. A machine's chain has none: it takes its original's.
    split = models.CharField(max_length=5, choices=Split, blank=True)
    ref = models.TextField(blank=True)  # the id in the researcher's file
    extra = models.JSONField(default=dict)  # that file's other columns
    # When a chain opens, slot markup leaves `source`, and the text as it was imported is kept here.
    marked = models.TextField(blank=True)
    group_words = models.JSONField(null=True)  # for taboo words: the share of its group's sources that use each
    round = models.PositiveSmallIntegerField(default=1)
    attempt = models.PositiveSmallIntegerField(default=1)
    end = models.CharField(max_length=12, choices=End, blank=True)
    # See `campaigns.top_ups`.
    target = models.PositiveSmallIntegerField(default=0)  # the accepted paraphrases that a top-up asks for
    top_up_limit = models.PositiveSmallIntegerField(default=0)  # the most texts that it may have written
    top_up_from = models.PositiveSmallIntegerField(default=0)  # the `attempt` of its first writing HIT

    class Meta:
        constraints = [
            models.UniqueConstraint(name="source_once", fields=["campaign", "key"]),
            models.UniqueConstraint(
                name="twin_once", fields=["original", "system"], condition=Q(original__isnull=False)
            ),
        ]
        indexes = [
            models.Index(name="chain_of_campaign", fields=["campaign", "id"]),
            models.Index(name="chain_of_system", fields=["system", "end", "id"], condition=Q(system__isnull=False)),
        ]


class SourceImport(models.Model):
    """How a file of sources was read, and the lines that were skipped."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)
    added = models.PositiveIntegerField()
    skipped = models.PositiveIntegerField()
    read_as = models.JSONField()
    lines = models.JSONField()  # each skipped line's number, the start of its text, and the reason


class Sentence(models.Model):
    """A paraphrase. Its status is derived and may change; having advanced is history and never does."""

    class Status(models.TextChoices):
        ACCEPTED = "accepted"
        PENDING = "pending"
        UNJUDGED = "unjudged"
        UNGRAMMATICAL = "ungrammatical"
        NOT_EQUIVALENT = "not_equivalent"
        DUPLICATE = "duplicate"
        WITHDRAWN = "withdrawn"

    class Entry(models.TextChoices):
        """How its text came into the box: see `hits.trust.signs.entry`."""

        TYPED = "typed"
        PASTED = "pasted"
        INSERTED = "inserted"
        UNKNOWN = "unknown"

    # A machine's has no campaign, assignment or worker, and an `output` in their place.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="sentences", db_index=False)
    chain = models.ForeignKey(Chain, models.CASCADE, related_name="sentences")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    assignment = models.OneToOneField(Assignment, models.RESTRICT, null=True, related_name="sentence")
    worker = models.ForeignKey(Worker, models.RESTRICT, null=True, related_name="sentences", db_index=False)
    round = models.PositiveSmallIntegerField()
    text = models.TextField()
    key = models.CharField(max_length=32)  # of the text as it was written
    corrected_from = models.TextField(blank=True)  # that text, while an editor's correction stands
    entry = models.CharField(max_length=8, choices=Entry, default=Entry.UNKNOWN)

    # Measured from the source.
    pinc = models.FloatField()
    bleu_divergence = models.FloatField()
    lesk_divergence = models.FloatField()
    length_ratio = models.FloatField()
    score = models.FloatField()  # the campaign's metric, from the source or the parent: selection ranks by it
    signature = models.CharField(max_length=200)
    meaning = models.FloatField(null=True)
    meaning_signature = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)
    lacks_details = models.BooleanField(default=False)  # worked out only with `guard_details`

    status = models.CharField(max_length=14, choices=Status, default=Status.PENDING)
    advanced = models.BooleanField(default=False)
    # The votes that count, and a researcher's rulings, which win over them.
    grammaticality_yes = models.PositiveSmallIntegerField(default=0)
    grammaticality_no = models.PositiveSmallIntegerField(default=0)
    grammaticality_ruling = models.BooleanField(null=True)
    equivalence_yes = models.PositiveSmallIntegerField(default=0)
    equivalence_no = models.PositiveSmallIntegerField(default=0)
    equivalence_ruling = models.BooleanField(null=True)

    class Meta:
        indexes = [
            models.Index(name="sentence_of_campaign", fields=["campaign", "id"]),
            # A round's texts, and for best first its next unjudged one.
            models.Index(
                name="sentence_of_round", fields=["chain", "round", "status", "lacks_details", "flagged", "-score"]
            ),
            models.Index(name="sentence_corrected", fields=["chain"], condition=~Q(corrected_from="")),
            models.Index(name="sentence_of_writer", fields=["worker", "id"]),
            # Texts that several workers wrote, in a campaign or in one chain.
            models.Index(name="sentence_by_text", fields=["key", "chain"]),
            models.Index(name="sentence_in_doubt", fields=["campaign", "id"], condition=IN_DOUBT),
        ]

    @property
    def authors(self) -> list[str]:
        return [self.worker.person] if self.worker else []

    @property
    def as_written(self) -> str:
        """What judges see, so that all its votes are on one text."""
        return self.corrected_from or self.text

    def votes(self, kind: str) -> list[bool]:
        return [True] * getattr(self, f"{kind}_yes") + [False] * getattr(self, f"{kind}_no")
