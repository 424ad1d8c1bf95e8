"""95% confidence intervals for a mean and for a share. With no observations there is none."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def mean_interval(values: Iterable[float]) -> Interval | None:
    """The mean with Student's t interval. One value shows no spread, so both its bounds are that value."""
    sample = list(values)
    return mean_interval_from_sums(len(sample), math.fsum(sample), math.fsum(value**2 for value in sample))


def mean_interval_from_sums(n: int, total: float, total_of_squares: float) -> Interval | None:
    """The same as `mean_interval`, from the sums that a database can give."""
    if n == 0:
        return None
    mean = total / n
    if n == 1:
        return Interval(mean, mean, mean)
    variance = max(0.0, total_of_squares - total * mean) / (n - 1)
    margin = _student_t(n - 1) * math.sqrt(variance / n)
    return Interval(mean, mean - margin, mean + margin)


def share_interval(k: int, n: int) -> Interval | None:
    """The share k of n with Wilson's interval, which stays between 0 and 1."""
    if not 0 <= k <= n:
        raise ValueError(f"a share needs a count between 0 and the total, not {k} of {n}")
    if n == 0:
        return None
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4) / (n + _Z**2)
    return Interval(k / n, centre - margin if k else 0.0, centre + margin if k < n else 1.0)


def _student_t(freedom: int) -> float:
    """The 97.5% quantile, to within 0.001 (Abramowitz and Stegun, 26.7.5)."""
    if freedom in _T_FOR_FEW:
        return _T_FOR_FEW[freedom]
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
