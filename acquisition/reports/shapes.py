"""The shape of a campaign's report. `docs/dashboard.md` defines each figure. Amounts are decimal strings."""

from typing import Any, NotRequired, TypedDict

from scoring._breakdown import Breakdown


class Mean(TypedDict):
    """With its 95% interval."""

    mean: float
    low: float
    high: float


class Counts(TypedDict):
    written: int
    accepted: int
    advanced: int
    statuses: dict[str, int]


class Divergence(TypedDict):
    averaged: int  # the paraphrases that the means are over
    pinc: float | None
    bleu_divergence: float | None
    lesk_divergence: float | None
    intervals: dict[str, list[float] | None]


class Round(Counts, Divergence):
    round: int
    cost: str
    best: Mean | None  # of each chain's most divergent paraphrase


class Crowd(TypedDict):
    origin: str | None  # human, simulated or mixed
    workers: dict[str, int]  # by trust


class Chains(TypedDict):
    sources: int
    chains: dict[str, int]  # open, or by how they ended
    progress: float


class Cost(TypedDict):
    currency: str
    spent: str
    outside_rounds: str
    budget: str | None
    per_accepted: str | None
    by_use: dict[str, str]
    machines: NotRequired[str]  # the part of `outside_rounds` that went on judging their texts


class Agreement(TypedDict):
    alpha: float | None
    items: int
    votes: int


class LengthBin(TypedDict):
    ratio: float
    count: int


class Length(TypedDict):
    mean_ratio: float | None
    histogram: list[LengthBin]


class _Compared(TypedDict):
    """People, or one system. `docs/machines.md` defines each figure."""

    name: str
    origin: str | None
    kind: str  # people, writer or uploaded
    dropped: bool
    sources: int
    open_chains: int
    written: int
    accepted: int
    statuses: dict[str, int]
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
    writer: dict[str, Any] | None


class Report(Crowd, Chains, Counts):
    state: str
    metric: str
    basis: str  # accepted or written: which paraphrases the means are over
    funnel: dict[str, int]
    cost: Cost
    rounds: list[Round]
    agreement: dict[str, Agreement]  # by kind of vote
    length: Length
    diversity: NotRequired[Breakdown]  # left out only where a dashboard does not show it
    systems: NotRequired[list[_Compared]]  # only if the campaign has any


def divergence(figures: Divergence, column: str) -> float | None:
    """The mean of `pinc`, `bleu_divergence` or `lesk_divergence`."""
    return figures[column]  # type: ignore[literal-required]
