"""Finding a worker's next HIT, at a cost that grows neither with the pool nor with their past answers.

Every claimable HIT has a rising ticket, and every worker a cursor in each queue. The cursor passes only HITs
that this worker can never take; a HIT that reopens gets a new ticket, and so comes round again.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hits.db import rows
from hits.models import Assignment, Hit, Pool, Worker
from hits.pay import money
from hits.work import eligibility
from hits.work.eligibility import Access

BATCH = 4
MOST_PASSED_OVER = 100  # HITs that are only held back for now, before the search moves to the next queue
_LAST_TOPICS = 20
_WIDEST_FIRST = (Hit.Queue.STARTED, Hit.Queue.START, Hit.Queue.CONTINUE, Hit.Queue.CHECK)

_BATCH_SQL = f"""
    SELECT * FROM (
        SELECT queue, ticket, id, (
            SELECT COUNT(*) FROM hits_assignment a WHERE a.hit_id = h.id AND a.state <> 'expired'
            AND (SELECT person FROM hits_worker w WHERE w.id = a.worker_id) = %s
        ) AS met
        FROM hits_hit h WHERE pool_id = %s AND queue = %s AND ticket > %s ORDER BY ticket LIMIT {BATCH}
    ) AS q{{}}
"""


class Entry(NamedTuple):
    queue: int
    ticket: int
    id: int
    met: int  # whether the worker has taken or skipped it, in any browser
    hit: Hit | None  # read along with the first entry that they have not met, which nearly always is the one


@cache
def _statement(queues: int) -> rows.Join:
    batches = " UNION ALL ".join(_BATCH_SQL.format(number) for number in range(queues))
    return rows.Join(
        f"""(SELECT *, ROW_NUMBER() OVER (ORDER BY met, queue, ticket) AS place FROM ({batches}) AS b) AS e
        LEFT JOIN hits_hit h ON h.id = CASE WHEN e.place = 1 THEN e.id END ORDER BY e.queue, e.ticket""",
        "e.queue, e.ticket, e.id, e.met",
        h=Hit,
    )


def _batches(pool: Pool, worker: Worker, after: dict[int, int]) -> dict[int, list[Entry]]:
    """The next few claimable HITs of each of these queues, in one statement."""
    params = [value for item in after.items() for value in (worker.person, pool.pk, *item)]
    found = [Entry(*row) for row in _statement(len(after)).all(*params)]
    return {queue: [entry for entry in found if entry.queue == queue] for queue in after}


def few_topics_left(pool: Pool) -> bool:
    unstarted = Hit.objects.filter(pool=pool.pk, queue=Hit.Queue.START, ticket__isnull=False).order_by("ticket")
    return not money.can_start_topic(pool) or not unstarted.values_list("ticket")[_LAST_TOPICS : _LAST_TOPICS + 1]


def find(pool: Pool, worker: Worker, *, widest_first: bool = False) -> Hit | None:
    """The first HIT that this worker may take now. It moves `worker.cursors`, which the caller saves.

    `widest_first` writes before it judges. The last topics then end together, in many short tasks that keep several
    people busy, and not one by one.
    """
    queues: Sequence[int] = Hit.Queue.values if money.can_start_topic(pool) else Hit.Queue.values[:-1]
    after = {queue: worker.cursors.get(str(queue), 0) for queue in queues}
    batches = _batches(pool, worker, after)
    for queue in _WIDEST_FIRST if widest_first else queues:
        if hit := _search(pool, worker, queue, batches.get(queue, [])):
            return hit
    return None


def offers(pool: Pool, worker: Worker, hit: Hit) -> bool:
    """Whether this one HIT has a seat for the worker, wherever their cursor stands."""
    met = hit.assignments.filter(worker__person=worker.person).exclude(state=Assignment.State.EXPIRED)
    return hit.ticket is not None and not met.exists() and eligibility.access(pool, worker, hit) is Access.YES


def _search(pool: Pool, worker: Worker, queue: int, batch: list[Entry]) -> Hit | None:
    passed_over = 0
    while batch and passed_over < MOST_PASSED_OVER:
        for entry in batch:
            hit = None if entry.met else entry.hit or rows.get(Hit, entry.id)
            access = eligibility.access(pool, worker, hit) if hit else Access.NEVER
            if hit and access is Access.YES and money.can_lease(pool, hit):
                return hit
            if access is not Access.NEVER:
                passed_over += 1
            elif not passed_over:
                worker.cursors[str(queue)] = entry.ticket
        batch = _batches(pool, worker, {queue: batch[-1].ticket})[queue] if len(batch) == BATCH else []
    return None
