"""The JSON shape of one annotator's alignment of a pair."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

LEVELS = ("sentence", "event", "element")
ROLES = ("verb", "argument", "negation", "modal")
GRADES = ("same_wording", "sure", "unsure")
# These tie a word to the verb that it modifies. Every other link runs from side a to side b.
MODIFIERS = ("negation", "modal")
LABELS = (*GRADES, "antonym", *MODIFIERS)
NO_LINK = "none"


class Span(TypedDict):
    id: str
    level: str
    side: str
    ranges: list[list[int]]  # rising [start, end) in code points, so that text[start:end] is the piece
    role: NotRequired[str]  # elements only
    event: NotRequired[str | None]  # elements only; None if an imported element lies in no event


class Link(TypedDict):
    source: str
    target: str
    label: str


class Alignment(TypedDict):
    spans: list[Span]
    links: list[Link]


@dataclass(frozen=True)
class AlignedPair:
    """Two texts, with each annotator's alignment under that annotator's name."""

    a: str
    b: str
    alignments: dict[str, Alignment]

    def text(self, side: str) -> str:
        return self.a if side == "a" else self.b


def spans_at(alignment: Alignment, level: str, side: str) -> list[Span]:
    return [span for span in alignment["spans"] if span["level"] == level and span["side"] == side]


def links_between(alignment: Alignment, left: list[Span], right: list[Span]) -> list[Link]:
    sources, targets = {span["id"] for span in left}, {span["id"] for span in right}
    return [link for link in alignment["links"] if link["source"] in sources and link["target"] in targets]
