"""What stepping in would do, before it is done.

Each topic is planned twice in memory, as it is and with the change, by the very code that reconciles it.
Nothing is written and no lock is taken.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from acquisition.campaigns import estimates, gold, machine_chains, settled, verdicts
from acquisition.db.consistent_read import snapshot
from acquisition.jobs import planning
from acquisition.models import WRITE, Campaign, Chain, Job, JobPair, Sentence, Study
from acquisition.steering import chains, rulings
from hits.db.batches import batches
from hits.models import Assignment, Hit, Worker
from hits.pay import money
from hits.work import board

Status = Sentence.Status
MOST_TOPICS, MOST_PARAPHRASES = 150, 3000  # beyond these, an even sample is planned and the counts are scaled up
_REJECTED = (Status.UNGRAMMATICAL, Status.NOT_EQUIVALENT)


@dataclass
class Effects:
    """Each count is of what would change. `docs/steering.md` defines them."""

    answers: int = 0  # negative if they stop counting
    accepted: int | None = None  # now, in the whole campaign, if that was counted
    gained: int = 0
    withdrawn: int = 0
    rejected: int = 0  # or set aside as a duplicate
    asked_again: int = 0
    left_unjudged: int = 0
    verdicts_lost: int = 0  # rejections too
    reopened: int = 0  # chains, or a job's pairs
    stopped: int = 0
    texts: int = 0
    tasks: int = 0
    cost: int = 0
    runs_again: bool = False
    regraded: int = 0
    dropped_pairs: int = 0
    machine_accepted: int = 0  # negative if they lose some
    machine_stopped: int = 0  # writers' chains
    machine_texts: int = 0
    sampled: bool = False

    @property
    def accepted_after(self) -> int | None:
        lost = self.withdrawn + self.rejected + self.asked_again + self.left_unjudged
        return None if self.accepted is None else max(self.accepted + self.gained - lost, 0)


class _Tally(NamedTuple):
    counts: Counter[str]  # by field of `Effects`
    tasks: dict[str, float]  # more work, by kind of HIT


Change = Callable[[Chain | JobPair, Sequence[Sentence], board.Topic], None]


def of_counting(study: Study, workers: Sequence[Worker], *, counts: bool, erased: bool = False) -> Effects:
    """Of excluding these workers, of counting them again, or of erasing them."""
    ids, persons = {worker.pk for worker in workers}, {worker.person for worker in workers}

    def change(_: Chain | JobPair, sentences: Sequence[Sentence], topic: board.Topic) -> None:
        for answers in topic.answers.values():
            answers[:] = [answer._replace(counted=counts) if answer.worker in ids else answer for answer in answers]
        if erased:
            for hit in topic.hits.values():
                hit.given_up |= not persons.isdisjoint(hit.authors)
            for sentence in sentences:
                sentence.key = "" if sentence.worker_id in ids else sentence.key

    with snapshot():
        given = Assignment.objects.filter(worker__in=ids, state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK)
        changed = given.exclude(counted=counts)
        topics = (given if erased else changed).values_list("hit__topic", flat=True).distinct().order_by("hit__topic")
        found = _foresee(study, [topic for topic in topics if topic is not None], change)
        found.answers = changed.count() * (1 if counts else -1)
        if erased:
            theirs = Sentence.objects.filter(worker__in=ids)
            drawn = JobPair.objects.filter(sentence__in=theirs) | JobPair.objects.filter(other_sentence__in=theirs)
            found.dropped_pairs = drawn.filter(state=JobPair.State.READY).count()
    return found


def of_ruling(campaign: Campaign, sentence: Sentence, kind: str, answer: bool | None, *, total: bool = True) -> Effects:
    """Without `total` the corpus is not counted, which is the slow part in a large campaign."""

    def change(chain: Chain | JobPair, sentences: Sequence[Sentence], _: board.Topic) -> None:
        assert isinstance(chain, Chain)
        setattr(next(each for each in sentences if each.pk == sentence.pk), f"{kind}_ruling", answer)
        if rulings.revived(campaign, sentence, answer).exists():
            chain.end = ""

    with snapshot():
        found = _foresee(campaign, [sentence.chain_id], change, total=total)
        retired = gold.outdated_by(campaign, sentence, kind, answer)
        retired += settled.overruled_by(campaign, sentence, kind, answer)
        found.regraded = Assignment.objects.filter(gold__in=retired, gold_correct__isnull=False).count()
    return found


def of_round(campaign: Campaign) -> Effects:
    """By the launch estimate, as every chain is touched. No verdict is lost."""
    reopened = chains.going_on(campaign).count()
    work = estimates.added_round(campaign, finished=reopened, unfinished=campaign.chains.filter(end="").count())
    return Effects(
        reopened=reopened,
        texts=round(work.tasks[WRITE]),
        tasks=work.total,
        cost=work.cost(campaign) + estimates.rewards_for(campaign, work),
        runs_again=bool(reopened) and campaign.state == Campaign.State.FINISHED,
    )


def _foresee(study: Study, topics: list[int], change: Change, *, total: bool = True) -> Effects:
    size = max(sum(estimates.paraphrases_by_round(study)), 1) if isinstance(study, Campaign) else 1
    step = math.ceil(len(topics) / max(min(MOST_TOPICS, MOST_PARAPHRASES // size), 1)) or 1
    sample, tally = topics[::step], _Tally(Counter(), dict.fromkeys(study.kinds, 0.0))
    for numbers in batches(sample, 50):
        if isinstance(study, Campaign):
            read = machine_chains.read(study, numbers)
            for chain in Chain.objects.filter(pk__in=numbers).prefetch_related("sentences"):
                _replan_chain(study, chain, read[chain.pk], change, tally)
        else:
            read = board.read(study.pk, numbers)
            for pair in JobPair.objects.filter(pk__in=numbers):
                _replan_pair(cast(Job, study), pair, read[pair.pk], change, tally)
    scale = len(topics) / len(sample) if sample else 1
    work = estimates.Effort({kind: tasks * scale for kind, tasks in tally.tasks.items()})
    found = Effects(sampled=step > 1, texts=round(work.tasks.get(WRITE, 0)), tasks=work.total)
    unseen = round(tally.counts.pop("accepted", 0) * scale)
    for name, count in tally.counts.items():
        setattr(found, name, round(count * scale))
    found.runs_again = bool(found.tasks) and study.state == Study.State.FINISHED
    if isinstance(study, Campaign):
        found.accepted = study.sentences.filter(status=Status.ACCEPTED).count() + unseen if total else None
        found.cost = work.cost(study) + estimates.rewards_for(study, work)
    else:
        found.cost = round(sum(money.with_fee(study, money.price(study, kind)) * n for kind, n in work.tasks.items()))
    return found


def _replan_chain(campaign: Campaign, chain: Chain, topic: board.Topic, change: Change, tally: _Tally) -> None:
    sentences = sorted(chain.sentences.all(), key=lambda sentence: sentence.pk)
    stored = [sentence.status for sentence in sentences]
    ahead = _work_ahead(campaign, chain, sentences, topic)
    end, statuses = chain.end, [sentence.status for sentence in sentences]
    # Answers that the background has yet to see are no effect of this change.
    if chain.campaign_id:
        tally.counts["accepted"] += statuses.count(Status.ACCEPTED) - stored.count(Status.ACCEPTED)
    change(chain, sentences, topic)
    after = _work_ahead(campaign, chain, sentences, topic)
    more = {kind: max(after[kind] - ahead[kind], 0) for kind in after}
    stopped = end in ("", Chain.End.FINISHED) and chain.end not in ("", Chain.End.FINISHED)
    if chain.system_id:
        tally.counts["machine_texts"] += round(more.pop(WRITE, 0))
    for kind in more:
        tally.tasks[kind] += more[kind]
    if chain.system:  # its judging costs money, but it is no part of the corpus
        accepted = sum(sentence.status == Status.ACCEPTED for sentence in sentences)
        tally.counts["machine_accepted"] += accepted - statuses.count(Status.ACCEPTED)
        tally.counts["machine_stopped"] += stopped and chain.system.is_writer
        return
    tally.counts["reopened"] += bool(end) and not any(ahead.values()) and any(after.values())
    tally.counts["stopped"] += stopped
    for was, sentence in zip(statuses, sentences, strict=True):
        tally.counts.update(_fates(was, sentence.status))


def _fates(was: str, now: str) -> list[str]:
    found = []
    if was in (Status.ACCEPTED, *_REJECTED) and now in (Status.PENDING, Status.UNJUDGED):
        found.append("verdicts_lost")
    if was != now == Status.ACCEPTED:
        found.append("gained")
    if now != was == Status.ACCEPTED:
        found.append(
            {"pending": "asked_again", "unjudged": "left_unjudged", "withdrawn": "withdrawn"}.get(now, "rejected")
        )
    return found


def _work_ahead(campaign: Campaign, chain: Chain, sentences: list[Sentence], topic: board.Topic) -> dict[str, float]:
    """Plan the chain, and count the tasks that it still needs if the votes to come agree."""
    plan = machine_chains.plan(campaign, chain, sentences, topic)
    tasks = dict.fromkeys(campaign.kinds, 0.0)
    for sentence in (each for each in sentences if each.status == Status.PENDING):
        undecided = (each for each in campaign.judged_on if verdicts.verdict(campaign, sentence, each) is None)
        for kind in set(map(campaign.task_for, undecided)):
            tasks[kind] += verdicts.votes_wanted(campaign, sentence, kind) - verdicts.answers_in_hand(sentence, kind)
    if chain.system and not chain.system.is_writer:
        return tasks
    each = campaign.paraphrases_per_input  # a machine's writing has no seats
    texts = sum((want.seats or each) - len(topic.counted(want.key)) for want in plan.wanted if want.kind == WRITE)
    if not chain.end and not campaign.closed:
        texts += sum(estimates.paraphrases_by_round(campaign)[chain.round :])
    a_chain = estimates.effort(estimates.without_machines(campaign), chains=1, workers=0, dispute=0).tasks
    return {kind: tasks[kind] + texts * a_chain[kind] / a_chain[WRITE] for kind in tasks}


def _replan_pair(job: Job, pair: JobPair, topic: board.Topic, change: Change, tally: _Tally) -> None:
    def seats() -> Counter[str]:
        wanted = planning.plan(job, pair, topic).wanted
        return Counter({want.kind: want.seats - len(topic.counted(want.key)) for want in wanted})

    ahead, state = seats(), pair.state
    change(pair, [], topic)
    after = seats()
    for kind, more in (after - ahead).items():
        tally.tasks[kind] += more
    tally.counts["reopened"] += not ahead and bool(after)
    tally.counts["stopped"] += state != pair.state == JobPair.State.DROPPED
