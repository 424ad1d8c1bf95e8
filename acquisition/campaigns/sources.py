"""Turning the rows of a file into chains. An import is all or nothing."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Max

import scoring
from acquisition.accounts import access
from acquisition.campaigns import filters, machine_chains, payloads, rounds, splits
from acquisition.campaigns.utterances import slot_values, source_columns, suggestions
from acquisition.db import batching
from acquisition.models import Campaign, Chain, Output
from acquisition.reading import ReadAs, SourceRow
from acquisition.reading.outcome import Imported, imported, with_notes
from hits import changes, states
from hits.db import rows
from hits.db.locking import locked_again, needs_lock
from hits.errors import Refused
from hits.models import Hit
from hits.work import board

CHAIN_FIELDS = ("source", "key", "ref", "extra")
_SHOWN = 300  # characters of a skipped text
_SETTINGS = {
    "Too short": "are too short for the setting “Fewest words in a source” (min_words). Lower it to take them.",
    "Not self-contained": "fail the setting “Self-contained sources only” (self_contained). Turn it off to take them.",
    "Too long": "are over the limit of length. Take only their first sentences (first_sentence).",
    "Broken markup": "do not follow the setting “Slot markup” (slots). Choose the syntax that the file uses.",
    "Empty": "have no words. Check that the right column is read (column).",
}


@dataclass(slots=True)
class Screened:
    row: SourceRow
    key: str
    reason: str | None  # why it would be skipped
    can_keep: bool = False  # a researcher may overrule the reason


def unusable(text: str) -> str | None:
    """Why no campaign can take this text, whatever its filters."""
    return filters.skip_reason(text, min_words=0, self_contained=False, language="")


def screen(
    campaign: Campaign,
    found: Iterable[SourceRow],
    *,
    first_sentence: bool = False,
    keep: Container[int] = (),
    keep_duplicates: bool = False,
) -> list[Screened]:
    """What an import would do with each row.

    A row repeats a source only if all that workers see of it is the same. Lines in `keep` pass the filters.
    They may also repeat a source, as all may with `keep_duplicates`, so long as their id or their exact text differs.
    Keeping one line never costs another its place.
    """
    telling = source_columns.telling(campaign)

    def context(columns: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(" ".join(columns.get(name, "").split()) for name in telling) if telling else ()

    columns = campaign.chains.values_list("source", "marked", "ref", "key", *["extra"] * bool(telling))
    stored = [(marked or source, ref, key, context(*extra or [{}])) for source, marked, ref, key, *extra in columns]
    keys = Keys(key for _, _, key, _ in stored)
    # By identity, and by exact text and id: the line that brought it, or 0 if the campaign has it.
    alike = {(scoring.identity_key(slot_values.plain(campaign, source)), seen): 0 for source, _, _, seen in stored}
    offered = {(source, ref, seen): 0 for source, ref, _, seen in stored}
    taken = set(offered)
    screened = []
    for row in found:
        are_slots_lost = False
        if row.marked is not None and campaign.slots != Campaign.Slots.NONE:
            are_slots_lost = slot_values.parse(row.marked, Campaign.Slots.RASA).text != row.text
            row = row if are_slots_lost else replace(row, text=row.marked)
        if first_sentence:
            row = replace(row, text=filters.first_sentence(row.text, campaign.language))
        if "\r" in row.text:
            row = replace(row, text=row.text.replace("\r\n", "\n").replace("\r", "\n"))
        if campaign.material == Campaign.Material.QUESTIONS and not row.ref:
            row = replace(row, ref=str(row.line))  # so that a reworded question can be traced to its original
        plain = slot_values.plain(campaign, row.text)
        reason = filters.skip_reason(
            plain, min_words=campaign.min_words, self_contained=campaign.self_contained, language=campaign.language
        )
        if (reason or plain != row.text) and (fault := unusable(row.text) or unusable(plain)):
            screened.append(Screened(row, "", fault))
            continue
        if campaign.slots != Campaign.Slots.NONE and slot_values.is_broken(plain):
            reason = f"Broken markup: a slot is unclosed, or not in this syntax. {campaign.get_slots_display()}"
        if are_slots_lost:
            reason = "Unreadable slots: their offsets do not fit the text, or a value holds a bracket."
        identity, seen = scoring.identity_key(plain), context(row.extra)
        exact = row.text, row.ref, seen
        if exact in offered:
            reason = _duplicate(offered[exact])
        elif (identity, seen) in alike and not keep_duplicates:
            reason = _duplicate(alike[identity, seen])
        elif not reason:
            alike.setdefault((identity, seen), row.line)
        can_keep = bool(reason) and exact not in offered
        offered.setdefault(exact, row.line)
        if row.line in keep and exact not in taken:
            reason = None
        if not reason:
            taken.add(exact)
        screened.append(Screened(row, identity if reason else keys.free(identity), reason, can_keep))
    return screened


def _duplicate(line: int) -> str:
    return f"Duplicate of line {line}." if line else "Duplicate of a source that the campaign already has."


class Keys:
    """Gives out the keys of new chains."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last: dict[str, int] = {}
        for identity, _, number in (key.partition("-") for key in taken):
            self._last[identity] = max(self._last.get(identity, 1), int(number) if number.isdecimal() else 1)

    def free(self, identity: str) -> str:
        number = self._last[identity] = self._last.get(identity, 0) + 1
        return identity if number == 1 else f"{identity}-{number}"


def advice(screened: Sequence[Screened]) -> str:
    """Which settings remove most of the rows, if any do."""
    causes = Counter(item.reason.partition(":")[0] for item in screened if item.reason)
    found = {cause: count for cause, count in causes.most_common() if cause in _SETTINGS}
    if sum(found.values()) * 2 <= len(screened):
        return ""
    return " ".join(f"{n:,} of {len(screened):,} rows {_SETTINGS[cause]}" for cause, n in found.items())


def gaps(campaign: Campaign, screened: Sequence[Screened]) -> str:
    """What the rows that pass will be without."""
    passed, found = [item.row for item in screened if not item.reason], []
    group = campaign.group_column
    if lines := [str(row.line) for row in passed if not row.extra.get(group, "").strip()] if group else []:
        where = f"line{'s' if lines[1:] else ''} {', '.join(lines[:10])}{' and more' if lines[10:] else ''}"
        found.append(f"Sources with no “{group}”: {len(lines):,} ({where}).")
    if campaign.slots == Campaign.Slots.NONE and any(row.marked for row in passed):
        found.append("The file's slots are not read, since “Slot markup” (slots) is off.")
    return " ".join(found)


def add(
    campaign: Campaign, screened: list[Screened], user: User | None, *, name: str = "", read_as: ReadAs | None = None
) -> Imported:
    """Import what passed. In a launched campaign the new chains are open at once.

    With `read_as`, a record of the file and its skipped lines is kept.
    """
    with locked_again(campaign) as campaign:
        if campaign.closed:
            raise Refused("The campaign is closed. Clone it to collect more.")
        known = set(campaign.chains.values_list("key", flat=True))  # another import may have just finished
        for item in screened:
            if not item.reason and item.key in known:
                item.reason = _duplicate(0)
        new = [item for item in screened if not item.reason]
        last = campaign.chains.aggregate(last=Max("id"))["last"] or 0
        insert_chains(campaign, ((item.row.text, item.key, item.row.ref, item.row.extra) for item in new))
        if campaign.material == Campaign.Material.QUESTIONS:
            source_columns.note_types(campaign, (item.row for item in new))
        if campaign.state != Campaign.State.DRAFT:
            post_first_hits(campaign, after=last)
            states.review(campaign)
        if campaign.has_machines:
            machine_chains.refresh(campaign)
        access.log(campaign, user, "add_sources", added=len(new))
        if read_as:
            lines = [(item.row.line, item.row.text[:_SHOWN], item.reason) for item in screened if item.reason]
            campaign.imports.create(name=name[-255:], added=len(new), skipped=len(lines), read_as=read_as, lines=lines)
    done = with_notes(imported((item.row.line, item.reason) for item in screened), read_as)
    is_draft = campaign.state == Campaign.State.DRAFT
    suggestion = is_draft and suggestions.suggest(campaign, [item.row for item in screened[: suggestions.SAMPLE]])
    said = advice(screened), gaps(campaign, screened), suggestion.advice if suggestion else ""
    if read_as and (remedy := " ".join(filter(None, said))):
        done["advice"] = remedy
    return done


@needs_lock
def insert_chains(campaign: Campaign, values: Iterable[Sequence[object]], fields: Sequence[str] = CHAIN_FIELDS) -> None:
    """Each has the values of `fields`."""
    rows.insert_like(Chain(campaign_id=campaign.pk), fields, values)


def remove(campaign: Campaign, ids: Collection[int] | None, user: User | None) -> int:
    """Take these sources out of a draft; None takes all. Says how many there were."""
    with locked_again(campaign) as campaign:
        if campaign.state != Campaign.State.DRAFT:
            raise Refused("Sources can be removed only before launch. End the chain instead.")
        if ids is None:
            removed = _remove_all(campaign)
        else:
            removed = campaign.chains.filter(pk__in=ids).delete()[1].get(Chain._meta.label, 0)
        if campaign.has_machines:
            campaign.systems.filter(base_url="", outputs=None).delete()
            machine_chains.refresh(campaign)
        access.log(campaign, user, "remove_sources", removed=removed)
    return removed


def _remove_all(draft: Campaign) -> int:
    """In one statement: Django would load every chain to look for paraphrases, which a draft cannot have."""
    Output.objects.filter(system__campaign=draft.pk).delete()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Chain._meta.db_table} WHERE campaign_id = %s", [draft.pk])
        return cursor.rowcount


@needs_lock
def post_first_hits(campaign: Campaign, after: int = 0) -> None:
    """Open the chains past this id."""
    splits.draw(campaign)
    if campaign.drafts_only:
        for chains in _prepared(campaign, after):
            Chain.objects.filter(pk__in=[chain.pk for chain in chains]).update(end=Chain.End.FINISHED)
        return
    template = rounds.first_hit(campaign, Chain(source=""))
    in_turns = campaign.group_column and campaign.budget is not None
    if campaign.unused_settings() >= {"material", "context_columns", "slots", "keep_numbers"} and not in_turns:
        # The same payloads as below, without a model for each of a million rows.
        for batch in batching.by_id(campaign.chains.values("id", "source"), 10_000, after):
            board.post_alike(campaign, template, [(row["id"], payloads.writing(row["source"])) for row in batch])
    else:
        for chains in (_groups_in_turn if in_turns else _prepared)(campaign, after):
            shown = [(chain.pk, payloads.to_write(campaign, chain, chain.source)) for chain in chains]
            board.post_alike(campaign, template, shown)
    if campaign.taboo_words and campaign.group_column:
        # Queuing one new chain makes the background worker count each group's words before round 2 needs them.
        changes.report(campaign.pk, campaign.chains.filter(pk__gt=after).values_list("id", flat=True)[:1])
    rows.refresh_statistics(Chain, Hit)


def _groups_in_turn(campaign: Campaign, after: int) -> Iterator[list[Chain]]:
    """As `_prepared`, but one of each group at a time: a budget that runs out must not buy the first groups only."""
    sizes, turns = Counter[str](), []
    for chains in _prepared(campaign, after):
        for chain in chains:
            group = chain.extra.get(campaign.group_column, "")
            sizes[group] += 1
            turns.append((sizes[group], chain.pk))
    turns.sort()
    for start in range(0, len(turns), 2000):
        ids = [pk for _, pk in turns[start : start + 2000]]
        found = Chain.objects.in_bulk(ids)
        yield [found[pk] for pk in ids]


def _prepared(campaign: Campaign, after: int) -> Iterator[list[Chain]]:
    """The chains past this id, stored without their markup. It stays until now, as a draft's settings can change."""
    for chains in batching.by_id(campaign.chains.all(), 2000, after):
        for chain in chains:
            if (plain := slot_values.plain(campaign, chain.source)) != chain.source:
                chain.source, chain.marked = plain, chain.source
        rows.update_all([chain for chain in chains if chain.marked], "source", "marked")
        yield chains
