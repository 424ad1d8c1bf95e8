"""Tables of figures as text, for a page, the card and LaTeX alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from acquisition.reports import shapes
from scoring.intervals import printed_bounds


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""
    holds_zero: bool = False  # of the interval of a difference
    bare: bool = False  # a difference that has no interval
    texts: str = field(default="", compare=False)  # the query of the page that lists the texts behind it

    @property
    def detail(self) -> str:
        return f"{self.interval}, n.s." if self.holds_zero else self.interval

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.interval else self.value


EMPTY = Cell("–")


class Table(NamedTuple):
    names: list[str]
    rows: list[tuple[str, list[Cell]]]
    notes: list[str]

    @property
    def text(self) -> list[list[str]]:
        """The header and then the rows."""
        return [["", *self.names], *([label, *map(str, cells)] for label, cells in self.rows)]


def number(value: int | None) -> Cell:
    return EMPTY if value is None else Cell(f"{value:,}")


def mean(found: shapes.Mean | None, places: int, scale: int = 1) -> Cell:
    if found is None:
        return EMPTY
    bounds = printed_bounds(found["low"], found["high"], places, scale)
    return Cell(f"{scale * found['mean']:.{places}f}", "–".join(bounds or ()))


def difference(found: shapes.Mean | None, places: int, scale: int = 1) -> Cell:
    """With signs. A bound that rounds to zero keeps its own, which tells on which side of zero it lies."""
    if found is None:
        return EMPTY
    value = f"{scale * found['mean']:+.{places}f}"
    value = value if float(value) else value[1:]
    low, high = found["low"], found["high"]
    if low is None or high is None or not (bounds := printed_bounds(low, high, places, scale)):
        return Cell(value, bare=True)
    ends = (f"{'-' if exact < 0 else '+'}{end.lstrip('-')}" for exact, end in zip((low, high), bounds, strict=True))
    return Cell(value, " to ".join(ends), holds_zero(found))


def about_differences(lines: Iterable[Iterable[Cell]]) -> Iterator[str]:
    found = [cell for line in lines for cell in line]
    if any(cell.holds_zero for cell in found):
        yield "“n.s.” marks an interval that includes zero, which is no evidence of a difference."
    if any(cell.bare for cell in found):
        yield "A difference without an interval rests on one source, or is the same on all."


def holds_zero(found: shapes.Mean) -> bool:
    return found["low"] is not None and found["high"] is not None and found["low"] <= 0 <= found["high"]
