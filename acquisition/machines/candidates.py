"""Importing systems' outputs for a campaign's sources. An import is all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

import scoring
from acquisition.accounts import access
from acquisition.campaigns import candidate_checks, machine_chains
from acquisition.campaigns.utterances import slot_values
from acquisition.db import batching
from acquisition.machines import systems
from acquisition.models import Campaign, Chain, Output, System
from acquisition.reading import ReadError
from acquisition.reading.candidates import Candidate
from acquisition.reading.outcome import Imported, imported
from hits import changes
from hits.db.batches import batches
from hits.db.locking import locked_again, needs_lock
from hits.errors import Refused

MOST_A_SOURCE = 100  # from one system


class _Sources:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.by_ref: dict[str, list[Chain]] = defaultdict(list)
        self.by_text: dict[str, list[Chain]] = defaultdict(list)
        for batch in batching.by_id(campaign.chains.only("source", "marked", "ref", "extra", "end", "campaign"), 2000):
            for chain in batch:
                self.by_ref[chain.ref].append(chain)
                self.by_text[self._key(chain.marked or chain.source)].append(chain)

    def _key(self, text: str) -> str:
        return scoring.identity_key(slot_values.plain(self.campaign, text))

    def find(self, row: Candidate) -> Chain:
        found = self.by_text.get(self._key(row.source), []) if row.source else self.by_ref.get(row.source_ref, [])
        if not (row.source or row.source_ref):
            raise Refused("It names no source.")
        if row.source and row.source_ref and any(chain.ref for chain in found):
            found = [chain for chain in found if chain.ref == row.source_ref]
            if not found:
                raise Refused("The source with this text has another source_ref.")
        if not found:
            raise Refused(f"No source has this {'text' if row.source else 'source_ref'}.")
        if len(found) > 1:  # they may differ in case or punctuation
            found = [chain for chain in found if row.source in (chain.source, chain.marked or None)]
        if len(found) != 1:
            raise Refused("Several sources match. Give both source and source_ref.")
        if found[0].end == Chain.End.ENDED:
            raise Refused("A researcher has ended this source's chain.")
        return found[0]


def add(campaign: Campaign, rows: Sequence[Candidate], user: User | None) -> Imported:
    """Each row is matched with its source, and checked as a person's text is.

    One that fails the check is listed as skipped, but is stored: leaving it out would flatter its system.
    """
    sources, reasons, matched = _Sources(campaign), dict[int, str](), []
    for place, row in enumerate(rows):
        try:
            chain = sources.find(row)
            if not row.system:
                raise Refused("It names no system.")
            matched.append((place, row.line, row.system, candidate_checks.examine(campaign, chain, row.paraphrase)))
        except Refused as refusal:
            reasons[place] = str(refusal)
    with locked_again(campaign) as campaign:
        systems.require_open(campaign)
        reasons |= _store(campaign, matched)
        access.log(campaign, user, "add_candidates", added=len(rows) - len(reasons))
    return imported((row.line, reasons.get(place)) for place, row in enumerate(rows))


@needs_lock
def store(draft: Campaign, rows: Sequence[tuple[int, int, str, int, str]]) -> None:
    """For a clone or a campaign file. Each row has its place, line, system, people's chain and text."""
    chains = {chain.pk: chain for chain in draft.chains.all()} if rows else {}
    _store(draft, ((*row[:3], candidate_checks.examine(draft, chains[row[3]], row[4])) for row in rows))


def _store(campaign: Campaign, matched: Iterable[tuple[int, int, str, Output]]) -> dict[int, str]:
    """Each row has its place, line, system and output. Says why rows will not be judged, by their place."""
    named = {system.name: system for system in campaign.systems.all()}
    existing = set(campaign.chains.values_list("id", flat=True))  # a draft may just have lost some
    had: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    earlier = Output.objects.filter(system__campaign=campaign.pk, hit=None)
    for maker, original, text in earlier.values_list("system", "original", "text"):
        had[maker, original][text] += 1
    reasons, new, failed = {}, [], Counter[tuple[int, int, str]]()
    for place, line, name, output in matched:
        system = output.system = named.get(name) or named.setdefault(name, _new_system(campaign, name, line))
        texts, key = had[system.pk, output.original_id], (system.pk, output.original_id, output.text)
        if output.fault:  # Three empty rows are three failures, and still three when the file is sent again.
            failed[key] += 1
            reasons[place] = f"{output.fault} It counts against the system."
        if system.is_writer or system.dropped:
            reasons[place] = "A writer, or a system that was dropped, has this name."
        elif output.original_id not in existing:
            reasons[place] = "Its source has just been removed."
        elif texts[output.text] >= failed.get(key, 1):
            reasons.setdefault(place, "The system already has this text for the source.")
        elif texts.total() >= MOST_A_SOURCE:
            reasons[place] = f"The system already has {MOST_A_SOURCE} texts for the source."
        else:
            texts[output.text] += 1
            new.append(output)
    Output.objects.bulk_create(new, batch_size=1000)
    touched = {(output.system_id, output.original_id) for output in new if not output.fault}
    chains = machine_chains.chains(campaign).exclude(end=Chain.End.ENDED).values_list("id", "system", "original")
    grown = [pk for pk, maker, original in chains if (maker, original) in touched]
    for batch in batches(grown, 500):
        Chain.objects.filter(pk__in=batch).update(end="")
    changes.report_gradually(campaign.pk, grown, machine_chains.CHAINS_A_SECOND)
    systems.refresh(campaign)
    return reasons


def _new_system(campaign: Campaign, name: str, line: int) -> System:
    system = System(campaign=campaign, name=name)
    try:
        systems.save(system)
    except ValidationError as error:
        raise ReadError(f"This cannot be a system's name. {' '.join(error.messages)}", line or None) from None
    return system
