from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Point(NamedTuple):
    """A value at a label, with its interval if it has one. A value of None leaves a gap."""

    x: str | int | float
    y: float | None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    dashed: bool = False
    reference: bool = False  # drawn in grey, as something to compare with
