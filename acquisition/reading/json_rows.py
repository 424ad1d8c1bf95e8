"""The rows of a JSON or JSON Lines file."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from .decoding import Content, storable
from .errors import ReadError, listed
from .headers import known_names

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_START = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:\{\s*"|\[\s*"|"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\]\s*\Z)))')
_LINE_SUFFIXES = (".jsonl", ".ndjson")


class _Nested(str):
    """A list or an object, as JSON. It may be kept beside the sentences, but is not one."""


def sentence(cell: str, column: str, line: int) -> str:
    """`cell`, unless the file had a list or an object there."""
    if isinstance(cell, _Nested):
        raise ReadError(f"{listed([column])} holds a list or an object, not a text. Give each text a row.", line)
    return cell


def is_json(suffix: str, lines: Sequence[str]) -> bool:
    start = "\n".join(filter(None, _uncommented(lines[:20])))
    if suffix in (".json", *_LINE_SUFFIXES):
        return bool(start)
    return start.strip() == "[]" or bool(_START.match(start))


def rows(content: Content) -> Iterator[tuple[int, dict[str, str]]]:
    """Each item's line and fields. A bare string is a field `text`; a list's fields are numbered."""
    for line, item in _items(content):
        if isinstance(item, str):
            item = {"text": item}
        elif isinstance(item, list):
            item = {f"Column {position}": value for position, value in enumerate(item, 1)}
        elif not isinstance(item, dict):
            raise ReadError(f"{listed([json.dumps(item)])} is not a sentence or an object. Remove it.", line)
        yield line, {storable(name, line): storable(_text(value), line) for name, value in item.items()}


def _uncommented(lines: Iterable[str]) -> Iterator[str]:
    return ("" if line.lstrip().startswith(("//", "#")) else line for line in lines)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    written = json.dumps(value, ensure_ascii=False)
    return _Nested(written) if isinstance(value, list | dict) else written


def _items(content: Content) -> Iterator[tuple[int, Any]]:
    if not _is_line_by_line(content):
        yield from _document("\n".join(_uncommented(content.lines())))
        return
    for number, line in enumerate(_uncommented(content.lines()), 1):
        at, line = 0, line.strip()
        while at < len(line):
            item, at = _decode(line, at, number)
            at = _skip(line, at)
            yield number, item


def _is_line_by_line(content: Content) -> bool:
    first = list(islice(filter(str.strip, _uncommented(content.lines())), 2))
    try:
        item, _ = _decode("".join(first[:1]).strip(), 0, 1)
    except ReadError:
        return False
    is_list_of_objects = isinstance(item, list) and any(isinstance(value, dict | list) for value in item)
    return len(first) > 1 or (content.suffix in _LINE_SUFFIXES and not is_list_of_objects)


def _document(text: str) -> Iterator[tuple[int, Any]]:
    line, counted = 1, 0
    for at, item in _positioned(text):
        line, counted = line + text.count("\n", counted, at), at
        yield line, item


def _positioned(text: str) -> Iterator[tuple[int, Any]]:
    at = _skip(text, 0)
    while at < len(text):
        value, end = _decode(text, at, 1)
        if isinstance(value, list):
            yield from _members(text, at)
        elif isinstance(value, dict) and (frame := _data_frame(value)):
            yield from ((at, row) for row in frame)
        elif isinstance(value, dict):
            yield from _unwrapped(text, at, value)
        else:
            yield at, value
        at = _skip(text, end)


def _data_frame(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows, if the object is a table in pandas' `split`, `columns` or `index` form."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list):
        fits = all(isinstance(row, list) and len(row) == len(names) for row in data)
        return [dict(zip(map(str, names), row, strict=True)) for row in data] if fits else []
    if not all(isinstance(member, dict) for member in value.values()):
        return []
    inner = list(dict.fromkeys(name for member in value.values() for name in member))
    is_by_column = all(map(str.isdigit, inner)) or known_names(list(value)) > known_names(inner)
    if not is_by_column:
        return [{"index": index} | row for index, row in value.items()]
    if len(inner) * len(value) > 2 * sum(map(len, value.values())):  # Columns share their rows.
        return []
    return [{"index": index} | {name: column.get(index) for name, column in value.items()} for index in inner]


def _unwrapped(text: str, at: int, value: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    """The rows in an object: its one list, its columns of equal length, or else the object itself."""
    lists = {name: items for name, items in value.items() if isinstance(items, list) and items}
    objects = {name: items for name, items in lists.items() if isinstance(items[0], dict)}
    is_row = any(
        isinstance(field, str) and name.lower() in ("text", "sentence", "paraphrase") for name, field in value.items()
    )
    if is_row or not lists:
        yield at, value
    elif len(wrapped := objects or lists) == 1:
        members = list(_members(text, at))
        start = next(
            start for (_, name), (start, _) in zip(members[::2], members[1::2], strict=True) if name in wrapped
        )
        yield from _members(text, start) if text[start] == "[" else [(at, value)]
    elif not objects and len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        yield from ((at, dict(zip(lists, row, strict=True))) for row in zip(*lists.values(), strict=True))
    else:
        raise ReadError(f"The JSON holds several lists: {listed(wrapped)}. Keep one.", text.count("\n", 0, at) + 1)


def _members(text: str, at: int) -> Iterator[tuple[int, Any]]:
    """What lies in the valid list or object that opens at `at`. An object gives names and values in turn."""
    at = _skip(text, at + 1)
    while text[at] not in "]}":
        value, end = _decode(text, at, 1)
        yield at, value
        at = _skip(text, end)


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
        line = first_line + text.count("\n", 0, at)
        raise ReadError("The JSON nests too deeply or holds a huge number. Simplify it.", line) from error
