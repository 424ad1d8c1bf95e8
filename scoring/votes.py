"""Verdicts from yes/no votes. Only the counts matter, so a verdict never depends on who answered first."""

from collections.abc import Iterable
from itertools import count


def verdict(
    votes: Iterable[bool], lead: int | None = 2, max_votes: int = 5, *, accept_lead: int | None = None
) -> bool | None:
    """The answer that leads by `lead`, else the majority at `max_votes`; None while more votes are needed.

    With `lead=None`, the maximum is always collected. `accept_lead` is the lead that yes needs, when that
    differs. A tie decides nothing.

    >>> verdict([True, True]), verdict([True, False]), verdict([True, True], accept_lead=3)
    (True, None, None)
    """
    _check_rule(lead, max_votes, accept_lead)
    cast = [bool(vote) for vote in votes]
    margin = 2 * sum(cast) - len(cast)
    required = accept_lead if margin > 0 and accept_lead is not None else lead
    if margin and (len(cast) >= max_votes or (required is not None and abs(margin) >= required)):
        return margin > 0
    return None


def votes_needed(
    votes: Iterable[bool], lead: int | None = 2, max_votes: int = 5, accept_lead: int | None = None
) -> int:
    """The fewest further votes that could bring a verdict: 0 when there is one.

    >>> votes_needed([]), votes_needed([True]), votes_needed([True, False]), votes_needed([True, True])
    (2, 1, 2, 0)
    """
    cast = list(votes)
    return next(
        more
        for more in count()
        for answer in (True, False)
        if verdict(cast + [answer] * more, lead, max_votes, accept_lead=accept_lead) is not None
    )


def _check_rule(lead: int | None, max_votes: int, accept_lead: int | None) -> None:
    for name, value in (("lead", lead), ("max_votes", max_votes), ("accept_lead", accept_lead)):
        if value is not None and value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}")
