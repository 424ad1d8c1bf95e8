"""Slots that a file keeps beside its texts: as BIO tags, as pieces or as offsets. All end as Rasa's markup."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from typing import Any

from acquisition.reading.errors import ReadError, listed

SLOT_COLUMNS = ("entities", "slots", "spans")

_TAGGED = re.compile(r"(?:(?:\S+\t)+|(?:\S+ +){1,3})(?:O|[BIESLU]-\S+)\s*")
_COMMENT = re.compile(r"#\s*([\w.-]+)\s*[=:][ ]?([^\t]*)")
_ESCAPE = re.compile(r"\A\\(?=\\*(?:#|-DOCSTART-))")  # as in our own corpus.conll


def is_conll(suffix: str, lines: Sequence[str]) -> bool:
    tokens = [line for line in lines if not line.startswith("#")]
    is_likely = any(re.search(r"\sB-\S+\s*\Z|\A# text\b", line) for line in lines)
    return suffix in (".conll", ".bio", ".iob") or (is_likely and bool(tokens) and all(map(_TAGGED.fullmatch, tokens)))


def from_conll(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """An utterance is a block of comments, then a token and its tag on each line. An empty line ends it."""
    for _, block in groupby(enumerate(lines, 1), lambda numbered: bool(numbered[1].strip())):
        about, rows, first = dict[str, Any](), [], 0
        for number, line in block:
            first = first or number
            if comment := _COMMENT.fullmatch(line):
                about[comment[1].lower()] = comment[2]
            elif _TAGGED.fullmatch(line):
                rows += [] if line.startswith("-DOCSTART-") else [line.split()]
            elif line.strip() and not line.startswith("#"):
                raise ReadError(f"{listed([line])} is not a token and its BIO tag, as CoNLL needs. Correct it.", number)
        for name in about.keys() & {"text_json", "intent_json"}:
            with suppress(ValueError, RecursionError):
                about[name.removesuffix("_json")] = str(json.loads(about.pop(name)))
        if rows:
            yield first, _utterance(about, rows, first)


def _utterance(about: dict[str, Any], rows: list[list[str]], line: int) -> dict[str, Any]:
    is_numbered = all(len(row) > 2 and row[0] == str(n) for n, row in enumerate(rows, 1))
    if is_numbered and len(rows[0]) == 4 and len({row[2] for row in rows}) == 1:  # xSID has the intent on each line.
        about.setdefault("intent", rows[0][2])
    tokens = [_ESCAPE.sub("", row[is_numbered]) for row in rows]
    if "".join(about.get("text", "").split()) != "".join(tokens):  # Then only the tokens can place the slots.
        about["text"] = " ".join(tokens)
    slots, end, before = list[dict[str, Any]](), 0, ""
    for token, (*_, tag) in zip(tokens, rows, strict=True):
        if (start := about["text"].find(token, end)) < 0:
            raise ReadError(f"The comment's text lacks the token {listed([token])}. Correct it.", line)
        end = start + len(token)
        if tag[0] in "IEL" and tag[2:] == before:
            slots[-1]["end"] = end
        elif tag != "O":
            name, _, role = tag[2:].rpartition(":")
            slots.append({"start": start, "end": end} | ({"entity": name, "role": role} if name else {"entity": role}))
        before = tag[2:]
    return about | {"slots": slots}


def is_in_pieces(item: Any) -> bool:
    """Snips cuts an utterance at its slots."""
    pieces = item.get("data") if isinstance(item, dict) else None
    return isinstance(pieces, list) and all(isinstance(p, dict) and isinstance(p.get("text"), str) for p in pieces)


def has_slot_pieces(items: Iterable[Any]) -> bool:
    return any(is_in_pieces(item) and any("entity" in piece for piece in item["data"]) for item in items)


def joined(item: Any) -> Any:
    if not is_in_pieces(item):
        return item
    texts = [piece["text"] for piece in item["data"]]
    slots = [
        {"start": end - len(piece["text"]), "end": end, "entity": piece.get("slot_name", piece["entity"])}
        for piece, end in zip(item["data"], accumulate(map(len, texts)), strict=True)
        if "entity" in piece
    ]
    return {name: value for name, value in item.items() if name != "data"} | {"text": "".join(texts), "slots": slots}


def marked(text: str, cell: str) -> str | None:
    """`text` with the slots that `cell` lists by their offsets. None if it lists none, and empty if they do not fit."""
    if not (cell.startswith("[") and '"start"' in cell):
        return None
    found, done = "", 0
    try:
        for slot in sorted(json.loads(cell), key=lambda slot: int(slot["start"])):
            start, end = int(slot["start"]), int(slot["end"])
            name = next(slot[key] for key in ("entity", "name", "label", "slot") if key in slot)
            tag = {"entity": name} | {key: slot[key] for key in ("role", "group", "value") if slot.get(key)}
            if str(tag.get("value", text[start:end])) == text[start:end]:
                tag.pop("value", None)
            elif "entity" not in slot or re.match("[A-Za-z]{2}", text[end - 1 : end + 1]):  # Rasa's may be a synonym.
                return ""
            if not done <= start < end <= len(text):
                return ""
            is_plain = len(tag) == 1 and not re.search("[:()]", name)
            after = f"({name})" if is_plain else json.dumps(tag, ensure_ascii=False)
            found, done = f"{found}{text[done:start]}[{text[start:end]}]{after}", end
    except (ValueError, TypeError, LookupError, StopIteration, OverflowError, RecursionError):
        return ""
    return found + text[done:]


def moved(text: str, cell: str) -> str:
    """The slots of a row of our own corpus, which are its paraphrase's, at their places in its source `text`.

    If the source has a value more often than the slots do, nothing is guessed: they stay as they are.
    """
    try:
        slots = json.loads(cell)
        for value, same in groupby(sorted(slots, key=lambda slot: slot["value"]), lambda slot: slot["value"]):
            places = re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE)
            for slot, place in zip(same, places, strict=True):
                slot |= {"start": place.start(), "end": place.end(), "value": place[0]}
    except (ValueError, TypeError, LookupError, RecursionError):
        return cell
    return json.dumps(slots)
