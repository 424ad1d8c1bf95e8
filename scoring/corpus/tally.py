"""Summaries of a stream that take the same memory however long the stream is."""

import math
import random
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Tally:
    """The mean, spread and histogram of numbers. The end bins also take whatever lies beyond them."""

    def __init__(self, top: float = 1.0, bins: int = 10) -> None:
        self._top = top
        self._counts = [0] * bins
        self._sum = self._squares = 0.0
        self._min, self._max = math.inf, -math.inf

    def add(self, value: float) -> None:
        bins = len(self._counts)
        # The nudge keeps a value that lies on an edge, such as 1 - 0.9, out of the bin below.
        self._counts[int(min(max(0, value * bins / self._top + 1e-9), bins - 1))] += 1
        self._sum += value
        self._squares += value * value
        self._min, self._max = min(self._min, value), max(self._max, value)

    def summary(self) -> dict[str, Any] | None:
        count, bins = sum(self._counts), len(self._counts)
        if not count:
            return None
        mean = self._sum / count
        return {
            "count": count,
            "mean": mean,
            "sd": math.sqrt(max(0.0, self._squares / count - mean * mean)),
            "min": self._min,
            "max": self._max,
            "histogram": {
                "edges": [self._top * i / bins for i in range(bins + 1)],
                "counts": list(self._counts),
            },
        }


class Sample(Generic[T]):
    """A uniform sample of at most `size` items. The same stream always gives the same sample."""

    def __init__(self, size: int) -> None:
        self._items: list[T] = []
        self.seen = 0
        self._size = size
        self._random = random.Random(0)

    def add(self, item: T) -> None:
        self.seen += 1
        if len(self._items) < self._size:
            self._items.append(item)
        elif (slot := self._random.randrange(self.seen)) < self._size:
            self._items[slot] = item

    def draw(self, cost: Callable[[T], int], budget: int) -> list[T]:
        """The items in a random order, up to the one whose cost uses up the budget."""
        drawn = []
        for item in random.Random(0).sample(self._items, len(self._items)):
            drawn.append(item)
            budget -= cost(item)
            if budget <= 0:
                break
        return drawn
