"""Which of the HITs that a worker may take comes first."""

from typing import NamedTuple

from hits.db.locking import needs_lock
from hits.models import Hit, Pool, Sitting, Worker
from hits.work import blind, queues, roles, writing
from hits.work.eligibility import Offer
from hits.work.queues import JUDGING

_LATER, _STARTED, _START = Hit.Queue.CONTINUE.value, Hit.Queue.STARTED.value, Hit.Queue.START.value


class Deal(NamedTuple):
    offer: Offer | None
    is_deferred: bool = False  # there is none only because a task is kept, for a moment, for someone else


@needs_lock
def choose(pool: Pool, worker: Worker, sitting: Sitting | None) -> Deal:
    """Judging, then later rounds, then new chains, so that chains finish. Someone who only writes goes on writing.

    In sittings of equal work, the last topics are written before they are judged. They then end together, in many short
    tasks that keep several people busy, and not one by one.
    """
    guard = blind.Guard(pool, worker)
    prefers_blind = pool.independence == Pool.Independence.FRESH_IF_POSSIBLE
    later = queues.BLIND if prefers_blind else _LATER
    winds_up = bool(sitting and sitting.work_minutes) and queues.few_topics_left(pool)
    written: tuple[int, ...] = (_STARTED, _START, later) if winds_up else (later, _STARTED, _START)
    written = written if writing.has_room(worker) else ()
    judges = roles.judges(pool, worker)
    writes_first = not judges or (winds_up and roles.writes(pool, worker))
    order = written + JUDGING if writes_first else JUDGING + written
    search = queues.Search(pool, worker, order)

    def first(among: tuple[int, ...]) -> Offer | None:
        return search.first(among, guard.spares) if prefers_blind else search.first(among)

    if sitting and not judges and not worker.began_writing and roles.starts_as_judge(pool):
        return Deal(first(JUDGING))  # with no vote waiting yet, they begin with practice and probation
    offer = first(order if judges else written)
    may_judge = judges or (search.has_any(JUDGING) and roles.has_time_to_qualify(worker, sitting))
    is_deferred = False
    if may_judge and not judges:
        # In a sitting, waiting a little for more writing is cheaper than a probation that nobody needs.
        is_idle = not offer and (not sitting or not worker.began_writing or blind.has_waited(worker))
        if is_idle or (not sitting and roles.is_wanted_as_judge(pool, worker, has_writing=bool(offer))):
            offer = first(JUDGING) or offer
        else:
            is_deferred = not offer and bool(search.first(JUDGING))
    if not offer and guard.has_held and blind.has_waited(worker):
        offer = search.first(order if may_judge else written)
    if prefers_blind and written and (not offer or offer.hit.queue == _START):
        offer = guard.giving_way(only_overdue=bool(offer)) or offer
    return Deal(offer, not offer and (is_deferred or guard.has_held))
