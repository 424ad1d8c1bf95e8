"""Amounts, as whole millionths of the currency's unit, and the budget."""

import math
from decimal import Decimal

from django.db.models import F

from hits.models import Hit, Pool, Sitting

PLACES = 6
UNIT = 10**PLACES
CENT = UNIT // 100
LARGEST = 10**9 * UNIT


def to_micros(amount: Decimal) -> int:
    return int(amount * UNIT)


def to_text(micros: int) -> str:
    """An exact decimal with at least two places: "1.50", "0.005"."""
    whole, fraction = divmod(abs(micros), UNIT)
    return f"{'-' if micros < 0 else ''}{whole}.{f'{fraction:0{PLACES}}'.rstrip('0'):0<2}"


def in_words(pool: Pool, micros: int) -> str:
    """For a sentence: to the cent, unless it is less than one."""
    return f"{to_text(round(micros / CENT) * CENT or micros)} {pool.currency}"


def price(pool: Pool, kind: str) -> int:
    if kind == "check" and kind not in pool.prices:
        return price(pool, "grammaticality") + price(pool, "equivalence")
    return pool.prices.get(kind, 0)


def with_fee(pool: Pool, pay: int) -> int:
    return pay + math.ceil(pay * pool.fee)


def fits(pool: Pool, cost: int) -> bool:
    """Whether the budget has this much left."""
    return pool.budget is None or pool.committed + cost <= pool.budget


def topic_cost(pool: Pool) -> int:
    """What one more topic would probably need, in piece rates and in its share of sittings."""
    return pool.topic_cost + with_fee(pool, pool.topic_reward)


def prepaid(pool: Pool) -> int:
    """The part of the open sittings' cost that still buys work."""
    if not pool.open_sittings:
        return 0
    sittings = Sitting.objects.filter(pool=pool.pk, end="").annotate(done=F("worker__done"))
    return round(sum(sitting.cost * sitting.share_left(sitting.done) for sitting in sittings))


def fits_beside_started_work(pool: Pool, cost: int) -> bool:
    """committed + earmarked + cost - prepaid <= budget. The first test spares the query for `prepaid`."""
    return fits(pool, pool.earmarked + cost) or fits(pool, pool.earmarked + cost - prepaid(pool))


def can_start_topic(pool: Pool) -> bool:
    return fits_beside_started_work(pool, topic_cost(pool))


def can_lease(pool: Pool, hit: Hit) -> bool:
    return fits(pool, with_fee(pool, price(pool, hit.kind)))
