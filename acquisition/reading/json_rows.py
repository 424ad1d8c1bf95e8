"""The rows of a JSON or JSON Lines file, and of other nested data."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from acquisition.reading import limits, utterances
from acquisition.reading.decoding import Content, storable
from acquisition.reading.errors import ReadError, listed
from acquisition.reading.headers import is_sentence, known_names

_Item = tuple[int, Any]  # with its line

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_START = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:\{\s*"|\[\s*["\[]|"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*\Z)))')
_LINE_SUFFIXES = (".jsonl", ".ndjson")
_MOST_JOINED = 1000


class Typed(str):
    """What was no text in its file, as JSON."""


class Nested(Typed):
    """A list or an object, as JSON. It may be kept beside the sentences, but is not one."""


def sentence(cell: str, column: str, line: int, path: str = "") -> str:
    """`cell`, unless the file had a list or an object there. `path` led to its row."""
    if isinstance(cell, Nested) and cell in ("[]", "{}"):
        return ""
    if isinstance(cell, Nested):
        here = f"{path}.{column}" if path else column
        paths = inside(here, cell) if cell[0] == "{" else [here]
        paths = [] if column.startswith("Column ") else paths  # That is our name for a place in a list.
        raise ReadError(f"{listed([column])} holds a list or an object, not a text.", line, "path", paths)
    return cell


def inside(column: str, cell: str | None) -> list[str]:
    """The dotted names of what a list or an object holds, or else the column's own."""
    value = json.loads(cell) if isinstance(cell, Nested) else {}
    members = enumerate(value) if isinstance(value, list) else value.items()
    return [f"{column}.{name}" for name, member in islice(members, 50) if member != []] or [column]


def is_json(suffix: str, lines: Sequence[str]) -> bool:
    start = "\n".join(filter(None, _uncommented(lines[:20])))
    if suffix in (".json", *_LINE_SUFFIXES):
        return bool(start)
    return start.strip() == "[]" or bool(_START.match(start))


def fields(line: int, item: Any, dotted: Iterable[str]) -> dict[str, str]:
    """`dotted` are columns that may lie inside others, such as `translation.en`."""
    if not isinstance(item, dict) or len(item) > limits.COLUMNS:
        if not isinstance(item, str | list | dict):
            raise ReadError(f"{listed([str(item)])} is not a sentence or an object. Remove it.", line)
        limits.check(0 if isinstance(item, str) else len(item), limits.COLUMNS, "columns", line)
        item = {"text": item} if isinstance(item, str) else {f"Column {n}": value for n, value in enumerate(item, 1)}
    cells = {name: value if type(value) is str else _text(value) for name, value in item.items()}
    for name in dotted:
        found = [] if name in cells else list(islice(_along(item, name, {}), 2))
        if len(found) == 1 and isinstance(found[0], dict):  # A list's member lies under the name of its list.
            for last in (name.rpartition(".")[2], re.sub(r"(\.\d+)+\Z", "", name).rpartition(".")[2]):
                if last in found[0]:
                    cells.setdefault(name, _text(found[0][last]))
    storable("".join((*cells, *cells.values())), line)
    return cells


def _along(value: Any, path: str, above: dict[str, Any], name: str = "") -> Iterator[Any]:
    """The rows at a dotted path, through any lists on the way. Each keeps the plain fields of the objects above it."""
    step = path.partition(".")[0]
    if isinstance(value, list) and step.isdecimal() and len(step) < 9:
        for member in value[int(step) :][:1]:
            yield from _along(member, path.partition(".")[2], above, name)
    elif isinstance(value, list):
        for member in value:
            yield from [member] if isinstance(member, list) and not path else _along(member, path, above, name)
    elif not path:
        yield above | (value if isinstance(value, dict) else {name: value})
    elif isinstance(value, dict) and (step := path if path in value else step) in value:
        is_text = isinstance(value[step], str)  # then this object is the row, and all its fields belong to it
        plain = {
            key: field
            for key, field in value.items()
            if key != step and (is_text or not isinstance(field, list | dict))
        }
        yield from _along(value[step], path[len(step) + 1 :], above | plain, step)


def at_path(items: Iterable[_Item], path: str) -> Iterator[_Item]:
    """An item that lacks the path stays as an empty row, so that it is reported."""
    first, found = None, False
    for line, item in items:
        first, empty = first or item, True
        for row in _along(item, path, {}):
            found, empty = True, False
            yield line, row
        if empty:
            yield line, {}
    if not found:
        names = [name for name in first if first[name] != []] if isinstance(first, dict) else []
        raise ReadError(f"Nothing lies at the path {listed([path])}.", None, "path", names)


def _uncommented(lines: Iterable[str]) -> Iterator[str]:
    return ("" if line.lstrip().startswith(("//", "#", "```")) else line for line in lines)


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | dict):
        return Nested(json.dumps(value, ensure_ascii=False, default=str))
    if isinstance(value, bytes):  # Some Parquet writers do not mark their strings. An image is of no use here.
        return "" if b"\0" in value else value.decode(errors="backslashreplace")
    if isinstance(value, int | float):
        return Typed(json.dumps(value) if isinstance(value, bool) else value)
    return str(value)


def is_line_by_line(content: Content) -> bool:
    first = list(islice(filter(str.strip, _uncommented(content.lines())), 2))
    if not first or len(first[0]) > limits.LINE or (len(first) == 1 and content.suffix not in _LINE_SUFFIXES):
        return False
    try:
        item, _ = _decode(first[0].strip(), 0, 1)
    except ReadError:
        return False
    return len(first) > 1 or not (isinstance(item, list) and any(isinstance(value, dict | list) for value in item))


def line_items(content: Content) -> Iterator[_Item]:
    content.check_lines()
    joined = 0  # Files without a final newline leave two items on a line where they were put together.
    for number, line in enumerate(_uncommented(content.lines()), 1):
        at, line = 0, line.strip()
        while at < len(line):
            if at:
                limits.check(joined := joined + 1, _MOST_JOINED, "JSON items that share a line", number)
            item, at = _decode(line, at, number)
            at = _skip(line, at) if at < len(line) else at
            yield number, item


def document(content: Content, path: str) -> list[_Item]:
    """With a path, the items that it starts from."""
    text = "\n".join(_uncommented(content.lines()))
    if content.max_bytes is not None:
        limits.check_json(text)
    items, line, counted = [], 1, 0
    for at, item in _positioned(text, path, content.max_bytes is not None):
        line, counted = line + text.count("\n", counted, at), at
        items.append((line, item))
    return items


def _positioned(text: str, path: str, limited: bool) -> Iterator[_Item]:
    at, count, joined = _skip(text, 0), 0, 0
    while at < len(text):
        value, end = _decode(text, at, 1)
        joined += limited and "\n" not in text[at : _skip(text, end)]
        limits.check(joined, _MOST_JOINED, "JSON items that share a line")
        start, found = (at, value) if isinstance(value, list) else (None, [value])
        if isinstance(value, dict) and not (path and any(_along(value, path, {}))):
            # A path may start at the rows instead of the top, as one does that a question has offered.
            inner = _unwrapped(text, at, value)
            if not path or any(_along(inner[1], path, {})):
                start, found = inner
        limits.check(count := count + len(found) * limited, limits.ROWS, "rows")
        if start is None or text.find("\n", start, end) < 0:
            yield from ((at, item) for item in found)
        else:
            yield from zip(_members(text, start), found, strict=False)
        at = _skip(text, end)


def _unwrapped(text: str, at: int, value: dict[str, Any], above: str = "") -> tuple[int | None, list[Any]]:
    """The rows in an object, and where their list starts: one list, pandas' forms, or else the object itself."""
    lists = {name: items for name, items in value.items() if isinstance(items, list) and items}
    objects = {name: items for name, items in lists.items() if isinstance(items[0], dict)}
    if any(utterances.has_slot_pieces(items[:200]) for items in objects.values()) and "data" not in objects:
        return None, [{"intent": name} | row for name in objects for row in objects[name] if isinstance(row, dict)]
    for name, member in value.items() if len(value) == 1 else ():  # a wrapper round lists of objects
        if isinstance(member, dict) and any(
            isinstance(v, list) and v and isinstance(v[0], dict) for v in member.values()
        ):
            return _unwrapped(text, list(_members(text, at))[-1], member, f"{above}{name}.")
    names, data = lists.get("columns", []), lists.get("data", [])
    if data and all(isinstance(row, list) and len(row) == len(names) > 0 for row in data):
        return None, [dict(zip(map(str, names), row, strict=True)) for row in data]
    if value and all(isinstance(member, dict) for member in value.values()):
        inner = list(dict.fromkeys(name for member in value.values() for name in member))
        limits.check(max(len(inner), len(value)), limits.ROWS, "rows")
        if not (all(map(str.isdigit, inner)) or known_names(list(value)[:1000]) > known_names(inner[:1000])):
            return None, [{"index": index} | row for index, row in value.items()]
        if inner and len(inner) * len(value) <= 2 * sum(map(len, value.values())):  # Columns share their rows.
            return None, [{"index": n} | {name: column.get(n) for name, column in value.items()} for n in inner]
    if not lists and len(value) > 1 and sum(map(is_sentence, keys := list(islice(value, 200)))) * 2 > len(keys):
        return None, [{"text": name, "label": label} for name, label in value.items()]
    if not lists or any(isinstance(value[n], str) and n.lower() in ("text", "sentence", "paraphrase") for n in value):
        return None, [value]
    if len(wrapped := objects or lists) == 1:
        members = _members(text, at)  # names and values in turn
        starts = {_decode(text, name, 1)[0]: start for name, start in zip(members, members, strict=True)}
        return next((starts[name], items) for name, items in wrapped.items())
    is_flat = not any(isinstance(items[0], list | dict) for items in lists.values())
    if is_flat and len(lists) == len(value) and len(lengths := set(map(len, lists.values()))) == 1:
        limits.check(lengths.pop(), limits.ROWS, "rows")
        return None, [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    raise ReadError(
        "The JSON holds several lists.", text.count("\n", 0, at) + 1, "path", (above + name for name in wrapped)
    )


def _members(text: str, at: int) -> Iterator[int]:
    """Where each member of the valid list or object at `at` starts."""
    at = _skip(text, at + 1)
    while text[at] not in "]}":
        yield at
        at = _skip(text, _decode(text, at, 1)[1])


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _decode(text: str, at: int, first_line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, at)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise ReadError(f"The JSON is not valid ({cause}). Correct it.", first_line + error.lineno - 1) from error
    except (RecursionError, ValueError) as error:
        cause = "The JSON nests about 1,000 levels deep, or holds a number of over 4,300 digits. Simplify it."
        raise ReadError(cause, first_line + text.count("\n", 0, at)) from error
