"""The shape of a campaign's report. `docs/reports.md` defines each figure. Amounts are decimal strings."""

from typing import Any, NotRequired, TypedDict

from scoring.breakdown import Breakdown
from scoring.intervals import Interval

PLACES = 9


class Mean(TypedDict):
    """A mean or a share, with its 95% interval over sources. One source gives no bounds."""

    mean: float
    low: float | None
    high: float | None


class Counts(TypedDict):
    written: int
    accepted: int
    advanced: int
    statuses: dict[str, int]


class Divergence(TypedDict):
    pinc: float | None
    bleu_divergence: float | None
    lesk_divergence: float | None
    intervals: dict[str, list[float] | None]


class Round(Counts, Divergence):
    round: int
    averaged: int  # the paraphrases that the means are over
    cost: str
    saw_source: int  # of those written in a later round: their writer had been shown the source
    best: Mean | None  # of each chain's most divergent paraphrase


class Gain(TypedDict):
    """A round less round 1, source by source. A figure that no source has is None."""

    round: int
    cost: str  # of this round
    sources: int  # those behind the two scores
    pinc: Mean | None
    lesk_divergence: Mean | None
    ngram_distance: Mean | None
    ngram_distance_sources: int
    acceptance: Mean | None
    acceptance_sources: int
    top_up_texts: int  # among the texts of round 1 that are behind the two scores


class Crowd(TypedDict):
    origin: str | None  # human, simulated or mixed
    workers: dict[str, int]  # by trust


class Completion(TypedDict):
    chains: dict[str, int]  # open, or by how they ended
    progress: float


class Cost(TypedDict):
    currency: str
    spent: str
    outside_rounds: str
    budget: str | None
    per_accepted: str | None
    by_use: dict[str, str]
    machines: NotRequired[str]  # the part of `outside_rounds` that went on their tokens and on judging their texts
    overdrawn: NotRequired[str]  # tokens that a full budget had no room for, and which `spent` leaves out


class Agreement(TypedDict):
    alpha: float | None
    items: int  # those that alpha is from
    votes: int  # all that count


class LengthBin(TypedDict):
    ratio: float
    count: int


class Length(TypedDict):
    mean_ratio: float | None
    histogram: list[LengthBin]


class Difference(TypedDict):
    """A system less people, each figure on the sources where both have it."""

    sources: int  # that both rewrote
    grammatical: Mean | None
    equivalent: Mean | None
    acceptance: Mean | None
    rounds: list[dict[str, Any]]
    ngram_distance: Mean | None
    length_kept: Mean | None
    cost_per_accepted: Mean | None


class Compared(Completion):
    """People, or one system. `docs/machines.md` defines each figure."""

    id: int | None  # the system's
    name: str
    origin: str | None
    kind: str  # people, writer or uploaded
    dropped: bool
    sources: int
    open_chains: int
    written: int
    unusable: int  # replies and uploaded rows that gave no text
    accepted: int
    statuses: dict[str, int]
    verdicts: dict[str, dict[str, int]]  # by kind of vote, the texts with a yes and with a no
    ruled: int  # texts with a researcher's ruling
    votes: int  # the counted ones
    shared_votes: int  # those of them whose judges also voted on people's texts
    grammatical: Mean | None
    equivalent: Mean | None
    acceptance: Mean | None
    rounds: list[dict[str, Any]]
    diversity: dict[str, Any]
    length_kept: Mean | None
    cost: str
    cost_per_accepted: Mean | None
    difference: Difference | None  # None for people
    writer: dict[str, Any] | None


class Report(Crowd, Completion, Counts):
    """All is of people's chains and texts, but for `progress`, `cost`, `workers`, `machines` and `systems`."""

    sources: int
    state: str
    metric: str
    basis: str  # accepted or written: which paraphrases the means are over
    funnel: dict[str, int]
    entry: dict[str, int]  # the accepted paraphrases, by how they were entered
    not_equivalent_only: int  # rejected for their meaning, with no verdict on grammar
    cost: Cost
    rounds: list[Round]
    gain: list[Gain]
    agreement: dict[str, Agreement]  # by kind of vote
    length: Length
    diversity: NotRequired[Breakdown]  # in every finished report
    systems: NotRequired[list[Compared]]  # these two only if the campaign has any
    machines: NotRequired[Completion]  # of those that were not dropped


def mean(found: Interval | None) -> Mean | None:
    if found is None:
        return None
    low, high = (None if bound is None else round(bound, PLACES) for bound in (found.low, found.high))
    return {"mean": round(found.value, PLACES), "low": low, "high": high}


def divergence(figures: Divergence, column: str) -> float | None:
    """The mean of `pinc`, `bleu_divergence` or `lesk_divergence`."""
    return figures[column]  # type: ignore[literal-required]
