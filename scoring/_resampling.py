"""95% intervals for ratios of sums, by resampling the clusters that the observations come in."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from scoring.intervals import Interval

K = TypeVar("K")
RESAMPLES = 1000


def ratio_intervals(sums: Mapping[K, Mapping[int, Sequence[float]]]) -> dict[K, Interval]:
    """Each figure has, by cluster, a numerator and a denominator. One whose denominators are all 0 is left out.

    These are percentile intervals, from seeded draws. A draw with nothing to divide by is passed over.

    >>> ratio_intervals({"share": {1: (1, 2), 2: (2, 4)}})
    {'share': Interval(value=0.5, low=0.5, high=0.5)}
    """
    import numpy  # slow to import

    found = {}
    for figure, clusters in sums.items():
        pairs = numpy.array([clusters[key] for key in sorted(clusters)], dtype=float).reshape(-1, 2)
        if not pairs[:, 1].any():
            continue
        chance, size = numpy.random.RandomState(0), len(pairs)  # the one generator whose stream numpy keeps fixed
        at_once = max(1, 2**20 // size)
        draws = (
            chance.randint(size, size=(min(at_once, RESAMPLES - done), size)) for done in range(0, RESAMPLES, at_once)
        )
        above, below = numpy.hstack([[side[drawn].sum(axis=1) for side in pairs.T] for drawn in draws])
        low, high = numpy.percentile(above[below > 0] / below[below > 0], [2.5, 97.5])
        found[figure] = Interval(float(pairs[:, 0].sum() / pairs[:, 1].sum()), float(low), float(high))
    return found
