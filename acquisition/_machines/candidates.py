"""Importing systems' outputs for a campaign's sources. An import is all or nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

import scoring
from acquisition._machines import replies, systems
from acquisition.accounts import access
from acquisition.campaigns import _slots, _twins, payloads
from acquisition.db import batching
from acquisition.models import Campaign, Chain
from acquisition.models._machines import Output, System
from acquisition.reading import ReadError
from acquisition.reading._candidates import Candidate
from acquisition.reading.outcome import Imported, imported
from hits import changes
from hits.errors import Refused
from hits.locking import locked_again, needs_lock

MOST_A_SOURCE = 100  # from one system
_FORMULA_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")  # such as #VALUE! and #NAME?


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
        return scoring.identity_key(_slots.read(self.campaign, text).text)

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
    """Each row is matched with its source, and checked as a person's text is."""
    sources, reasons, usable = _Sources(campaign), dict[int, str](), []
    for place, row in enumerate(rows):
        try:
            chain = sources.find(row)
            text = _checked(campaign, chain, row.paraphrase)
            if not row.system:
                raise Refused("It names no system.")
            usable.append((place, row.line, row.system, chain.pk, text))
        except Refused as refusal:
            reasons[place] = str(refusal)
    with locked_again(campaign) as campaign:
        systems.require_open(campaign)
        reasons |= store(campaign, usable)
        access.log(campaign, user, "add_candidates", added=len(rows) - len(reasons))
    return imported((row.line, reasons.get(place)) for place, row in enumerate(rows))


def _checked(campaign: Campaign, chain: Chain, uploaded: str) -> str:
    source = _slots.of(campaign, chain).text
    if not (text := replies.unwrapped(replies.without_thought(uploaded), source)):
        raise Refused("Its paraphrase is empty.")
    if _FORMULA_ERROR.fullmatch(text):
        raise Refused(f"Its paraphrase is a spreadsheet's error, {text}")
    text, fault = replies.check(text, payloads._to_write(campaign, chain, source))
    if fault:
        raise Refused(f"A worker would be told: “{fault}”")
    return text


@needs_lock
def store(campaign: Campaign, usable: Iterable[tuple[int, int, str, int, str]]) -> dict[int, str]:
    """Each row has its place, line, system, people's chain and text. Says why rows were left out, by their place."""
    named = {system.name: system for system in campaign.systems.all()}
    existing = set(campaign.chains.values_list("id", flat=True))  # a draft may just have lost some
    had: dict[tuple[int, int], set[str]] = defaultdict(set)
    uploaded = Output.objects.filter(system__campaign=campaign.pk, hit=None)
    for maker, original, text in uploaded.values_list("system", "original", "text"):
        had[maker, original].add(text)
    reasons, new = {}, []
    for place, line, name, original, text in usable:
        system = named.get(name) or named.setdefault(name, _new_system(campaign, name, line))
        texts = had[system.pk, original]
        if system.is_writer or system.dropped:
            reasons[place] = "A writer, or a system that was dropped, has this name."
        elif original not in existing:
            reasons[place] = "Its source has just been removed."
        elif text in texts:
            reasons[place] = "The system already has this text for the source."
        elif len(texts) >= MOST_A_SOURCE:
            reasons[place] = f"The system already has {MOST_A_SOURCE} texts for the source."
        else:
            texts.add(text)
            new.append(Output(system=system, original_id=original, text=text))
    Output.objects.bulk_create(new, batch_size=1000)
    touched = {(output.system_id, output.original_id) for output in new}
    twins = _twins.chains(campaign).exclude(end=Chain.End.ENDED).values_list("id", "system", "original")
    grown = [pk for pk, maker, original in twins if (maker, original) in touched]
    for start in range(0, len(grown), 500):
        Chain.objects.filter(pk__in=grown[start : start + 500]).update(end="")
    changes.report_gradually(campaign.pk, grown, _twins.CHAINS_A_SECOND)
    systems.refresh(campaign)
    return reasons


def _new_system(campaign: Campaign, name: str, line: int) -> System:
    system = System(campaign=campaign, name=name)
    try:
        systems.save(system)
    except ValidationError as error:
        raise ReadError(f"This cannot be a system's name. {' '.join(error.messages)}", line or None) from None
    return system
