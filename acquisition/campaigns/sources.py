"""Turning the rows of a file into chains. An import is all or nothing."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Max

import scoring
from acquisition.accounts import access
from acquisition.campaigns import filters, payloads, rounds
from acquisition.db import batching
from acquisition.models import Campaign, Chain
from acquisition.reading import SourceRow
from acquisition.reading.outcome import Imported, imported
from hits import board, rows, states
from hits.errors import Refused
from hits.locking import locked_again, needs_lock
from hits.models import Hit

CHAIN_FIELDS = ("source", "key", "ref", "extra")


@dataclass(slots=True)
class Screened:
    row: SourceRow
    key: str
    reason: str | None  # why it would be skipped
    can_keep: bool = False  # only a filter is against it, and a researcher may overrule that


def unusable(text: str) -> str | None:
    """Why no campaign can take this text, whatever its filters."""
    return filters.skip_reason(text, min_words=0, self_contained=False, language="")


def screen(
    campaign: Campaign, found: Iterable[SourceRow], *, first_sentence: bool = False, keep: Container[int] = ()
) -> list[Screened]:
    """What an import would do with each row. Lines in `keep` pass the filters."""
    seen: dict[str, int | None] = dict.fromkeys(campaign.chains.values_list("key", flat=True))
    screened = []
    for row in found:
        if first_sentence:
            row = replace(row, text=filters.first_sentence(row.text))
        reason = filters.skip_reason(
            row.text, min_words=campaign.min_words, self_contained=campaign.self_contained, language=campaign.language
        )
        can_keep = bool(reason) and not unusable(row.text)
        if can_keep and row.line in keep:
            reason = None
        key = "" if reason and not can_keep else scoring.token_key(row.text)
        if key in seen:
            earlier = f"line {seen[key]}" if seen[key] else "a source that the campaign already has"
            reason, can_keep = f"Duplicate of {earlier}.", False
        elif not reason:
            seen[key] = row.line
        screened.append(Screened(row, key, reason, can_keep))
    return screened


def add(campaign: Campaign, screened: list[Screened], user: User | None) -> Imported:
    """Import what passed. In a launched campaign the new chains are open at once."""
    with locked_again(campaign) as campaign:
        if campaign.closed:
            raise Refused("The campaign is closed. Clone it to collect more.")
        known = set(campaign.chains.values_list("key", flat=True))  # another import may have just finished
        for item in screened:
            if not item.reason and item.key in known:
                item.reason = "Duplicate of a source that the campaign already has."
        new = [item for item in screened if not item.reason]
        last = campaign.chains.aggregate(last=Max("id"))["last"] or 0
        insert_chains(campaign, ((item.row.text, item.key, item.row.ref, item.row.extra) for item in new))
        if campaign.state != Campaign.State.DRAFT:
            post_first_hits(campaign, after=last)
            states.review(campaign)
        access.log(campaign, user, "add_sources", added=len(new))
    return imported((item.row.line, item.reason) for item in screened)


@needs_lock
def insert_chains(campaign: Campaign, values: Iterable[Sequence[object]]) -> None:
    """Each has the values of `CHAIN_FIELDS`."""
    rows.insert_like(Chain(campaign_id=campaign.pk), CHAIN_FIELDS, values)


def remove(campaign: Campaign, ids: Collection[int] | None, user: User | None) -> int:
    """Take these sources out of a draft; None takes all. Says how many there were."""
    with locked_again(campaign) as campaign:
        if campaign.state != Campaign.State.DRAFT:
            raise Refused("Sources can be removed only before launch. End the chain instead.")
        removed = _remove_all(campaign) if ids is None else campaign.chains.filter(pk__in=ids).delete()[0]
        access.log(campaign, user, "remove_sources", removed=removed)
    return removed


def _remove_all(draft: Campaign) -> int:
    """In one statement: Django would load every chain to look for paraphrases, which a draft cannot have."""
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Chain._meta.db_table} WHERE campaign_id = %s", [draft.pk])
        return cursor.rowcount


@needs_lock
def post_first_hits(campaign: Campaign, after: int = 0) -> None:
    """Open the chains past this id."""
    template = rounds.first_hit(campaign, Chain(source=""))
    for batch in batching.by_id(campaign.chains.values("id", "source"), 10_000, after):
        board.post_alike(campaign, template, [(chain["id"], payloads.writing(chain["source"])) for chain in batch])
    rows.refresh_statistics(Chain, Hit)
