"""The columns of the researcher's file that a campaign's settings name."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from acquisition.db import batching
from acquisition.models import Campaign
from acquisition.reading import SourceRow, Sources, headers, json_rows
from hits.db.locking import needs_lock

LISTS = ("context_columns", "judge_columns", "publish_columns")
# A preset names these before it has seen the file, so a file may do without them.
OF_PRESET = {Campaign.Material.UTTERANCES.value: "intent", Campaign.Material.QUESTIONS.value: "answer"}


def named(campaign: Campaign, lists: Iterable[str] = LISTS) -> list[str]:
    names = [*(name for setting in lists for name in getattr(campaign, setting)), campaign.group_column]
    return list(dict.fromkeys(filter(None, names)))


def telling(campaign: Campaign) -> list[str]:
    """The columns that workers see, and the group. Sources that differ in one of them are different sources."""
    return named(campaign, LISTS[:2])


def fit(campaign: Campaign, found: Sources, chosen: Mapping[str, str] | None = None) -> Sources:
    """The file, with its columns spelt as the settings spell them: `Answer` serves for `answer`.

    `chosen` leads from further columns of the file to those that they stand for.
    """
    if not (wanted := named(campaign)):
        return found
    columns = dict.fromkeys(name for row in found.rows for name in row.extra)
    free = [name for name in columns if name not in wanted]
    alike = {headers.find(free, [headers.key(name)]): name for name in wanted if name not in columns}
    new = {old: name for old, name in alike.items() if old and headers.key(old)} | dict(chosen or {})
    unused = [name for name in found.read_as.get("unused_columns", ()) if new.get(name, name) not in wanted]
    read_as = found.read_as | {"unused_columns": unused} if "unused_columns" in found.read_as else found.read_as
    if not new:
        return replace(found, read_as=read_as)
    rows = [replace(row, extra={new.get(name, name): cell for name, cell in row.extra.items()}) for row in found.rows]
    read_as["renamed"] = read_as.get("renamed", {}) | new
    return replace(found, columns=[new.get(name, name) for name in found.columns], rows=rows, read_as=read_as)


def in_file(campaign: Campaign) -> dict[str, str]:
    """What the first file called the columns that `fit` renamed."""
    first = campaign.imports.order_by("id").values_list("read_as", flat=True).first() or {}
    return {name: old for old, name in first.get("renamed", {}).items()}


def absent(campaign: Campaign) -> list[str]:
    """Those that no source has."""
    left = dict.fromkeys(named(campaign))
    for row in batching.in_batches(campaign.chains.values("id", "extra")) if left else ():
        left = {name: None for name in left if name not in row["extra"]}
        if not left:
            break
    return list(left)


def obstacles(campaign: Campaign) -> list[str]:
    if not (first := campaign.chains.order_by("id").first()):
        return []
    has = f"The first has {', '.join(sorted(first.extra))}." if first.extra else "The first has none."
    unknown = [name for name in absent(campaign) if name != OF_PRESET.get(campaign.material)]
    return [f"No source has the column “{name}”. {has} Correct the settings' columns." for name in unknown]


@needs_lock
def drop_absent(campaign: Campaign) -> None:
    if gone := absent(campaign):
        for setting in LISTS:
            setattr(campaign, setting, [name for name in getattr(campaign, setting) if name not in gone])
        campaign.group_column = "" if campaign.group_column in gone else campaign.group_column
        campaign.save(update_fields=[*LISTS, "group_column"])


@needs_lock
def note_types(campaign: Campaign, rows: Iterable[SourceRow]) -> None:
    """Cells are stored as text, so remember which columns of a benchmark had none."""
    is_typed: dict[str, bool] = {}
    for name, cell in (cell for row in rows for cell in row.extra.items() if cell[1]):
        is_typed[name] = is_typed.get(name, True) and isinstance(cell, json_rows.Typed)
    found = [name for name in is_typed if is_typed[name] and 0 < len(name) <= 200]
    campaign.json_columns = list(dict.fromkeys([*campaign.json_columns, *found]))[:50]
    campaign.save(update_fields=["json_columns"])


def published(campaign: Campaign, taken: Collection[str]) -> dict[str, str]:
    """The published columns by their names in a file. A name that we use, as `label`, becomes `source_label`."""
    found: dict[str, str] = {}
    for column in dict.fromkeys(filter(None, [campaign.group_column, *campaign.publish_columns])):
        name = column
        while name in taken or name in found or name in ("slots", "split"):
            name = f"source_{name}"
        found[name] = column
    return found


def of_questions(campaign: Campaign) -> tuple[str, str]:
    """What the researcher's file calls the text, and the id."""
    first = campaign.imports.order_by("id").values_list("read_as", flat=True).first() or {}
    text = campaign.question_column or first.get("column") or "question"
    return text, campaign.question_id_column or first.get("id_column") or "id"
