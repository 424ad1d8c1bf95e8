"""How far annotators agree on the links of each level."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from scoring.agreement import cohen_kappa
from scoring.alignment.shape import (
    LABELS,
    LEVELS,
    NO_LINK,
    AlignedPair,
    Alignment,
    Span,
    links_between,
    spans_at,
)

_Unit = frozenset[int]


@dataclass(frozen=True)
class LevelAgreement:
    """A figure is None where it is undefined: no links, or one label throughout."""

    items: int  # possible links on which two annotators were compared
    kappa: float | None  # over the labels, "none" included
    f: float | None  # whether there is a link
    f_labelled: float | None  # whether there is a link with the same label


def agreement_by_level(pairs: Iterable[AlignedPair]) -> dict[str, LevelAgreement]:
    """Cohen's kappa and F for each level, pooled over every two annotators of each pair.

    With more than two annotators in all, nobody is the first rater, so kappa counts each comparison in both orders.
    """
    annotators: set[str] = set()
    compared: dict[str, list[tuple[str, str]]] = {level: [] for level in LEVELS}
    for pair in pairs:
        annotators.update(pair.alignments)
        for first, second in combinations(sorted(pair.alignments), 2):
            for level in LEVELS:
                compared[level] += _compare(pair, pair.alignments[first], pair.alignments[second], level)
    return {level: _summarise(labels, both_orders=len(annotators) > 2) for level, labels in compared.items()}


def _summarise(labels: list[tuple[str, str]], *, both_orders: bool) -> LevelAgreement:
    rated = labels + [(second, first) for first, second in labels] if both_orders else labels
    links = sum((first != NO_LINK) + (second != NO_LINK) for first, second in labels)
    shared = [first == second for first, second in labels if NO_LINK not in (first, second)]
    return LevelAgreement(
        items=len(labels),
        kappa=cohen_kappa([first for first, _ in rated], [second for _, second in rated]),
        f=2 * len(shared) / links if links else None,
        f_labelled=2 * sum(shared) / links if links else None,
    )


def _compare(pair: AlignedPair, first: Alignment, second: Alignment, level: str) -> Iterator[tuple[str, str]]:
    """Both labels for each unit of side a with each unit of side b, whoever marked them."""
    left, right = (_units(pair.text(side), (first, second), level, side) for side in "ab")
    one, other = _labels(first, level, left[0], right[0]), _labels(second, level, left[1], right[1])
    rows, columns = ({unit for own in side for unit in own.values()} for side in (left, right))
    if level == "sentence":
        rows = columns = {frozenset()}
    for cell in product(rows, columns):
        yield one.get(cell, NO_LINK), other.get(cell, NO_LINK)


def _labels(
    alignment: Alignment, level: str, left: dict[str, _Unit], right: dict[str, _Unit]
) -> dict[tuple[_Unit, _Unit], str]:
    links = links_between(alignment, spans_at(alignment, level, "a"), spans_at(alignment, level, "b"))
    # Events can share an argument, so one cell can hold several links: the closest label stands.
    links.sort(key=lambda link: LABELS.index(link["label"]), reverse=True)
    return {(left[link["source"]], right[link["target"]]): link["label"] for link in links}


def _units(text: str, alignments: tuple[Alignment, ...], level: str, side: str) -> list[dict[str, _Unit]]:
    """For each annotator, span id -> what makes it the same span as another annotator's.

    That is its letters and digits. An event is known by its verb instead, since annotators who
    mean one event often differ on where it ends; without a verb it borrows that of an equal span.
    """
    words = [
        {
            span["id"]: frozenset() if level == "sentence" else _letters(text, span)
            for span in spans_at(alignment, level, side)
        }
        for alignment in alignments
    ]
    if level != "event":
        return words
    verbs = [_verbs(text, alignment, side) for alignment in alignments]
    borrowed = {own[event]: verb for own, found in zip(words, verbs, strict=True) for event, verb in found.items()}
    return [
        {event: found.get(event) or borrowed.get(letters, letters) for event, letters in own.items()}
        for own, found in zip(words, verbs, strict=True)
    ]


def _verbs(text: str, alignment: Alignment, side: str) -> dict[str, _Unit]:
    verbs: dict[str, _Unit] = {}
    for span in spans_at(alignment, "element", side):
        if span["role"] == "verb" and (event := span["event"]):
            verbs[event] = verbs.get(event, frozenset()) | _letters(text, span)
    return verbs


def _letters(text: str, span: Span) -> _Unit:
    covered = [index for start, end in span["ranges"] for index in range(start, end)]
    return frozenset([index for index in covered if text[index].isalnum()] or covered)
