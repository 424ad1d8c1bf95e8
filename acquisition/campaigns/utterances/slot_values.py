"""Slot markup, and the values that a source's paraphrases must keep."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypedDict

from acquisition.models import Campaign, Chain
from hits.kinds import kept_values
from hits.kinds.kept_values import Value

NUMBER = "number"  # the name of what `keep_numbers` keeps
_MARKUP = {
    # [Paris](city), [Paris](city:synonym), [Paris]{"entity": "city", "role": "to"}, or a list of such objects.
    "rasa": re.compile(r"\[(?P<value>[^\[\]]+)\](?P<tag>\((?P<name>[^:()]+)(?::[^)]+)?\)|\{[^{}]+\}|\[\{[^\]]+\}\])"),
    "massive": re.compile(r"\[(?P<name>[\w.-]+) ?: (?P<value>[^\[\]]+)\]"),
}


class Kept(NamedTuple):
    name: str
    tag: str  # as Rasa writes it after the value; empty for a number
    span: tuple[int, int]
    value: Value


class Source(NamedTuple):
    text: str  # without markup
    kept: tuple[Kept, ...]

    @property
    def values(self) -> list[Value]:
        return [each.value for each in self.kept]

    def wording(self, text: str) -> str:
        """What divergence is measured on: the source or a paraphrase, without the values."""
        return kept_values.without(self.values, text)

    def found_in(self, paraphrase: str) -> list[Kept]:
        """Each value that the paraphrase has, with its span there, from left to right."""
        places = zip(self.kept, kept_values.locate(self.values, paraphrase), strict=True)
        return sorted((each._replace(span=span) for each, span in places if span), key=lambda each: each.span)


class Slot(TypedDict):
    name: str
    value: str
    start: int
    end: int


def as_slots(paraphrase: str, found: Iterable[Kept]) -> list[Slot]:
    return [Slot(name=name, value=paraphrase[start:end], start=start, end=end) for name, _, (start, end), _ in found]


def of(campaign: Campaign, chain: Chain) -> Source:
    return read(campaign, chain.marked or chain.source)


def read(campaign: Campaign, marked: str) -> Source:
    return parse(marked, campaign.slots, campaign.keep_numbers) if campaign.keeps_values else Source(marked, ())


def plain(campaign: Campaign, marked: str) -> str:
    """The text as workers see it."""
    return marked if campaign.slots == Campaign.Slots.NONE else _places(marked, campaign.slots, False)[0]


def source_wording(campaign: Campaign, marked: str) -> str:
    """A source without its values. Their places are known, so this is far quicker than `Source.wording`."""
    text, found = _places(marked, campaign.slots, campaign.keep_numbers)
    edges = [0, *(edge for _, _, span in found for edge in span), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@lru_cache(maxsize=4096)
def parse(marked: str, syntax: str, numbers: bool = False) -> Source:
    """Markup that is not well formed stays in the text."""
    text, found = _places(marked, syntax, numbers)
    kept = (Kept(name, tag, span, kept_values.value_at(text, span, is_number=not tag)) for name, tag, span in found)
    return Source(text, tuple(kept))


def _places(marked: str, syntax: str, numbers: bool) -> tuple[str, list[tuple[str, str, tuple[int, int]]]]:
    """The text without markup, and each value's name, tag and span, from left to right."""
    text, done, found = "", 0, []
    for match in _MARKUP[syntax].finditer(marked) if syntax in _MARKUP else ():
        inner, name = match["value"], _name(match)
        if name and inner.strip():
            text += marked[done : match.start()]
            span = (len(text) + len(inner) - len(inner.lstrip()), len(text) + len(inner.rstrip()))
            tag = match.groupdict().get("tag", f"({name})")
            found.append((name, tag.replace(match["name"], name, 1) if match["name"] else tag, span))
            text, done = text + inner, match.end()
    text += marked[done:]
    in_slots = {place for _, _, span in found for place in range(*span)}
    for number in kept_values.NUMBER.finditer(text) if numbers else ():
        if in_slots.isdisjoint(range(*number.span())):
            found.append((NUMBER, "", number.span()))
    return text, sorted(found, key=lambda each: each[2])


def is_broken(text: str) -> bool:
    """Whether a text still seems to have markup after `parse`. A bracket alone, as in "[sic]", is just text."""
    return text.count("[") != text.count("]") or bool(re.search(r"\][({]|\[[\w.-]+ ?:", text))


def mark(text: str, found: Sequence[Kept]) -> str | None:
    """In Rasa's syntax. It has no escapes, so this is None if the text's own brackets would be misread."""
    marked, done = "", 0
    for name, tag, (start, end), _ in found:
        marked, done = f"{marked}{text[done:start]}[{text[start:end]}]{tag or f'({name})'}", end
    marked += text[done:]
    if "[" in text or "]" in text:
        read_back = parse(marked, "rasa")
        is_open = re.search(r"\[[^\]]*(\[|\Z)", text)  # Rasa would start the next value there
        if is_open or is_broken(text) or (read_back.text, len(read_back.kept)) != (text, len(found)):
            return None
    return marked


def _name(match: re.Match[str]) -> str:
    if match["name"]:
        return match["name"].strip().strip("\"'“”‘’")
    try:
        said = json.loads(match["tag"])
    except (ValueError, RecursionError):
        return ""
    name = (said[0] if isinstance(said, list) else said).get("entity")
    return name if isinstance(name, str) and name.isprintable() else ""


def syntax_of(texts: Sequence[str]) -> str:
    """The markup that most of these texts have, or "none" if hardly any has one."""
    counts = {syntax: sum(bool(markup.search(text)) for text in texts) for syntax, markup in _MARKUP.items()}
    best = max(counts, key=lambda syntax: counts[syntax])
    return best if counts[best] * 20 > len(texts) else "none"
