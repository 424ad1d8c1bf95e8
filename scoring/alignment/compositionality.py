"""What the pairs of one level are made of on a lower level: Figure 3 of Benikova and Zesch."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from scoring.alignment.shape import GRADES, NO_LINK, AlignedPair, Alignment, Span, links_between, spans_at

_EVENT_LABELS = (*GRADES, NO_LINK)
_ELEMENT_LABELS = (*GRADES, "antonym", NO_LINK)
_COLUMNS = {
    "single_event_sentences_by_event": _EVENT_LABELS,
    "multi_event_sentences_by_event": _EVENT_LABELS,
    "sentences_by_element": _ELEMENT_LABELS,
    "events_by_element": _ELEMENT_LABELS,
}


@dataclass(frozen=True)
class CompositionRow:
    label: str  # on the upper level
    count: int  # upper pairs with that label
    shares: dict[str, float]  # lower label -> its mean share within those pairs; adds up to 1


@dataclass(frozen=True)
class CompositionTable:
    columns: tuple[str, ...]
    rows: list[CompositionRow]  # only labels that occur


def compositionality_tables(pairs: Iterable[AlignedPair]) -> dict[str, CompositionTable]:
    """Four tables by name. Every annotator's alignment counts once."""
    found: dict[tuple[str, str], list[Counter[str]]] = defaultdict(list)
    for pair in pairs:
        for alignment in pair.alignments.values():
            for table, label, parts in _compositions(alignment):
                if parts.total():
                    found[table, label].append(parts)
    return {
        table: CompositionTable(
            columns,
            [_row(label, found[table, label], columns) for label in _EVENT_LABELS if found[table, label]],
        )
        for table, columns in _COLUMNS.items()
    }


def _row(label: str, wholes: list[Counter[str]], columns: tuple[str, ...]) -> CompositionRow:
    shares = {column: fmean(parts[column] / parts.total() for parts in wholes) for column in columns}
    return CompositionRow(label, len(wholes), shares)


def _compositions(alignment: Alignment) -> Iterator[tuple[str, str, Counter[str]]]:
    sentences, events, elements = (
        [spans_at(alignment, level, side) for side in "ab"] for level in ("sentence", "event", "element")
    )
    label = next((link["label"] for link in links_between(alignment, *sentences)), NO_LINK)
    size = "multi" if max(map(len, events)) > 1 else "single"
    yield f"{size}_event_sentences_by_event", label, _parts(alignment, *events)
    yield "sentences_by_element", label, _parts(alignment, *elements)

    linked = {(link["source"], link["target"]): link["label"] for link in links_between(alignment, *events)}
    taken = {event for ends in linked for event in ends}
    left, right = ([span["id"] for span in side if span["id"] not in taken] for side in events)
    for ends, label in (dict.fromkeys(product(left, right), NO_LINK) | linked).items():
        members = ([span for span in side if span["event"] in ends] for side in elements)
        yield "events_by_element", label, _parts(alignment, *members)


def _parts(alignment: Alignment, left: list[Span], right: list[Span]) -> Counter[str]:
    """The labels of the links between two groups. Unlinked spans pair off as "none"."""
    links = links_between(alignment, left, right)
    parts = Counter(link["label"] for link in links)
    parts[NO_LINK] = max(
        len(left) - len({link["source"] for link in links}),
        len(right) - len({link["target"] for link in links}),
    )
    return parts
