"""95% confidence intervals for means and shares.

The paraphrases of one source resemble each other, so the source is the unit. There is one method: leave out each
source in turn, and take the variance from how far the figure moves (the jackknife). A mean then gets Student's
interval, and a share Wilson's. With one observation a source, these are the textbook intervals.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}
_NOISE = 2e-5  # the width that rounding can leave where all values are equal

# For each source, a numerator and a denominator: its total and its number of texts, or passes and verdicts.
BySource = Mapping[Any, Sequence[float]]


class Interval(NamedTuple):
    """One source says nothing of how sources differ, so it gives a value without bounds."""

    value: float
    low: float | None = None
    high: float | None = None

    def within(self, least: float, most: float = math.inf) -> "Interval":
        """Cut to the values that the figure can take."""
        if self.low is None or self.high is None:
            return self
        return Interval(self.value, max(self.low, least), min(self.high, most))


class Sums(NamedTuple):
    """Sources that have equally many observations, as a database can sum them."""

    size: float  # the observations of each
    sources: int
    total: float  # of the sources' totals
    squares: float  # of the same


def by_source(observations: Iterable[tuple[Hashable, float]]) -> BySource:
    """From pairs of a source and a value."""
    found: dict[Hashable, list[float]] = {}
    for source, value in observations:
        found.setdefault(source, []).append(value)
    return {source: (math.fsum(values), len(values)) for source, values in found.items()}


def mean_over_sources(sums: BySource) -> Interval | None:
    """The mean of all observations, or any other ratio of two sums. None if there is nothing to divide by.

    For a paired difference, give each source's difference as its one observation.

    >>> mean_over_sources(by_source([("a", 0.25), ("a", 0.75)]))
    Interval(value=0.5, low=None, high=None)
    """
    return mean_from_sums(Sums(size, 1, total, total**2) for total, size in sums.values())


def mean_from_sums(sums: Iterable[Sums]) -> Interval | None:
    """The same as `mean_over_sources`."""
    groups = list(sums)
    size, sources = math.fsum(each.size * each.sources for each in groups), sum(each.sources for each in groups)
    if not size:
        return None
    mean = math.fsum(each.total for each in groups) / size
    if sum(each.sources for each in groups if each.size) < 2:
        return Interval(mean)
    # Without a source, the mean moves by (its total - its size * mean) / (the size of the rest).
    moves = math.fsum(
        (each.squares - 2 * each.size * mean * each.total + each.sources * (each.size * mean) ** 2)
        / (size - each.size) ** 2
        for each in groups
    )
    effective = size**2 / math.fsum(each.size**2 * each.sources for each in groups)  # fewer, if their sizes differ
    margin = _student_t(max(round(effective) - 1, 1)) * math.sqrt(_variance(moves, sources))
    return Interval(mean, mean - margin, mean + margin)


def share_over_sources(*checks: BySource) -> Interval | None:
    """The share that passes a check, or several in turn. None while one that texts reach has no verdict.

    With several it is the product of their shares, so texts that wait for a later check do not tilt it.

    >>> share_over_sources({"a": (3, 4), "b": (3, 4)}, {"a": (1, 2)})
    Interval(value=0.375, low=None, high=None)
    """
    totals: list[tuple[float, float]] = []
    for check in checks:
        totals.append((sum(passed for passed, _ in check.values()), sum(judged for _, judged in check.values())))
        if not totals[-1][0]:
            break
    checks = checks[: len(totals)]
    if (share := _passing(totals)) is None:
        return None

    def without(source: Hashable) -> float | None:
        own = (check.get(source, (0, 0)) for check in checks)
        return _passing([(k - less, n - fewer) for (k, n), (less, fewer) in zip(totals, own, strict=True)])

    sources = {source for check in checks for source, (_, judged) in check.items() if judged}
    others = [other for source in sources if (other := without(source)) is not None]
    if len(others) < len(sources):
        return Interval(share)
    # The interval is that of the independent texts which would be as informative: the texts over the design effect.
    texts = min(n / (_passing(totals[:place]) or 1) for place, (_, n) in enumerate(totals))
    variance = _variance(math.fsum((other - share) ** 2 for other in others), len(sources))
    measured = max(variance * (texts - 1) / (share * (1 - share)), 1) if 0 < share < 1 else 1
    # Only sources with the rarer outcome show how alike texts are, and there may be none. So the effect that wholly
    # alike texts would have is weighed in as one more such source.
    sizes = [[judged for _, judged in check.values()] for check in checks]
    if_alike = texts / min(sum(each) ** 2 / sum(size**2 for size in each) for each in sizes)
    failing = {source for check in checks for source, (passed, judged) in check.items() if passed < judged}
    rarer = min(len(failing), sum(passed > 0 for passed, _ in checks[-1].values()))
    return _wilson(share, texts * (rarer + 1) / (rarer * measured + if_alike))


def difference_over_sources(one: Sequence[BySource], other: Sequence[BySource]) -> Interval | None:
    """One side's figure less another's, on the sources that both have. None if either has no figure there.

    A side is the sums of a mean, or the checks of a share. A source is left out of both at once, so what makes it
    easy or hard for both does not widen the interval.

    >>> difference_over_sources([{"a": (3, 4), "b": (0, 4)}], [{"a": (1, 4), "c": (4, 4)}])
    Interval(value=0.5, low=None, high=None)
    """
    shared = sorted(one[0].keys() & other[0].keys())
    sides = [[[check.get(source, (0, 0)) for source in shared] for check in side] for side in (one, other)]
    totals = [[[math.fsum(pair[part] for pair in check) for part in (0, 1)] for check in side] for side in sides]

    def without(place: int | None) -> float | None:
        own = ([(0, 0) if place is None else check[place] for check in side] for side in sides)
        first, second = (
            _passing((k - less, n - fewer) for (k, n), (less, fewer) in zip(total, left_out, strict=True))
            for total, left_out in zip(totals, own, strict=True)
        )
        return None if first is None or second is None else first - second

    if (value := without(None)) is None:
        return None
    others = [found for place in range(len(shared)) if (found := without(place)) is not None]
    if len(others) < len(shared):
        return Interval(value)
    sizes = [[size for _, size in side[0]] for side in sides]
    effective = min(sum(each) ** 2 / sum(size**2 for size in each) for each in sizes)
    variance = _variance(math.fsum((found - value) ** 2 for found in others), len(shared))
    margin = _student_t(max(round(effective) - 1, 1)) * math.sqrt(variance)
    return Interval(value, value - margin, value + margin)


def mean_interval(values: Iterable[float]) -> Interval | None:
    """The mean of independent values, with Student's interval."""
    return mean_over_sources(by_source(enumerate(values)))


def mean_interval_from_sums(n: int, total: float, total_of_squares: float) -> Interval | None:
    """The same as `mean_interval`, from the sums that a database can give."""
    return mean_from_sums([Sums(1, n, total, total_of_squares)])


def share_interval(k: int, n: int) -> Interval | None:
    """The share k of n independent observations, with Wilson's interval."""
    if not 0 <= k <= n:
        raise ValueError(f"a share needs a count between 0 and the total, not {k} of {n}")
    return _wilson(k / n, n) if n else None


def printed_bounds(low: float | None, high: float | None, places: int, scale: int = 1) -> tuple[str, str] | None:
    """Bounds that would print alike are rounded outwards. Values with no spread have none to print.

    >>> printed_bounds(0.996, 1.0, 0, scale=100), printed_bounds(0.31, 0.31, 2)
    (('99', '100'), None)
    """
    if low is None or high is None or high - low < _NOISE:
        return None
    unit = scale * 10**places
    ends = round(low * unit), round(high * unit)
    least, most = ends if ends[0] < ends[1] else (math.floor(low * unit), math.ceil(high * unit))
    return f"{least / 10**places:.{places}f}", f"{most / 10**places:.{places}f}"


def _passing(totals: Iterable[tuple[float, float]]) -> float | None:
    share = 1.0
    for passed, judged in totals:
        if not judged:
            return None
        if not (share := share * passed / judged):
            break
    return share


def _variance(squared_moves: float, sources: int) -> float:
    return max(squared_moves, 0) * (sources - 1) / sources


def _wilson(share: float, n: float) -> Interval:
    centre = (share * n + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Interval(share, centre - margin if share else 0.0, centre + margin if share < 1 else 1.0)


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
