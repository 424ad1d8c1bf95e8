"""Who is here just now: those who hold a task or were seen in the last two minutes, and have not left.

Someone who has just let a task run out is probably away.
"""

from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from hits.db import rows
from hits.db.locking import needs_lock
from hits.models import Hit, Pool, Worker

LATELY = timedelta(minutes=2)
MOST = 200  # nothing here counts further: in a crowd of this size, no single person matters

_HERE = """
    pool_id = %s AND trust <> 'untrusted' AND left_at IS NULL AND wait <> 'expired'
    AND (seen_at >= %s OR id IN (SELECT worker_id FROM hits_assignment WHERE pool_id = %s AND state = 'leased'))
    AND (way <> 'platform' OR id IN (SELECT worker_id FROM hits_sitting WHERE pool_id = %s AND "end" = ''))
"""
_LOAD = rows.Join(
    f"""(
        SELECT COUNT(*) FILTER (WHERE began_judging) AS judges, COUNT(*) FILTER (WHERE NOT began_judging) AS writers
        FROM (
            SELECT began_judging FROM hits_worker WHERE (began_judging OR began_writing) AND {_HERE} LIMIT {MOST}
        ) AS w
    ) AS j, (
        SELECT COALESCE(SUM(free), 0) AS votes FROM (
            SELECT seats - taken AS free FROM hits_hit
            WHERE pool_id = %s AND queue <= {Hit.Queue.CHECK.value} AND ticket IS NOT NULL LIMIT {10 * MOST}
        ) AS h
    ) AS v""",
    "judges, writers, votes",
)


def _params(pool: Pool) -> list[Any]:
    return [pool.pk, connection.ops.adapt_datetimefield_value(timezone.now() - LATELY), pool.pk, pool.pk]


@needs_lock
def people(pool: Pool) -> list[Worker]:
    """It also renews `Pool.writers_present`, which spares most leases this query."""
    found = rows.select(Worker, f"{_HERE} LIMIT {MOST}", *_params(pool))
    writers = len({worker.person for worker in found if worker.may_write})
    if writers != pool.writers_present:
        pool.writers_present = writers
        rows.update(pool, "writers_present")
    return found


@needs_lock
def recount(pool: Pool) -> None:
    """For the sweep, as people go without a word. A count that is too low is put right where it matters."""
    if pool.writers_present:
        people(pool)


def load(pool: Pool) -> tuple[int, int, int]:
    """How many people here have begun judging, how many only write, and how many votes are waiting to be cast."""
    judges, writers, votes = _LOAD.first(*_params(pool), pool.pk)
    return judges, writers, int(votes)
