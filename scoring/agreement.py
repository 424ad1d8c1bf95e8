"""Agreement between raters beyond chance: 1 is perfect, 0 is chance, None is undefined."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Literal

# The summed distance over all ordered pairs of some values, given how often each value occurs.
_Disagreement = Callable[[Counter[Any]], float]


def alpha(units: Iterable[Iterable[Hashable]], level: Literal["nominal", "interval"] = "nominal") -> float | None:
    """Krippendorff's alpha. A unit is the values that one item got; None among them is a missing value.

    Undefined when no item has two values, or when those items all have one and the same value.

    >>> alpha([["yes", "yes"], ["no", "no", "no"], ["yes"]])
    1.0
    """
    if level not in _LEVELS:
        raise ValueError(f"level must be nominal or interval, not {level!r}")
    tallies = (Counter(value for value in unit if value is not None) for unit in units)
    return _alpha(((tally, 1) for tally in tallies), _LEVELS[level])


def alpha_from_counts(rows: Iterable[tuple[int, int, int]]) -> float | None:
    """Nominal alpha from rows of (yes votes, no votes, number of items with those votes)."""
    return _alpha(((Counter(yes=yes, no=no), items) for yes, no, items in rows), _nominal)


def cohen_kappa(a: Sequence[Hashable], b: Sequence[Hashable]) -> float | None:
    """Cohen's kappa for two raters' labels of the same items. Undefined when only one label occurs."""
    if len(a) != len(b):
        raise ValueError(f"both raters must label the same items, but they gave {len(a)} and {len(b)} labels")
    agreed = len(a) * sum(first == second for first, second in zip(a, b, strict=True))
    labels = Counter(b)
    by_chance = sum(times * labels[label] for label, times in Counter(a).items())
    pairs = len(a) ** 2
    return (agreed - by_chance) / (pairs - by_chance) if by_chance < pairs else None


def _alpha(tallies: Iterable[tuple[Counter[Any], int]], disagreement: _Disagreement) -> float | None:
    observed = 0.0
    pooled: Counter[Any] = Counter()
    for tally, items in tallies:
        if (size := tally.total()) > 1:
            observed += items * disagreement(tally) / (size - 1)
            pooled.update({value: items * times for value, times in tally.items()})
    if len(+pooled) < 2:
        return None
    expected = disagreement(pooled) / (pooled.total() - 1)
    return 1 - observed / expected if expected else None


def _nominal(tally: Counter[Any]) -> float:
    return tally.total() ** 2 - sum(times**2 for times in tally.values())


def _interval(tally: Counter[Any]) -> float:
    size = tally.total()
    mean = math.fsum(value * times for value, times in tally.items()) / size
    return 2 * size * math.fsum(times * (float(value) - mean) ** 2 for value, times in tally.items())


_LEVELS: dict[str, _Disagreement] = {"nominal": _nominal, "interval": _interval}
