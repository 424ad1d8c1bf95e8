"""What a HIT's page shows."""

from typing import Any, Literal, TypedDict

TEXTS: tuple[Literal["input", "a", "b"], ...] = ("input", "a", "b")


class Payload(TypedDict, total=False):
    input: str  # the text to rewrite or, in a comparison, the original
    a: str  # the texts to judge
    b: str
    scales: list[str]  # what is rated beside the meaning
    proposals: dict[str, Any]  # for an alignment, the events that a parser found in each text
    # What the writer of a collected pair is asked for.
    phenomenon: str
    rating_band: str
    overlap_band: str
    # Each of these three is a list of [label, value]: beside `input`, beside `a` and `b`, and the same for judges only.
    context: list[list[str]]
    pair_context: list[list[str]]
    judge_context: list[list[str]]
    keep: list[list[str]]  # the values that a rewrite must hold, each with the fields of `kept_values.Value`
    check_roles: bool  # remind the judge that values can change places
    taboo: list[str]  # the words that a rewrite must not hold
    taboo_language: str
    lines: bool  # the rewrite may have several lines, even if `input` has one
