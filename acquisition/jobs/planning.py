"""Which HITs a job's pairs need, and bringing them up to date."""

import random
from collections.abc import Iterator, Sequence

from acquisition.db import batching
from acquisition.jobs import collecting, coverage, kinds, payloads
from acquisition.models import COLLECT, Job, JobPair
from hits import changes, states
from hits.db import rows
from hits.db.locking import locked_again, needs_lock
from hits.models import Hit
from hits.work import board

_DERIVED = ("state", "source", "paraphrase", "authors", "phenomenon", "rating_band", "overlap_band")


def plan(job: Job, pair: JobPair, topic: board.Topic) -> board.Plan:
    """The HITs that should be open. It also sets the pair's derived fields, without saving them."""
    key, writing = board.Key(job.kind), board.Key(COLLECT)
    answers = topic.counted(key)
    if pair.collected:
        collecting.take_in(job, pair, topic)
    if pair.state == JobPair.State.READY and kinds.of(job).has_coverage:
        coverage.place(pair, [a.value for a in answers], [a.value for a in topic.counted(writing)])

    if pair.state == JobPair.State.UNWRITTEN:
        return board.Plan([board.Wanted(COLLECT, collecting.request(pair), seats=1)])
    seats = job.raters - len(pair.imported)
    if job.closed or pair.state == JobPair.State.DROPPED or len(answers) >= seats or topic.given_up(key):
        return board.Plan([])
    queue = Hit.Queue.CHECK if pair.collected else Hit.Queue.START
    wanted = board.Wanted(job.kind, payloads.shown(job, pair), seats, queue=queue, authors=pair.authors)
    return board.Plan([wanted], share_left=1 - len(answers) / seats)


@needs_lock
def post(job: Job, pairs: Sequence[JobPair]) -> None:
    """Post the first HITs of new pairs."""
    board.post(job, ((pair.pk, want) for pair in pairs for want in plan(job, pair, board.Topic()).wanted))


@needs_lock
def open_pairs(job: Job, after: int = 0) -> None:
    """Offer the pairs past this id. Their order is shuffled, or it would give systems away."""
    pairs = list(job.pairs.filter(id__gt=after).order_by("id"))
    random.Random(job.slug).shuffle(pairs)
    if payloads.proposes_events(job):
        changes.report(job.pk, [pair.pk for pair in pairs])  # `reconcile` parses and posts them
    else:
        post(job, pairs)
        if after and pairs:
            _mingle(job, after)


def _mingle(job: Job, after: int) -> None:
    """Shuffle later pairs in among those that nobody has started."""
    waiting = list(job.hits.filter(queue=Hit.Queue.START, ticket__isnull=False).order_by("id").defer("payload"))
    random.Random(f"{job.slug} {after}").shuffle(waiting)
    for hit in waiting:
        board.requeue(job, hit)
    rows.update_all(waiting, "ticket")


def reconcile(job: Job, numbers: Sequence[int]) -> None:
    proposed = {}
    if payloads.proposes_events(job):
        posted = job.hits.filter(topic__in=numbers).values("topic")
        unposted = job.pairs.filter(pk__in=numbers).exclude(pk__in=posted)
        proposed = {pair.pk: payloads.proposals(job, pair) for pair in unposted if len(pair.imported) < job.raters}
    with locked_again(job) as job:
        topics, pairs = board.read(job.pk, numbers), rows.among(JobPair, "id", numbers)
        old = {pair.pk: _derived(pair) for pair in pairs}
        plans = {pair.pk: plan(job, pair, topics[pair.pk]) for pair in pairs}
        for number, proposals in proposed.items():
            for want in plans[number].wanted:
                want.payload |= proposals
        rows.update_all([pair for pair in pairs if _derived(pair) != old[pair.pk]], *_DERIVED)
        board.apply(job, topics, plans)
        post(job, collecting.top_up(job))
        changes.clear(job.pk, numbers)
        states.review(job)


def _derived(pair: JobPair) -> list[object]:
    return [getattr(pair, name) for name in _DERIVED]


def faults(job: Job) -> Iterator[str]:
    """With no Change pending, planning a pair again must change nothing."""
    if job.state == Job.State.DRAFT:
        return
    settled = job.pairs.exclude(pk__in=job.changes.values("topic"))
    for pairs in batching.by_id(settled, 500):
        topics = board.read(job.pk, [pair.pk for pair in pairs])
        for pair in pairs:
            before, topic = _derived(pair), topics[pair.pk]
            wanted = {want.kind: want.seats for want in plan(job, pair, topic).wanted}
            offered = {hit.kind: hit.seats for hit in topic.hits.values() if hit.open}
            if _derived(pair) != before:
                yield f"pair {pair.pk} differs from what its answers give"
            if wanted.keys() != offered.keys() or any(offered[kind] < seats for kind, seats in wanted.items()):
                yield f"pair {pair.pk} does not offer the HITs that it needs"
