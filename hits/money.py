"""Amounts, as whole millionths of the currency's unit, and the budget."""

import math
from decimal import Decimal

from hits.models import Hit, Pool

PLACES = 6
UNIT = 10**PLACES
LARGEST = 10**9 * UNIT


def to_micros(amount: Decimal) -> int:
    return int(amount * UNIT)


def to_text(micros: int) -> str:
    """An exact decimal with at least two places: "1.50", "0.005"."""
    whole, fraction = divmod(abs(micros), UNIT)
    return f"{'-' if micros < 0 else ''}{whole}.{f'{fraction:0{PLACES}}'.rstrip('0'):0<2}"


def price(pool: Pool, kind: str) -> int:
    return pool.prices.get(kind, 0)


def with_fee(pool: Pool, pay: int) -> int:
    return pay + math.ceil(pay * pool.fee)


def fits(pool: Pool, cost: int) -> bool:
    """Whether the budget has this much left."""
    return pool.budget is None or pool.committed + cost <= pool.budget


def fits_beside_started_work(pool: Pool, cost: int) -> bool:
    return fits(pool, pool.earmarked + cost)


def can_start_topic(pool: Pool) -> bool:
    return fits_beside_started_work(pool, pool.topic_cost)


def can_lease(pool: Pool, hit: Hit) -> bool:
    return fits(pool, with_fee(pool, price(pool, hit.kind)))
