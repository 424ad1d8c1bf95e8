"""A paraphrase's status, from the votes that count and a researcher's rulings."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from django.db.models import Count, Q

import scoring
from acquisition.models import CHECK, GRAMMAR, MEANING, WRITE, Campaign, Chain, Sentence
from hits.kinds.check_form import ANSWERS
from hits.work.board import Key, Topic

Status = Sentence.Status
_KEY_LENGTH = 32  # without the number that tells repeated sources apart
# Counts in the database what `votes_in` gives for each assignment.
VOTES_CAST = Count("id") + Count("id", filter=Q(hit__kind=CHECK) & ~Q(answer__has_key="ungrammatical"))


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


def votes_in(kind: str, answer: Mapping[str, Any]) -> dict[str, bool]:
    """The votes that one answer casts, by question. Whoever finds a text ungrammatical says nothing of its meaning.

    >>> votes_in("check", {"answer": False})
    {'grammaticality': True, 'equivalence': False}
    """
    if kind != CHECK:
        return {kind: answer["answer"]}
    return {GRAMMAR: False} if answer.get("ungrammatical") else {GRAMMAR: True, MEANING: answer["answer"]}


def answers_in_hand(sentence: Sentence, kind: str) -> int:
    """The counted answers to its HIT of this kind. Every check is a vote on grammar."""
    return len(sentence.votes(GRAMMAR if kind == CHECK else kind))


def has_all_checks(campaign: Campaign, sentence: Sentence) -> bool:
    return campaign.checks_together and answers_in_hand(sentence, CHECK) >= campaign.max_votes


def verdict(campaign: Campaign, sentence: Sentence, kind: str) -> bool | None:
    """On grammar or on meaning."""
    if (ruling := getattr(sentence, f"{kind}_ruling")) is not None:
        return ruling
    if kind == GRAMMAR and not campaign.check_grammar:
        return True
    votes = sentence.votes(kind)
    if votes and has_all_checks(campaign, sentence):  # no more will come, so a tie on meaning cannot be broken
        return 2 * sum(votes) > len(votes)
    return scoring.verdict(votes, **_rule(campaign, sentence, kind))


def open_question(campaign: Campaign, sentence: Sentence) -> str:
    """The kind of HIT that an undecided paraphrase needs next: grammar comes first."""
    if campaign.checks_together:
        return CHECK
    return GRAMMAR if verdict(campaign, sentence, GRAMMAR) is None else MEANING


def votes_wanted(campaign: Campaign, sentence: Sentence, kind: str) -> int:
    """The answers in hand plus the fewest that could decide, so that none is paid for in vain."""
    if kind == CHECK:
        return min(_checks_if_all_say(campaign, sentence, answer) for answer in ANSWERS.values())
    votes = sentence.votes(kind)
    return len(votes) + scoring.votes_needed(votes, **_rule(campaign, sentence, kind))


def _checks_if_all_say(campaign: Campaign, sentence: Sentence, answer: Mapping[str, Any]) -> int:
    sentence = copy(sentence)
    while _judged(campaign, sentence) == Status.UNJUDGED and not has_all_checks(campaign, sentence):
        _count(sentence, CHECK, answer)
    return answers_in_hand(sentence, CHECK)


def _count(sentence: Sentence, kind: str, answer: Mapping[str, Any]) -> None:
    for question, vote in votes_in(kind, answer).items():
        tally = f"{question}_{'yes' if vote else 'no'}"
        setattr(sentence, tally, getattr(sentence, tally) + 1)


def classify(campaign: Campaign, source_key: str, sentences: Sequence[Sentence], topic: Topic) -> None:
    """Count the votes and set each status, oldest paraphrase first. Undecided ones are left unjudged."""
    standing = {answer.id for answer in topic.of_kind(WRITE) if answer.counted}
    known = {source_key[:_KEY_LENGTH]} | {sentence.key for sentence in sentences if sentence.advanced}
    corrected = [sentence for sentence in sentences if sentence.corrected_from]  # each has its first key as well
    known |= {scoring.identity_key(each.text) for each in corrected} - {each.key for each in corrected}
    for sentence in sentences:
        sentence.grammaticality_yes = sentence.grammaticality_no = 0
        sentence.equivalence_yes = sentence.equivalence_no = 0
        for kind in (GRAMMAR, MEANING, CHECK):
            for answer in topic.counted(Key(kind, sentence.pk)):
                _count(sentence, kind, answer.value)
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
