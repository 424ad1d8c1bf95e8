"""What speaks against launching a campaign or a job, without stopping it."""

import math
from fractions import Fraction
from functools import partial

from acquisition.config import public_address
from acquisition.models import Job, Study
from hits.models import Recruiter
from hits.pay import money


def about_probation(study: Study) -> list[str]:
    allowed = Fraction(str(study.gold_max_miss))
    if not study.uses_gold or not allowed or allowed * max(study.gold_min_seen, 1) >= 1:
        return []
    return [
        f"With {f'a probation of {study.gold_min_seen}' if study.gold_min_seen else 'no probation'}, one early slip "
        f"on gold excludes a worker. A probation of {math.ceil(1 / allowed)} or more forgives one."
    ]


def about_money(study: Study, topics: int, probation: int, low: float, high: float) -> list[str]:
    """`probation` is its cost for all the workers, and the whole will cost from `low` to `high`."""
    amount = partial(money.in_words, study)
    is_job = isinstance(study, Job)
    noun, topic = ("job", "pair") if is_job else ("campaign", "chain")
    unpaid = [kind for kind in study.kinds if not money.price(study, kind)]
    if study.topic_reward:
        unpaid = []  # the sitting pays for them
    if len(unpaid) == len(study.kinds):
        if not high:
            return [] if study.budget is None else ["There is a budget, but every price is zero. Set the prices."]
        unpaid = []  # the people are volunteers, and only a machine writer costs money
    found = [f"The {kind} task pays nothing while others pay. Give it a price." for kind in unpaid]
    if study.budget is None:
        return [*found, "There is no budget, so nothing limits the spending. Set one."]
    each = money.topic_cost(study)
    if study.budget < probation + each:
        found.append(
            f"The budget of {amount(study.budget)} cannot finish one {topic}: that needs "
            f"{amount(probation + each)}, with the workers' probation. Raise it, or lower the prices."
        )
    elif study.budget < low and not each:
        found.append(
            f"The budget of {amount(study.budget)} is below the lowest estimate, {amount(round(low))}. Raise it."
        )
    elif study.budget < low:
        found.append(
            f"The budget pays for about {(study.budget - probation) // each:,} of the {topics:,} "
            f"{topic}s. The {noun} finishes those, and pauses until you raise it."
        )
    elif study.budget < high:
        risk = "much hidden gold is dealt" if is_job else "judges often disagree" if each else "replies are long"
        found.append(f"The budget lies within the cost range. If {risk}, the {noun} pauses early.")
    return found


def about_the_link(study: Study, smallest_crowd: int) -> list[str]:
    found = []
    if any(study.prices.values()):
        found.append(
            "A paid open link cannot tell one person from several: whoever clears their cookies starts again, and is "
            "paid again. The brake only limits the loss. If you know the people, send them invitations instead."
        )
    is_for_outsiders = smallest_crowd > 1 or Recruiter.objects.filter(pool=study.pk).exists()
    if is_for_outsiders and (warning := public_address.warning()):
        found.append(warning)
    return found
