"""A likely price as a sum that a reader can check: paid hours at a rate, and what comes on top."""

from typing import NamedTuple

from acquisition.models import Study
from acquisition.studies.price import Likely


class Sum(NamedTuple):
    """Money is in millionths. `pay`, `rest`, `fee` and `tokens` add up to the likely cost."""

    minutes: int | None  # of a session, unless it is measured in tasks
    hours: float | None
    hourly: int | None
    pay: int  # the sessions' rewards, or the piece rates where there are no rewards
    rest: int  # piece rates beside rewards, and what lifts the price to the low end of its range
    fee: int
    tokens: int
    reward: int = 0
    has_piece_rates: bool = True


def of(study: Study, likely: Likely) -> Sum:
    fee, tokens = likely.by_use["fees"], likely.by_use["tokens"]
    pay = likely.cost - fee - tokens
    if not (likely.sittings and study.recruiter.reward):
        return Sum(None, likely.hours, round(pay / likely.hours) if likely.hours else None, pay, 0, fee, tokens)
    reward, minutes = study.recruiter.reward, study.recruiter.work_minutes or study.recruiter.minutes
    hours, hourly = (likely.sittings * minutes / 60, round(reward * 60 / minutes)) if minutes else (None, None)
    rewards = likely.sittings * reward
    return Sum(minutes, hours, hourly, rewards, pay - rewards, fee, tokens, reward, any(study.prices.values()))
