"""Machines' chains. Each runs beside people's chain on the same source, which is its `original`.

Their rows name no campaign, so `campaign.chains` and `campaign.sentences` never hold them: a reader has to ask here.
"""

from collections.abc import Iterable, Sequence
from copy import copy

from django.db.models import Exists, OuterRef, Q, QuerySet

from acquisition.campaigns import estimates, rounds, top_ups, verdicts
from acquisition.db import batching
from acquisition.models import MEANING, WRITE, Campaign, Chain, Output, Sentence
from hits import changes
from hits.db.locking import needs_lock
from hits.models import Assignment, Hit
from hits.pay import money
from hits.work import board

CHAINS_A_SECOND = 100  # the pace at which they open, so that answers do not queue behind them
_COPIED = ("source", "marked", "key", "ref", "extra", "group_words")


def chains(campaign: Campaign) -> QuerySet[Chain]:
    return Chain.objects.filter(system__campaign=campaign.pk)


def sentences(campaign: Campaign) -> QuerySet[Sentence]:
    return Sentence.objects.filter(chain__system__campaign=campaign.pk)


def corpus(campaign: Campaign) -> QuerySet[Sentence]:
    """The texts that the campaign is run for: people's, or the drafts where nobody writes."""
    return sentences(campaign) if campaign.drafts_only else campaign.sentences.all()


def usable_outputs(campaign: Campaign) -> QuerySet[Output]:
    """Those that have a sentence, and those that get one when their chain opens."""
    written = Output.objects.filter(system__campaign=campaign.pk, outcome=Output.Outcome.WRITTEN)
    return written.exclude(system__dropped=True, sentence=None)


def with_peoples(campaign: Campaign) -> QuerySet[Chain]:
    """People's chains and machines' together."""
    if not campaign.has_machines:
        return campaign.chains.all()
    return Chain.objects.filter(Q(campaign=campaign.pk) | Q(system__in=list(campaign.systems.all())))


def on_peoples_texts(campaign: Campaign, tasks: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return tasks.exclude(hit__topic__in=chains(campaign).values("id")) if campaign.has_machines else tasks


@needs_lock
def refresh(campaign: Campaign) -> None:
    """After a change to the systems or the sources: count their load, and open the chains that they lack."""
    systems = list(campaign.systems.order_by("id"))
    written = Output.objects.filter(outcome=Output.Outcome.WRITTEN)
    candidates = written.filter(system__in=[each for each in systems if not (each.is_writer or each.dropped)])
    campaign.has_machines = bool(systems)
    campaign.machine_writers = sum(each.is_writer and not each.dropped for each in systems)
    campaign.candidates_a_source = candidates.count() / max(campaign.chains.count(), 1)
    campaign.topic_cost = min(estimates.topic_cost(campaign), money.LARGEST)
    campaign.save(update_fields=["has_machines", "machine_writers", "candidates_a_source", "topic_cost"])
    if campaign.state == Campaign.State.DRAFT:
        return
    opened = []
    for system in (each for each in systems if not each.dropped):
        lacking = campaign.chains.exclude(Exists(system.chains.filter(original=OuterRef("pk"))))
        if not system.is_writer:
            lacking = lacking.filter(Exists(written.filter(system=system, original=OuterRef("pk"))))
        for batch in batching.by_id(lacking.exclude(end=Chain.End.ENDED).values("id", *_COPIED), 2000):
            new = [Chain(system=system, original_id=row.pop("id"), held=True, **row) for row in batch]
            opened += [(chain.original_id, chain.pk) for chain in Chain.objects.bulk_create(new)]
    changes.report_gradually(campaign.pk, [pk for _, pk in sorted(opened)], CHAINS_A_SECOND)


def unscored(campaign: Campaign, numbers: Iterable[int]) -> list[tuple[Chain, Output]]:
    """What has been written for these chains and has no sentence yet, oldest first."""
    by_key = {(each.system_id, each.original_id): each for each in chains(campaign).filter(pk__in=list(numbers))}
    originals = {pk for _, pk in by_key}
    written = Output.objects.filter(original__in=originals, outcome=Output.Outcome.WRITTEN, sentence=None)
    found = written.select_related("hit").order_by("id")
    return [(by_key[key], output) for output in found if (key := (output.system_id, output.original_id)) in by_key]


def read(campaign: Campaign, numbers: Sequence[int]) -> dict[int, board.Topic]:
    """As `board.read`. A writer's texts stand in for the answers to its HITs, which no worker can take."""
    topics = board.read(campaign.pk, numbers)
    if campaign.has_machines:
        writing = {
            hit.pk: topic.answers[key]
            for topic in topics.values()
            for key, hit in topic.hits.items()
            if key.kind == WRITE and not hit.seats
        }
        written = Output.objects.filter(hit__in=list(writing), outcome=Output.Outcome.WRITTEN)
        for hit, pk, text in written.values_list("hit", "id", "text"):
            writing[hit].append(board.Answer(-pk, 0, "", {"text": text}, True))
    return topics


def to_release(campaign: Campaign, numbers: Sequence[int], writing: Iterable[int], read: Iterable[int]) -> list[int]:
    """Of these chains and the machines' chains beside them, the held ones whose texts may now be judged.

    That is once people have written the source's last round. So nobody writes after seeing a machine's version, judges
    meet both sides together, and no money goes on a source that people never reach. With fresh eyes or a hidden answer
    it is once people's chain has ended, as a round may be retried.

    A plan that is not yet applied knows better than the HITs that it has `read`: it wants `writing` in these chains.
    """
    ready = ~Q(original__end="")
    if campaign.independence != Campaign.Independence.FRESH_EYES and not campaign.guards_answers:
        unwritten = Hit.objects.filter(pool=campaign.pk, topic=OuterRef("original"), kind=WRITE, open=True)
        last_round = Sentence.objects.filter(chain=OuterRef("original"), round=campaign.rounds)
        ready |= Q(Exists(last_round), ~Exists(unwritten.exclude(pk__in=read))) & ~Q(original__in=writing)
    held = Chain.objects.filter(Q(pk__in=numbers) | Q(original__in=numbers), ready, held=True)
    return list(held.values_list("id", flat=True))


def providing_for_held(campaign: Campaign, plans: dict[int, board.Plan]) -> dict[int, board.Plan]:
    """People's plans, with money set aside for judging the machines' texts that still wait for people's."""
    if campaign.drafts_only:
        return plans
    machines = 1 - estimates.judged_in_a_chain(campaign) / estimates.judged_for_a_source(campaign)
    holding = set(Chain.objects.filter(original__in=list(plans), held=True, end="").values_list("original", flat=True))
    return {
        number: found._replace(share_left=found.share_left + (1 - found.share_left) * machines * (number in holding))
        for number, found in plans.items()
    }


def plan(campaign: Campaign, chain: Chain, written: Sequence[Sentence], topic: board.Topic) -> board.Plan:
    """`rounds.plan`, for anybody's chain."""
    if chain.system is None:
        return top_ups.plan(campaign, chain, written, topic)
    if chain.system.dropped:  # a ruling or an exclusion may change a status, but asks for no call and no vote
        verdicts.classify(campaign, chain.key, written, topic)
        return board.Plan([], share_left=0)
    if chain.system.is_writer:
        found, judged = rounds.plan(campaign, chain, written, topic), estimates.judged_in_a_chain(campaign)
    else:
        found, judged = _plan_uploaded(campaign, chain, written, topic), len(written)
    wanted = [want for want in found.wanted if want.kind == WRITE or not chain.held]
    for want in wanted:
        want.reserve, want.from_topic = [], chain.original_id
        if want.kind == WRITE:
            want.seats, want.queue = 0, Hit.Queue.CONTINUE
        elif campaign.drafts_only and campaign.check_grammar and want.kind == MEANING:
            want.queue = Hit.Queue.CHECK_FIRST  # or a tight budget would all go on grammar, and accept nothing
    # Money is set aside only while votes are wanted, so that a dead endpoint ties none up.
    voting = any(want.kind != WRITE for want in wanted)
    return board.Plan(wanted, voting * found.share_left * judged / estimates.judged_for_a_source(campaign))


def _plan_uploaded(campaign: Campaign, chain: Chain, written: Sequence[Sentence], topic: board.Topic) -> board.Plan:
    """One round, in which every candidate is judged."""
    verdicts.classify(campaign, chain.key, written, topic)
    if campaign.closed or chain.end in (Chain.End.ENDED, Chain.End.CLOSED):
        return board.Plan([])
    judging_all = copy(campaign)
    judging_all.validate = Campaign.Validate.EACH_ROUND
    view = rounds.Rounds(judging_all, chain, written, topic)
    undecided = view.undecided(1)
    for sentence in undecided:
        sentence.status = Sentence.Status.PENDING
    chain.end = "" if undecided else Chain.End.FINISHED if view.candidates(1) else Chain.End.NO_SURVIVOR
    return board.Plan([view.judging(sentence) for sentence in undecided])


@needs_lock
def earmark(campaign: Campaign, number: int, topic: board.Topic, share: float) -> None:
    """Set money aside for a machine's chain, as the first lease does for people's. `board.apply` keeps it right."""
    amount = round(money.topic_cost(campaign) * share)
    if amount and not any(hit.earmark for hit in topic.hits.values()):
        first = Hit.objects.filter(pool=campaign.pk, topic=number).earliest("id")
        Hit.objects.filter(pk=first.pk).update(earmark=amount)
        campaign.earmarked += amount
