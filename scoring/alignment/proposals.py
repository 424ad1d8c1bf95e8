"""Events proposed from an English dependency parse, for annotators to correct."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from typing import Any, TypedDict

import regex

_MODEL = "en_core_web_sm"
_MAX_CHARACTERS = 10_000
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_COMPLEMENTS = {"dobj", "dative", "attr", "acomp", "oprd", "ccomp", "xcomp"}
_ARGUMENTS = _SUBJECTS | _COMPLEMENTS | {"agent", "prep", "npadvmod"}
# "will" and "shall" only add time, and the paper leaves such auxiliaries out.
_FUTURE = {"will", "shall"}


class ProposedElement(TypedDict):
    role: str
    ranges: list[list[int]]


class ProposedEvent(TypedDict):
    ranges: list[list[int]]
    elements: list[ProposedElement]


def is_available() -> bool:
    """Whether spaCy and its English model are installed. Loads neither."""
    return all(find_spec(name) for name in ("spacy", _MODEL))


def propose_events(text: str) -> list[ProposedEvent]:
    """One event for each full verb, in reading order, with the verb, its arguments and modifiers."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"Events are proposed for at most {_MAX_CHARACTERS:,} characters, not {len(text):,}.")
    if not is_available():
        raise RuntimeError(
            f'Proposing events needs retold[analysis]: pip install ".[analysis]"; python -m spacy download {_MODEL}'
        )
    breaks = [0, *(match.end() for match in regex.finditer(r"\X", text))]
    events: list[ProposedEvent] = []
    for verb in _parser()(text):
        if verb.pos_ not in ("VERB", "AUX") or verb.dep_ in ("aux", "auxpass", "amod", "compound", "prep"):
            continue
        parts = [(role, tokens) for role, tokens in _elements(verb) if tokens]
        if len(parts) > 1 or (parts and verb.dep_ == "ROOT"):
            glue = [child for child in verb.children if child.dep_ in ("aux", "auxpass", "prt")]
            whole = [*glue, *(token for _, tokens in parts for token in tokens)]
            elements = [ProposedElement(role=role, ranges=_ranges(tokens, breaks)) for role, tokens in parts]
            elements.sort(key=lambda element: element["ranges"])
            events.append({"ranges": _ranges(whole, breaks), "elements": elements})
    return events


@cache
def _parser() -> Any:
    import spacy  # an extra, and slow to import

    return spacy.load(_MODEL, exclude=["ner"])


def _elements(verb: Any) -> Iterable[tuple[str, list[Any]]]:
    yield "verb", _trim([verb])
    for child in verb.children:
        if child.dep_ == "neg":
            yield "negation", _trim([child])
        elif child.tag_ == "MD" and child.dep_ == "aux" and child.norm_ not in _FUTURE:
            yield "modal", _trim([child])
        elif child.dep_ in _ARGUMENTS and not _stands_alone(child):
            yield "argument", _trim(list(child.subtree))
    # In "she came and left", the second verb shares the subject of the first.
    head = verb
    while head.dep_ == "conj" and not any(child.dep_ in _SUBJECTS for child in head.children):
        head = head.head
        for child in head.children:
            if child.dep_ in _SUBJECTS:
                yield "argument", _trim(list(child.subtree))


def _stands_alone(clause: Any) -> bool:
    """The parser makes "it rained" a complement in "it rained, so we left", as in "it rained, he said"."""
    between = clause.doc[clause.right_edge.i + 1 : clause.head.i]
    joiners = (token for token in between if token.dep_ == "cc" or token.lower_ == "so")
    return clause.dep_ == "ccomp" and any(token.head == clause.head for token in joiners)


def _trim(tokens: list[Any]) -> list[Any]:
    words = [index for index, token in enumerate(tokens) if not (token.is_punct or token.is_space)]
    return [token for token in tokens[words[0] : words[-1] + 1] if not token.is_space] if words else []


def _ranges(tokens: list[Any], breaks: list[int]) -> list[list[int]]:
    """Join neighbours, and widen to whole characters: spaCy cuts emoji sequences apart."""
    text = tokens[0].doc.text
    ranges: list[list[int]] = []
    for token in sorted(tokens, key=lambda token: token.idx):
        start = breaks[bisect_right(breaks, token.idx) - 1]
        end = breaks[bisect_left(breaks, token.idx + len(token))]
        if ranges and not text[ranges[-1][1] : start].strip():
            ranges[-1][1] = end
        else:
            ranges.append([start, end])
    return ranges
