"""What waits for a researcher: doubtful verdicts, and HITs that no worker takes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from acquisition.campaigns import machine_chains
from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import DOUBTS_GRAMMAR, GRAMMAR, IN_DOUBT, MEANING, WRITE
from hits.models import Assignment, Hit
from hits.recruiting import places


def to_review(campaign: Campaign) -> QuerySet[Sentence]:
    """Paraphrases with a close vote or a flag that nobody has ruled on. `doubts_grammar` says which comes first."""
    return machine_chains.corpus(campaign).filter(IN_DOUBT).annotate(doubts_grammar=DOUBTS_GRAMMAR).order_by("id")


def question(sentence: Any) -> str:
    """The kind of question that put a row of `to_review` there."""
    return GRAMMAR if sentence.doubts_grammar else MEANING


def waiting(campaign: Campaign) -> QuerySet[Hit]:
    """The HITs of started chains that have a free seat, in the order in which workers get them."""
    return places.in_started_topics(campaign)


@dataclass(frozen=True)
class InHand:
    """An open HIT with its counted answers: votes, or for a writing HIT, paraphrases."""

    hit: Hit
    yes: int
    no: int
    paraphrases: int
    answers: list[Any]


def in_hand(hits: Sequence[Hit]) -> list[InHand]:
    answers: dict[int, list[Any]] = defaultdict(list)
    for hit_id, answer in Assignment.objects.filter(hit__in=hits, counted=True).values_list("hit", "answer"):
        answers[hit_id].append(answer)
    found = []
    for hit in hits:
        votes = [] if hit.kind == WRITE else [answer["answer"] for answer in answers[hit.pk]]
        found.append(
            InHand(hit, sum(votes), len(votes) - sum(votes), len(answers[hit.pk]) - len(votes), answers[hit.pk])
        )
    return found
