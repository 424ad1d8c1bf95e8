"""Settling a vote that waits, on the answers in hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from acquisition.campaigns import verdicts
from acquisition.models import CHECK, GRAMMAR, MEANING, Campaign, Sentence


def rulings(campaign: Campaign, sentence: Sentence, kind: str, answers: Sequence[Mapping[str, Any]]) -> dict[str, bool]:
    """The rulings that settle a HIT as most of its answers would. There are none if as many pass it as fail it."""
    votes = [verdicts.votes_in(kind, answer) for answer in answers]
    margin = sum(1 if answer["answer"] else -1 for answer in answers)
    if kind != CHECK or not margin:
        return {kind: margin > 0} if margin else {}
    undecided = [each for each in (GRAMMAR, MEANING) if verdicts.verdict(campaign, sentence, each) is None]
    if margin > 0:
        return dict.fromkeys(undecided, True)
    faults = {question: sum(vote.get(question) is False for vote in votes) for question in undecided}
    return {max(faults, key=faults.__getitem__): False} if any(faults.values()) else {}
