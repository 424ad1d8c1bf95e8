"""Asking for more paraphrases of a source, once its rounds are over, until `Chain.target` of them are accepted.

Further writers rewrite the source itself. Their texts belong to round 1, are all judged, and never advance, so the
rounds stay as they were. Like `rounds.plan`, this follows from the facts alone.
"""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from acquisition.campaigns import payloads, rounds
from acquisition.models import WRITE, Campaign, Chain, Sentence
from hits.models import Hit
from hits.work.board import Key, Plan, Topic, Wanted

Status = Sentence.Status
FIRST = 100  # a top-up's writing HITs have an `attempt` from here on, which tells them from a round's
STOPPED = (Chain.End.ENDED, Chain.End.CLOSED)
# For queries of chains: whatever its `end` says, one that is being topped up is not done.
UNDER_WAY = Q(target__gt=0) & Exists(Hit.objects.filter(pool=OuterRef("campaign"), topic=OuterRef("pk"), open=True))


def plan(campaign: Campaign, chain: Chain, sentences: Sequence[Sentence], topic: Topic) -> Plan:
    """All that people's chain needs: its rounds, and then its top-up."""
    if campaign.drafts_only:
        return Plan([])
    found = rounds.plan(campaign, chain, sentences, topic)
    if not chain.target or campaign.closed or chain.end in STOPPED:
        return found
    view, further = rounds.Rounds(campaign, chain, sentences, topic), rounds.further_answers(topic)
    undecided = [s for s in sentences if s.status == Status.UNJUDGED and not view.given_up(s)]
    to_judge = [sentence for sentence in undecided if sentence.assignment_id in further]
    hopeful = sum(sentence.status in (Status.ACCEPTED, Status.PENDING) for sentence in sentences) + len(to_judge)
    missing = max(chain.target - hopeful, 0) if chain.end and chain.top_up_limit else 0
    # Texts that the method left unjudged are paid for already, so they come before new ones.
    spare = sorted((s for s in undecided if s.assignment_id not in further), key=rounds.rank)[:missing]
    for sentence in to_judge + spare:
        sentence.status = Status.PENDING
    wanted = [view.judging(sentence) for sentence in to_judge + spare]
    writing = _writing(campaign, chain, topic, missing - len(spare))
    if writing and campaign.guards_answers:  # whoever judges sees the answer, and can then write no more
        for want in wanted:
            want.reserve = [[1, campaign.paraphrases_per_input]]
    return found._replace(wanted=found.wanted + wanted + writing)


def _writing(campaign: Campaign, chain: Chain, topic: Topic, missing: int) -> list[Wanted]:
    """One HIT at a time, no wider than a round's. A person answers a HIT once, so a wider one could stall a crowd."""
    keys = sorted(key for key in topic.hits if key.kind == WRITE and key.attempt >= chain.top_up_from)
    missing = min(missing, chain.top_up_limit - sum(len(topic.answers[key]) for key in keys))
    if missing <= 0 or any(map(topic.given_up, keys)):
        return []
    key, width = keys[-1] if keys else Key(WRITE, 0, chain.top_up_from), campaign.paraphrases_per_input
    if len(topic.counted(key)) >= width:
        key = key._replace(attempt=key.attempt + 1)
    seats = min(len(topic.counted(key)) + missing, width)
    shown = payloads.to_write(campaign, chain, chain.source)
    return [Wanted(WRITE, shown, seats=seats, attempt=key.attempt, queue=Hit.Queue.CONTINUE)]
