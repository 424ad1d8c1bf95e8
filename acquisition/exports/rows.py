"""The votes, as streams of rows that are read a batch at a time."""

from collections.abc import Iterator
from itertools import chain

from django.db.models import QuerySet

from acquisition.campaigns import machine_chains
from acquisition.db.batching import in_batches
from acquisition.downloads import Row, as_jsonl
from acquisition.models import GRAMMAR, MEANING, Campaign
from acquisition.models.study import origin
from hits.models import Assignment, Hit


def vote_rows(campaign: Campaign) -> Iterator[Row]:
    """Votes on people's paraphrases, in Crowd-Kit's columns: no answers to gold, and none by anyone who withdrew."""
    return _vote_rows(machine_chains.on_peoples_texts(campaign, published_votes(campaign)))


def machine_vote_rows(campaign: Campaign) -> Iterator[Row]:
    """`origin` is still the voter's."""
    for system in campaign.systems.order_by("id"):
        for row in _vote_rows(published_votes(campaign).filter(hit__topic__in=system.chains.values("id"))):
            yield row | {"system": system.name}


def published_votes(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        pool=campaign.pk, state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK, hit__kind__in=[GRAMMAR, MEANING]
    )


def _vote_rows(votes: QuerySet[Assignment]) -> Iterator[Row]:
    names = ("hit__subject", "hit__kind", "worker__pseudonym", "worker__simulated", "wording__version")
    for row in in_batches(votes.filter(worker__withdrawn_at=None).values("id", "answer", "counted", *names)):
        yield {
            "task": row["hit__subject"],
            "worker": row["worker__pseudonym"],
            "label": "yes" if row["answer"]["answer"] else "no",
            "kind": row["hit__kind"],
            "counted": row["counted"],
            "origin": origin(row["worker__simulated"]),
            "instructions_version": row["wording__version"],
        }


def as_votes(campaign: Campaign, *, machines: bool = False) -> Iterator[bytes]:
    if not machines:
        return as_jsonl(vote_rows(campaign))
    return as_jsonl(chain((row | {"system": None} for row in vote_rows(campaign)), machine_vote_rows(campaign)))
