"""What every worker page reads, each in one prepared statement."""

from hits.db import rows
from hits.models import Assignment, Hit, Pool, Sitting, Worker

_MEMBER = rows.Join(
    "hits_pool p JOIN hits_worker w ON w.pool_id = p.id "
    "LEFT JOIN hits_assignment a ON a.worker_id = w.id AND a.state = 'leased' "
    "LEFT JOIN hits_hit h ON h.id = a.hit_id LEFT JOIN hits_hit g ON g.id = a.gold_id "
    "WHERE p.handle = %s AND w.token = %s",
    p=Pool,
    w=Worker,
    a=Assignment,
    h=Hit,
    g=Hit,
)
_TASKS = "hits_assignment a JOIN hits_hit h ON h.id = a.hit_id LEFT JOIN hits_hit g ON g.id = a.gold_id"
_HELD = rows.Join(f"{_TASKS} WHERE a.worker_id = %s AND a.state = 'leased'", a=Assignment, h=Hit, g=Hit)
_NUMBERED = rows.Join(f"{_TASKS} WHERE a.worker_id = %s AND a.id = %s", a=Assignment, h=Hit, g=Hit)


def member(handle: str, token: str) -> tuple[Pool, Worker, Assignment | None] | None:
    """With the task that they hold, which nearly every request is about."""
    pool, worker, *held = _MEMBER.first(handle, token)
    return (pool, worker, _with_hits(*held)) if worker else None


def held_task(worker: Worker) -> Assignment | None:
    return _with_hits(*_HELD.first(worker.pk))


def numbered_task(worker: Worker, number: int) -> Assignment | None:
    return _with_hits(*_NUMBERED.first(worker.pk, number))


def _with_hits(task: Assignment | None, hit: Hit, gold: Hit | None) -> Assignment | None:
    if task:
        task.hit, task.gold = hit, gold
    return task


def latest_sitting(worker: Worker) -> Sitting | None:
    return rows.first(Sitting, "worker_id = %s ORDER BY id DESC LIMIT 1", worker.pk)
