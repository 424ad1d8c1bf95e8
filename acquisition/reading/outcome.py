"""What became of a file's rows."""

from collections.abc import Iterable
from typing import TypedDict


class Skipped(TypedDict):
    line: int
    reason: str


class Imported(TypedDict):
    added: int
    skipped: list[Skipped]


def imported(lines: Iterable[tuple[int, str | None]]) -> Imported:
    """From each row's line and, if it was skipped, the reason."""
    found = list(lines)
    skipped = [Skipped(line=line, reason=reason) for line, reason in found if reason]
    return {"added": len(found) - len(skipped), "skipped": skipped}
