"""The votes, as streams of rows that are read a batch at a time."""

from collections.abc import Iterator
from itertools import chain

from django.db.models import Exists, OuterRef, QuerySet

from acquisition.campaigns import machine_chains, verdicts
from acquisition.db.batching import in_batches
from acquisition.downloads import Row, as_jsonl
from acquisition.models import CHECK, GRAMMAR, MEANING, Campaign, Sentence
from acquisition.models.study import origin
from hits.models import Assignment, Hit


def vote_rows(campaign: Campaign, entry: str = "") -> Iterator[Row]:
    """Votes on people's paraphrases, in Crowd-Kit's columns: no answers to gold, and none by anyone who withdrew."""
    votes = machine_chains.on_peoples_texts(campaign, published_votes(campaign))
    return _vote_rows(_on_texts(votes, entry))


def machine_vote_rows(campaign: Campaign, entry: str = "") -> Iterator[Row]:
    """`origin` is still the voter's."""
    votes = _on_texts(published_votes(campaign), entry)
    for system in campaign.systems.order_by("id"):
        for row in _vote_rows(votes.filter(hit__topic__in=system.chains.values("id"))):
            yield row | {"system": system.name}


def published_votes(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        pool=campaign.pk,
        state=Assignment.State.SUBMITTED,
        hit__role=Hit.Role.WORK,
        hit__kind__in=[GRAMMAR, MEANING, CHECK],
    )


def _on_texts(votes: QuerySet[Assignment], entry: str) -> QuerySet[Assignment]:
    """Those on paraphrases with this `entry`, or all if it is empty."""
    return votes.filter(Exists(Sentence.objects.filter(pk=OuterRef("hit__subject"), entry=entry))) if entry else votes


def _vote_rows(votes: QuerySet[Assignment]) -> Iterator[Row]:
    names = ("hit__subject", "hit__kind", "worker__pseudonym", "worker__simulated", "wording__version")
    for row in in_batches(votes.filter(worker__withdrawn_at=None).values("id", "answer", "counted", *names)):
        for question, vote in verdicts.votes_in(row["hit__kind"], row["answer"]).items():
            yield {
                "task": row["hit__subject"],
                "worker": row["worker__pseudonym"],
                "label": "yes" if vote else "no",
                "kind": question,
                "counted": row["counted"],
                "origin": origin(row["worker__simulated"]),
                "instructions_version": row["wording__version"],
            }


def as_votes(campaign: Campaign, *, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    peoples = vote_rows(campaign, entry)
    if not machines:
        return as_jsonl(peoples)
    return as_jsonl(chain((row | {"system": None} for row in peoples), machine_vote_rows(campaign, entry)))
