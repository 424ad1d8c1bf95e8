"""What a kind of job consists of, and the sums that several kinds need."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

from acquisition.downloads import Row
from scoring import agreement, intervals

Figures = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    purpose: str  # for the researcher who chooses a kind
    question: str  # these two are for workers, and are translated
    instructions: str
    columns: tuple[str, ...]  # of a result, beside those that every kind has
    result: Callable[[Row], Row]  # those columns, from one pair's annotations
    figures: Callable[[list[Row]], Figures]  # the report, from the results of the annotated pairs
    compares: bool = False  # a pair has a second paraphrase, `other`
    has_coverage: bool = False  # pairs are counted by phenomenon, rating and overlap
    aligns: bool = False  # it takes WebAnno's files, and a parser proposes events
    is_finding: bool = False  # its results appear on the campaign that the pairs were drawn from
    weight: int = 1  # how long one annotation takes to count, with a rating as 1


class Share(TypedDict):
    """`count` of `n`, with its 95% interval over sources. One source gives no bounds."""

    count: int
    n: int
    share: float
    low: float | None
    high: float | None


def share(rows: list[Row], holds: Callable[[Row], bool]) -> Share | None:
    found = intervals.share_over_sources(intervals.by_source((row["source"], holds(row)) for row in rows))
    count = sum(map(holds, rows))
    return found and {"count": count, "n": len(rows), "share": found.value, "low": found.low, "high": found.high}


def given(row: Row, name: str) -> list[Any]:
    """One field of a result's annotations, where it was filled in."""
    return [annotation[name] for annotation in row["annotations"] if annotation.get(name) is not None]


def majority(votes: list[bool]) -> bool | None:
    """None on a tie."""
    return None if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)


def nominal_alpha(rows: list[Row], field: str) -> float | None:
    return agreement.alpha(given(row, field) for row in rows)
