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
