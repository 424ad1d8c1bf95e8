"""A paraphrase's status, from the votes that count and a researcher's rulings."""

from collections.abc import Sequence
from typing import Any

import scoring
from acquisition.models import GRAMMAR, MEANING, WRITE, Campaign, Chain, Sentence
from hits.work.board import Key, Topic

Status = Sentence.Status
_KEY_LENGTH = 32  # without the number that tells repeated sources apart


def key_of(chain: Chain, text: str) -> str:
    """The key of a new paraphrase: equal to that of the source or of an earlier paraphrase only if it is the same text.

    Keys stored by the first release ignore signs. They stay, since statuses and splits follow from them.
    """
    key, source_key = scoring.identity_key(text), chain.key[:_KEY_LENGTH]
    if key == scoring.identity_key(chain.source):
        return source_key
    if key != (unsigned := scoring.token_key(text)):
        earlier = chain.sentences.filter(key=unsigned).values_list("text", flat=True)
        if key in map(scoring.identity_key, earlier):
            return unsigned
    return key[::-1] if key == source_key else key  # The source has a sign that its stored key lacks.


def _rule(campaign: Campaign, sentence: Sentence, kind: str) -> dict[str, Any]:
    """What the meaning check flags needs one more vote of lead to be accepted."""
    lead = campaign.vote_lead
    doubted = lead is not None and kind == MEANING and sentence.flagged
    return {"lead": lead, "max_votes": campaign.max_votes, "accept_lead": lead + 1 if lead and doubted else None}


def verdict(campaign: Campaign, sentence: Sentence, kind: str) -> bool | None:
    ruling = getattr(sentence, f"{kind}_ruling")
    if ruling is None and kind == GRAMMAR and not campaign.check_grammar:
        return True
    return scoring.verdict(sentence.votes(kind), **_rule(campaign, sentence, kind)) if ruling is None else ruling


def open_question(campaign: Campaign, sentence: Sentence) -> str:
    """The kind of vote that an undecided paraphrase needs next: grammar comes first."""
    return GRAMMAR if verdict(campaign, sentence, GRAMMAR) is None else MEANING


def votes_wanted(campaign: Campaign, sentence: Sentence, kind: str) -> int:
    """The votes in hand plus the fewest that could decide, so that none is paid for in vain."""
    votes = sentence.votes(kind)
    return len(votes) + scoring.votes_needed(votes, **_rule(campaign, sentence, kind))


def classify(campaign: Campaign, source_key: str, sentences: Sequence[Sentence], topic: Topic) -> None:
    """Count the votes and set each status, oldest paraphrase first. Undecided ones are left unjudged."""
    standing = {answer.id for answer in topic.of_kind(WRITE) if answer.counted}
    known = {source_key[:_KEY_LENGTH]} | {sentence.key for sentence in sentences if sentence.advanced}
    for sentence in sentences:
        for kind in (GRAMMAR, MEANING):
            votes = [answer.value["answer"] for answer in topic.counted(Key(kind, sentence.pk))]
            setattr(sentence, f"{kind}_yes", sum(votes))
            setattr(sentence, f"{kind}_no", len(votes) - sum(votes))
        if sentence.assignment_id and sentence.assignment_id not in standing:
            sentence.status = Status.WITHDRAWN
        elif sentence.key in known and not sentence.advanced:
            sentence.status = Status.DUPLICATE
        else:
            known.add(sentence.key)
            sentence.status = _judged(campaign, sentence)


def _judged(campaign: Campaign, sentence: Sentence) -> Status:
    grammatical, equivalent = verdict(campaign, sentence, GRAMMAR), verdict(campaign, sentence, MEANING)
    if grammatical is False:
        return Status.UNGRAMMATICAL
    if equivalent is False:
        return Status.NOT_EQUIVALENT
    return Status.ACCEPTED if grammatical and equivalent else Status.UNJUDGED
