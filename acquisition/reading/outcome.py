"""What became of a file's rows."""

from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

from acquisition.reading.errors import listed


class ReadAs(TypedDict, total=False):
    """The options as they were used, whether given or assumed. Only those that bear on the format are there."""

    format: str
    encoding: str
    separator: str
    quotes: bool
    header: bool
    sheet: str
    path: str
    column: str
    id_column: str | None
    source_column: str
    paraphrase_column: str
    label_column: str | None
    score_column: str | None
    negative_label: str  # where it had to be worked out
    renamed: dict[str, str]  # from the file's name for a column to the campaign's
    unused_columns: list[str]
    left_out: str  # what the file holds besides its rows


class Skipped(TypedDict):
    line: int
    reason: str


class Imported(TypedDict):
    added: int
    skipped: list[Skipped]
    read_as: NotRequired[ReadAs]
    advice: NotRequired[str]
    replaced: NotRequired[int]  # of those added, the gold units that took the place of a wrong one


def with_notes(done: Imported, read_as: ReadAs | None, replaced: int = 0) -> Imported:
    if read_as:
        done["read_as"] = read_as
    if replaced:
        done["replaced"] = replaced
    return done


def describe(read_as: Mapping[str, object]) -> str:
    """`read_as` as one line for a person."""

    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, dict):
            return ", ".join(f"{listed([old])} to {listed([new])}" for old, new in value.items())
        return listed(value if isinstance(value, list) else ["tab" if value == "\t" else str(value)])

    parts = (f"{name.replace('_', ' ')} {shown(value)}" for name, value in read_as.items() if value not in (None, []))
    return f"Read as: {'; '.join(parts)}."


def imported(lines: Iterable[tuple[int, str | None]]) -> Imported:
    """From each row's line and, if it was skipped, the reason."""
    found = list(lines)
    skipped = [Skipped(line=line, reason=reason) for line, reason in found if reason]
    return {"added": len(found) - len(skipped), "skipped": skipped}
