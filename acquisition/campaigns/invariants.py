"""Recomputing a campaign's own invariants. Call `chain_faults` inside a `snapshot`."""

from collections.abc import Iterator

from django.db.models import Sum

from acquisition.campaigns import machine_chains, reconciling
from acquisition.campaigns.utterances import slot_values
from acquisition.db import batching
from acquisition.models import WRITE, Campaign, Chain, Output, Sentence
from hits.work import board


def chain_faults(campaign: Campaign) -> Iterator[str]:
    """With no Change pending, planning a chain again must change nothing."""
    if campaign.state == Campaign.State.DRAFT:
        return
    yield from _token_faults(campaign)
    settled = machine_chains.with_peoples(campaign).exclude(pk__in=campaign.changes.values("topic"))
    for chains in batching.by_id(settled, 500):
        numbers = [chain.pk for chain in chains]
        topics, sentences = machine_chains.read(campaign, numbers), reconciling.read_sentences(numbers)
        for chain in chains:
            yield from _faults(campaign, chain, sentences[chain.pk], topics[chain.pk])


def _token_faults(campaign: Campaign) -> Iterator[str]:
    recorded = Output.objects.filter(system__campaign=campaign.pk), campaign.charges.filter(purpose="writing")
    calls, charged = (rows.aggregate(cost=Sum("cost", default=0))["cost"] for rows in recorded)
    if calls != charged:
        yield f"the writers' calls cost {calls} millionths, but {charged} are charged for them"


def _submitted(chain: Chain, topic: board.Topic) -> dict[int, str]:
    """By assignment or, for a machine, by sentence."""
    if chain.system_id is None:
        return {answer.id: answer.value["text"] for answer in topic.of_kind(WRITE)}
    written = Output.objects.filter(system=chain.system_id, original=chain.original_id, outcome=Output.Outcome.WRITTEN)
    return dict(written.values_list("sentence", "text"))


def _faults(campaign: Campaign, chain: Chain, sentences: list[Sentence], topic: board.Topic) -> Iterator[str]:
    if any(sentence.campaign_id != chain.campaign_id for sentence in sentences):
        yield f"chain {chain.pk} mixes people's paraphrases with a machine's"
    if _submitted(chain, topic) != {each.assignment_id or each.pk: each.as_written for each in sentences}:
        yield f"chain {chain.pk} has paraphrases that differ from the submitted answers"
        return
    source = slot_values.of(campaign, chain)
    if source.text != chain.source:
        yield f"chain {chain.pk} has a source that differs from its marked text"
    for sentence in sentences if source.kept else ():
        if sentence.text and len(source.found_in(sentence.text)) < len(source.kept):  # an erased one has no text
            yield f"paraphrase {sentence.pk} lacks a value that it had to keep"
    rows: list[Chain | Sentence] = [chain, *sentences]
    before = [reconciling.state(row) for row in rows]
    plan = machine_chains.plan(campaign, chain, sentences, topic)
    for row, state in zip(rows, before, strict=True):
        if reconciling.state(row) != state:
            name = "chain" if row is chain else "paraphrase"
            yield f"{name} {row.pk} is stored as {state}, but the votes give {reconciling.state(row)}"
    wanted = {want.key: want.seats for want in plan.wanted}
    offered = {key: hit.seats for key, hit in topic.hits.items() if hit.open}
    if wanted.keys() != offered.keys() or any(offered[key] < seats for key, seats in wanted.items()):
        yield f"chain {chain.pk} does not offer the HITs that it needs"
