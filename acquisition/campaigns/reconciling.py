"""Bringing chains up to date: score new paraphrases, then plan and write the difference under the lock."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from acquisition.campaigns import long_chains, machine_chains, new_sentences, top_ups, writers
from acquisition.campaigns.utterances import variety
from acquisition.models import WRITE, Campaign, Chain, Sentence
from hits import changes, states
from hits.db import rows
from hits.db.locking import locked_again
from hits.work import board

CHAIN_STATE = ("round", "attempt", "end")
SENTENCE_STATE = ("status", "advanced", "grammaticality_yes", "grammaticality_no", "equivalence_yes", "equivalence_no")


def reconcile(campaign: Campaign, numbers: Sequence[int], *, score: bool = True, most: int | None = None) -> None:
    """A chain with a paraphrase that is not scored is left for later: without `score`, or past the `most` oldest."""
    if campaign.taboo_words and campaign.group_column:
        chains = machine_chains.with_peoples(campaign)
        if chains.filter(pk__in=numbers, group_words__isnull=True).exists():
            variety.note_group_words(campaign, chains)
    scored = new_sentences.score(campaign, numbers, most) if score else {}
    with locked_again(campaign) as campaign:
        new_sentences.save(scored)
        planned = _stored(_plan(campaign, numbers))
        if campaign.check_writers:
            writers.review(campaign, _old_statuses(planned), [each.plan for each in planned])
        machines = _stored(_plan_machines(campaign, numbers, planned)) if campaign.has_machines else []
        if machines:  # so that a text's place in the judges' queue does not tell whose it is
            planned = random.Random(campaign.next_ticket).sample(planned + machines, len(planned + machines))
        for each in planned if campaign.taboo_words else ():
            _bar_words(campaign, each)
        topics, plans = {each.number: each.topic for each in planned}, {each.number: each.plan for each in planned}
        if campaign.has_machines:
            plans = machine_chains.providing_for_held(campaign, plans)
        board.apply(campaign, topics, plans)
        for each in machines:
            machine_chains.earmark(campaign, each.number, each.topic, each.plan.share_left)
        changes.clear(campaign.pk, list(plans))
        states.review(campaign)


class _Planned(NamedTuple):
    number: int
    before: dict[Chain | Sentence, list[object]]  # the rows that planning may have changed, each with its old state
    topic: board.Topic
    plan: board.Plan


def _stored(found: Iterable[_Planned]) -> list[_Planned]:
    planned = list(found)
    changed = [row for each in planned for row, before in each.before.items() if state(row) != before]
    rows.update_all([row for row in changed if isinstance(row, Chain)], *CHAIN_STATE)
    rows.update_all([row for row in changed if isinstance(row, Sentence)], *SENTENCE_STATE)
    return planned


def _old_statuses(planned: Iterable[_Planned]) -> dict[Sentence, str]:
    found = (item for each in planned for item in each.before.items())
    return {row: str(old[SENTENCE_STATE.index("status")]) for row, old in found if isinstance(row, Sentence)}


def _bar_words(campaign: Campaign, planned: _Planned) -> None:
    chain = next(row for row in planned.before if isinstance(row, Chain))
    variety.bar_words(campaign, chain, planned.topic, planned.plan.wanted)


def _plan(campaign: Campaign, numbers: Sequence[int]) -> Iterator[_Planned]:
    """A paraphrase that came in during scoring has queued its chain again, so that chain can be skipped here."""
    chains = {chain.pk: chain for chain in rows.among(Chain, "id", numbers) if chain.campaign_id}
    numbers = [number for number in numbers if number in chains]
    if long_chains.are_used(campaign):
        news, unscored = changes.subjects(campaign.pk, numbers), new_sentences.waiting(campaign, numbers)
        news |= {number: None for number in news if chains[number].target}  # a top-up counts the whole chain
        for number, subjects in news.items():
            if subjects and number not in unscored:
                yield _plan_part(campaign, chains[number], subjects)
        numbers = [number for number, subjects in news.items() if subjects is None]
    topics, sentences = board.read(campaign.pk, numbers), read_sentences(numbers)
    for number in numbers:
        chain, topic = chains[number], topics[number]
        if len(sentences[number]) == len(topic.of_kind(WRITE)):
            if campaign.taboo_words:
                variety.forget_erased(chain, sentences[number], topic.hits.values())
            before = _states([chain, *sentences[number]])
            yield _Planned(number, before, topic, top_ups.plan(campaign, chain, sentences[number], topic))


def _plan_machines(campaign: Campaign, numbers: Sequence[int], peoples: Sequence[_Planned]) -> Iterator[_Planned]:
    """The machines' chains among these, and those that people's chains among these have just released."""
    writing = [each.number for each in peoples if any(want.kind == WRITE for want in each.plan.wanted)]
    read = [hit.pk for each in peoples for key, hit in each.topic.hits.items() if key.kind == WRITE and hit.open]
    released = machine_chains.to_release(campaign, numbers, writing, read)
    Chain.objects.filter(pk__in=released).update(held=False)
    numbers = sorted({*numbers, *released})
    # A chain with an unscored text is skipped: it is queued already, and will be planned once that is scored.
    unscored = {chain.pk for chain, _ in machine_chains.unscored(campaign, numbers)}
    chains = machine_chains.chains(campaign).select_related("system").in_bulk(set(numbers) - unscored)
    topics, sentences = machine_chains.read(campaign, sorted(chains)), read_sentences(sorted(chains))
    for number, topic in topics.items():
        before = _states([chains[number], *sentences[number]])
        yield _Planned(number, before, topic, machine_chains.plan(campaign, chains[number], sentences[number], topic))


def _plan_part(campaign: Campaign, chain: Chain, subjects: set[int]) -> _Planned:
    for window in long_chains.widening(campaign, chain, subjects):
        before = _states([chain, *(sentence for sentence in window.sentences if sentence.pk in window.focus)])
        if plan := window.plan(campaign, chain):
            return _Planned(chain.pk, before, window.topic, plan)
    raise AssertionError("the widest window always gives a plan")


def _states(found: Iterable[Chain | Sentence]) -> dict[Chain | Sentence, list[object]]:
    return {row: state(row) for row in found}


def state(row: Chain | Sentence) -> list[object]:
    """What planning may change."""
    return [getattr(row, name) for name in (CHAIN_STATE if isinstance(row, Chain) else SENTENCE_STATE)]


def read_sentences(numbers: Sequence[int]) -> dict[int, list[Sentence]]:
    sentences = defaultdict(list)
    for sentence in sorted(rows.among(Sentence, "chain_id", numbers), key=lambda sentence: sentence.pk):
        sentences[sentence.chain_id].append(sentence)
    return sentences
