"""Paying people whom a question screens out. Prolific does so itself, for a code with a fixed amount and slots."""

from typing import Any

from acquisition.models import Study
from hits.errors import Refused
from hits.models import Pool, Recruiter
from hits.pay import money
from hits.recruiting.prolific import account, records
from hits.work import questions

FIELDS = ("screen_out_code", "screen_out_reward", "screen_out_slots")
LEAST = {"USD": 14 * money.CENT, "GBP": 10 * money.CENT}


def is_published(recruiter: Recruiter) -> bool:
    return recruiter.status not in ("", records.UNPUBLISHED)


def slots(study: Pool, recruiter: Recruiter) -> int:
    """How many screen-outs the study on Prolific has, or will have once it is published."""
    has_them = recruiter.screen_out_code and (is_published(recruiter) or questions.screens(study))
    return recruiter.screen_out_slots if has_them else 0


def price(recruiter: Recruiter, place: int) -> int:
    """What one costs, with the fee that the price of a place has."""
    return recruiter.screen_out_reward * place // recruiter.reward if recruiter.reward else 0


def wanted(study: Study, recruiter: Recruiter) -> records.ScreenOut | None:
    if not slots(study, recruiter):
        return None
    least = LEAST.get(study.currency, money.CENT)
    if not least <= recruiter.screen_out_reward < recruiter.reward:
        raise Refused(
            f"Prolific pays people who are screened out at least {money.to_text(least)}, and less than the reward. "
            "Change the screen-out reward in the platform's settings."
        )
    cents = recruiter.screen_out_reward // money.CENT
    return records.ScreenOut(recruiter.screen_out_code, cents, recruiter.screen_out_slots)


def send(study: Study, recruiter: Recruiter, remote: records.Study) -> records.Study:
    """Bring the study on Prolific in line. The questions may have changed since its draft was made."""
    return account.client(recruiter).set_screen_out(remote, wanted(study, recruiter))


def terms(remote: records.Study) -> dict[str, Any]:
    """The recruiter's fields that a published study decides, since its terms are what people are paid."""
    if remote.status == records.UNPUBLISHED:
        return {}
    if found := remote.screen_out:
        return dict(zip(FIELDS, (found.code, found.cents * money.CENT, found.slots), strict=True))
    return {"screen_out_code": "", "screen_out_reward": 0}
