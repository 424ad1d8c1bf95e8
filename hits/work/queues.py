"""Finding a worker's next HIT, at a cost that grows neither with the pool nor with their past answers.

Every claimable HIT has a rising ticket, and every worker a cursor in each queue. The cursor passes only HITs
that this worker can never take; a HIT that reopens gets a new ticket, and so comes round again. `BLIND` is the queue
of later rounds once more, with a cursor of its own that also passes the chains whose source the worker has seen.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hits.db import rows
from hits.models import Assignment, Hit, Pool, Worker
from hits.pay import money
from hits.work import eligibility, exposure, presence, writing
from hits.work.eligibility import Access, Offer

BATCH = 4
MOST_PASSED_OVER = 100  # HITs that are only held back for now, before the search moves to the next queue
BLIND = 11
JUDGING = (Hit.Queue.CHECK_FIRST.value, Hit.Queue.CHECK.value)
_LAST_TOPICS = 20

_BATCH_SQL = f"""
    SELECT * FROM (
        SELECT {{rank}} AS turn, ticket, id, topic, reveals, (
            SELECT COUNT(*) FROM hits_assignment a WHERE a.hit_id = h.id AND a.state <> 'expired'
            AND (SELECT person FROM hits_worker w WHERE w.id = a.worker_id) = %s
        ){{also}} AS met
        FROM hits_hit h WHERE pool_id = %s AND queue = {{queue}} AND ticket > %s ORDER BY ticket LIMIT {BATCH}
    ) AS q{{rank}}
"""
_SAW_SOURCE_SQL = """ + (
    SELECT COUNT(*) FROM hits_exposure x
    WHERE x.pool_id = h.pool_id AND x.topic = h.topic AND x.person = %s AND x.level = 0 AND h.blind_below > 0
)"""
_EXPOSED_SQL = f"""(
    SELECT COUNT(*) FROM (
        SELECT 1 FROM hits_exposure y WHERE y.pool_id = h.pool_id AND y.topic = h.topic LIMIT {presence.MOST}
    ) AS few
)"""


class Entry(NamedTuple):
    turn: int  # the place of its queue among those searched
    ticket: int
    id: int
    topic: int
    reveals: int
    met: int  # whether the worker has taken or skipped it, in any browser
    # The rest is read only for the first entry that they have not met, which nearly always is the one.
    level: int | None
    answer: bool | None
    exposed: int
    hit: Hit | None

    def offer(self, worker: Worker) -> Offer:
        if self.hit is None:
            return Offer.read(worker, rows.get(Hit, self.id))
        seen = exposure.Seen() if self.level is None else exposure.Seen(self.level, bool(self.answer))
        return Offer(self.hit, seen, self.exposed)


@cache
def _statement(queues: tuple[int, ...]) -> rows.Join:
    batches = " UNION ALL ".join(
        _BATCH_SQL.format(rank=rank, queue=Hit.Queue.CONTINUE.value, also=_SAW_SOURCE_SQL)
        if queue == BLIND
        else _BATCH_SQL.format(rank=rank, queue=int(queue), also="")
        for rank, queue in enumerate(queues)
    )
    return rows.Join(
        f"""(SELECT *, ROW_NUMBER() OVER (ORDER BY met, turn, ticket) AS place FROM ({batches}) AS b) AS e
        LEFT JOIN hits_hit h ON h.id = CASE WHEN e.place = 1 THEN e.id END
        LEFT JOIN hits_exposure x
        ON x.pool_id = h.pool_id AND x.topic = COALESCE(h.from_topic, h.topic) AND x.person = %s
        ORDER BY e.turn, e.ticket""",
        f"e.turn, e.ticket, e.id, e.topic, e.reveals, e.met, x.level, x.answer, {_EXPOSED_SQL}",
        h=Hit,
    )


def few_topics_left(pool: Pool) -> bool:
    unstarted = Hit.objects.filter(pool=pool.pk, queue=Hit.Queue.START, ticket__isnull=False).order_by("ticket")
    return not money.can_start_topic(pool) or not unstarted.values_list("ticket")[_LAST_TOPICS : _LAST_TOPICS + 1]


class Search:
    """Reads the head of each of these queues in one statement. It moves `worker.cursors`, which the caller saves."""

    def __init__(self, pool: Pool, worker: Worker, queues: Sequence[int]) -> None:
        self.pool, self.worker = pool, worker
        if Hit.Queue.START in queues and not money.can_start_topic(pool):
            queues = [queue for queue in queues if queue != Hit.Queue.START]
        self._heads = self._batches({queue: worker.cursors.get(str(queue), 0) for queue in queues})

    def _batches(self, after: dict[int, int]) -> dict[int, list[Entry]]:
        person, params = self.worker.person, list[str | int]()
        for queue, ticket in after.items():
            params += [person] * (1 + (queue == BLIND)) + [self.pool.pk, ticket]
        found: list[list[Entry]] = [[] for _ in after]
        for row in _statement(tuple(after)).all(*params, person):
            found[row[0]].append(Entry(*row))
        return dict(zip(after, found, strict=True))

    def has_any(self, queues: Sequence[int]) -> bool:
        return any(self._heads.get(queue) for queue in queues)

    def first(self, queues: Sequence[int], holds: Callable[[Offer], bool] = lambda offer: False) -> Offer | None:
        return next((offer for queue in queues for offer in self.offers(queue, holds)), None)

    def offers(self, queue: int, holds: Callable[[Offer], bool] = lambda offer: False) -> Iterator[Offer]:
        """What the worker may take now. If one HIT `holds` for others, so do its chain's that reveal as much."""
        pool, worker, batch = self.pool, self.worker, self._heads.get(queue, [])
        passed_over, held = 0, set()
        while batch and passed_over < MOST_PASSED_OVER:
            for entry in batch:
                access = Access.NEVER if entry.met else Access.NOT_NOW
                if not entry.met and (entry.topic, entry.reveals) not in held:
                    offer = entry.offer(worker)
                    access = eligibility.access(pool, worker, offer)
                    if access is Access.YES and money.can_lease(pool, offer.hit):
                        if holds(offer):
                            held.add((entry.topic, entry.reveals))
                        else:
                            yield offer
                if access is not Access.NEVER:
                    passed_over += 1
                elif not passed_over:
                    worker.cursors[str(queue)] = entry.ticket
            batch = self._batches({queue: batch[-1].ticket})[queue] if len(batch) == BATCH else []


def find(pool: Pool, worker: Worker) -> Hit | None:
    """The first HIT that this worker may take at all. `hits.work.dealing` chooses the one that they should."""
    queues = Hit.Queue.values if writing.has_room(worker) else JUDGING
    offer = Search(pool, worker, queues).first(queues)
    return offer.hit if offer else None


def offers(pool: Pool, worker: Worker, hit: Hit) -> bool:
    """Whether this one HIT has a seat for the worker, wherever their cursor stands."""
    met = hit.assignments.filter(worker__person=worker.person).exclude(state=Assignment.State.EXPIRED)
    if hit.ticket is None or met.exists():
        return False
    return eligibility.access(pool, worker, Offer.read(worker, hit)) is Access.YES
