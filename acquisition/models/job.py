from typing import Any

from django.db import models

from acquisition.models.campaign import Campaign, Sentence
from acquisition.models.study import Study
from hits.models.pool import between

COLLECT = "collecting"  # the kind of HIT in which a worker writes a pair


class Job(Study):
    """Pairs that people annotate. Its kind is also the kind of its HITs."""

    class Kind(models.TextChoices):
        RATING = "rating", "Rating"
        AUDIT = "audit", "Expert audit"
        COMPARISON = "comparison", "Blind comparison"
        ALIGNMENT = "alignment", "Alignment"

    PLURAL = "jobs"
    NOUN = "job"
    TOPIC = "pair"

    kind = models.CharField(max_length=12, choices=Kind)
    raters = models.PositiveSmallIntegerField(default=3, validators=between(1, 100))
    fluency = models.BooleanField("also rate fluency", default=False)
    clarity = models.BooleanField("also rate clarity", default=False)
    collect = models.PositiveIntegerField("pairs to collect", default=0, validators=between(0, 5000))
    steer = models.BooleanField("steer writers", default=True)
    drawn_from = models.ForeignKey(Campaign, models.SET_NULL, null=True, editable=False, related_name="jobs")
    left_out = models.BooleanField(default=False, editable=False)  # of that campaign's findings and release

    def __init__(self, *args: Any, **values: Any) -> None:
        # A subclass cannot change the defaults of the pool's fields. Highlighting would sway a rating.
        defaults: dict[str, Any] = {"gold_min_seen": 0, "gold_rate": 0.0, "highlight": False}
        defaults |= {"independence": self.Independence.OWN_TEXT, "check_writers": False}
        super().__init__(*args, **values if args else defaults | values)

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind, COLLECT) if self.collect else (self.kind,)

    @property
    def scales(self) -> list[str]:
        """What is rated beside the meaning."""
        return [scale for scale in ("fluency", "clarity") if getattr(self, scale)]

    @property
    def most_pairs(self) -> int:
        return 1000 if self.kind == self.Kind.ALIGNMENT else 20_000


class JobPair(models.Model):
    """Two texts to annotate. Its id is the topic of its HITs."""

    class State(models.TextChoices):
        READY = "ready"
        UNWRITTEN = "unwritten"
        DROPPED = "dropped"  # nobody wrote it, or its writer is excluded

    job = models.ForeignKey(Job, models.CASCADE, related_name="pairs", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.READY)
    source = models.TextField()
    paraphrase = models.TextField()
    other = models.TextField(blank=True)  # what a comparison sets against the paraphrase
    swapped = models.BooleanField(default=False)  # `other` is shown first
    key = models.CharField(max_length=32)  # equal for equal texts of one system
    system = models.TextField(blank=True)
    ref = models.TextField(blank=True)  # the id in the researcher's file
    extra = models.JSONField(default=dict)  # that file's other columns
    imported = models.JSONField(default=dict)  # alignments made elsewhere, by their annotator's pseudonym

    sentence = models.ForeignKey(Sentence, models.SET_NULL, null=True, related_name="+")
    other_sentence = models.ForeignKey(Sentence, models.SET_NULL, null=True, related_name="+")
    collected = models.BooleanField(default=False)
    authors = models.JSONField(default=list)  # the `Worker.person` of each text's writer

    # What a rated pair covers; while it is unwritten, what its writer is asked for.
    phenomenon = models.CharField(max_length=30, blank=True)
    rating_band = models.CharField(max_length=6, blank=True)
    overlap_band = models.CharField(max_length=6, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="job_pair_once", fields=["job", "key"])]
        indexes = [models.Index(name="pair_of_job", fields=["job", "id"])]
