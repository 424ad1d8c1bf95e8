"""Finding a worker's next HIT, at a cost that grows neither with the pool nor with their past answers.

Every claimable HIT has a rising ticket, and every worker a cursor in each queue. The cursor passes only HITs
that this worker can never take; a HIT that reopens gets a new ticket, and so comes round again.
"""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections

from hits import eligibility, money, rows, statements
from hits.eligibility import Access
from hits.models import Hit, Pool, Worker

BATCH = 8
MOST_PASSED_OVER = 100  # HITs that are only held back for now, before the search moves to the next queue

_BATCH_SQL = f"""
    SELECT * FROM (
        SELECT queue, ticket, id, (
            SELECT COUNT(*) FROM hits_assignment a WHERE a.hit_id = h.id AND a.worker_id = %s AND a.state <> 'expired'
        ) AS met
        FROM hits_hit h WHERE pool_id = %s AND queue = %s AND ticket > %s ORDER BY ticket LIMIT {BATCH}
    ) AS q{{}}
"""
Entry = tuple[int, int, bool]  # ticket, HIT, whether the worker has answered or skipped it


def _batches(pool: Pool, worker: Worker, after: dict[int, int]) -> dict[int, list[Entry]]:
    """The next few claimable HITs of each of these queues, in one statement."""
    sql = " UNION ALL ".join(_BATCH_SQL.format(queue) for queue in after)
    params = [value for item in after.items() for value in (worker.pk, pool.pk, *item)]
    found = sorted(statements.fetch(connections[DEFAULT_DB_ALIAS], sql, params))
    return {queue: [row[1:] for row in found if row[0] == queue] for queue in after}


def find(pool: Pool, worker: Worker) -> Hit | None:
    """The first HIT that this worker may take now. It moves `worker.cursors`, which the caller saves."""
    queues: Sequence[int] = Hit.Queue.values if money.can_start_topic(pool) else Hit.Queue.values[:-1]
    after = {queue: worker.cursors.get(str(queue), 0) for queue in queues}
    for queue, batch in _batches(pool, worker, after).items():
        if hit := _search(pool, worker, queue, batch):
            return hit
    return None


def _search(pool: Pool, worker: Worker, queue: int, batch: list[Entry]) -> Hit | None:
    passed_over = 0
    while batch and passed_over < MOST_PASSED_OVER:
        for ticket, hit_id, met in batch:
            hit = None if met else rows.get(Hit, hit_id)
            access = eligibility.access(pool, worker, hit) if hit else Access.NEVER
            if hit and access is Access.YES and money.can_lease(pool, hit):
                return hit
            if access is not Access.NEVER:
                passed_over += 1
            elif not passed_over:
                worker.cursors[str(queue)] = ticket
        batch = _batches(pool, worker, {queue: batch[-1][0]})[queue] if len(batch) == BATCH else []
    return None
