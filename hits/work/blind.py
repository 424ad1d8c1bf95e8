"""Keeping the writers of later rounds from the source, as far as the people who are here allow.

A later round is kept for someone who has not seen its source. So that such people remain, the last few of them are
spared the tasks that would show it. Both give way if nobody else here can do the task, or after `PATIENCE`.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property
from itertools import islice

from django.utils import timezone

from hits.models import Assignment, Hit, Pool, Worker
from hits.work import eligibility, exposure, presence, queues, roles, writing
from hits.work.eligibility import Access, Offer

PATIENCE = timedelta(seconds=30)  # a waiting page asks again after 2, 6, 14 and 30 seconds
OVERDUE = 300  # tickets, about a dozen chains' work. Until then, a new chain is better than a writer who is not blind
_MOST_TRIED = 4


def has_waited(worker: Worker) -> bool:
    return worker.deferred_at is not None and timezone.now() - worker.deferred_at >= PATIENCE


class Guard:
    """For one search by one worker."""

    def __init__(self, pool: Pool, worker: Worker) -> None:
        self.pool, self.worker = pool, worker
        self.has_held = False  # whether it has kept a task from them

    @cached_property
    def _others(self) -> list[Worker]:
        return [other for other in presence.people(self.pool) if other.person != self.worker.person]

    def _any_can(self, others: Iterable[Worker], hit: Hit, seen: dict[str, exposure.Seen]) -> bool:
        met = set(hit.assignments.exclude(state=Assignment.State.EXPIRED).values_list("worker__person", flat=True))
        return any(
            eligibility.access(self.pool, other, Offer(hit, seen.get(other.person, exposure.Seen()))) is Access.YES
            for other in others
            if other.person not in met and (hit.kind == writing.KIND or roles.judges(self.pool, other))
        )

    def spares(self, offer: Offer) -> bool:
        """Whether the worker should leave this task to someone who has seen its source, and so stay blind."""
        pool, hit = self.pool, offer.hit
        if hit.reveals or not hit.reserve or offer.seen.source or hit.queue == Hit.Queue.START:
            return False
        wanted = hit.reserve[0][1]
        if offer.spares(pool, wanted) or pool.writers_present >= presence.MOST or not self.worker.may_write:
            return False
        seen = exposure.of_everyone(hit)
        if len({other.person for other in self._others if other.may_write} - seen.keys()) >= wanted:
            return False
        holds = self._any_can((other for other in self._others if other.person in seen), hit, seen)
        self.has_held |= holds
        return holds

    def giving_way(self, *, only_overdue: bool = False) -> Offer | None:
        """A later round for a worker who has seen its source. A benchmark's is kept however long they have waited."""
        pool, worker, later = self.pool, self.worker, Hit.Queue.CONTINUE.value
        for offer in islice(queues.Search(pool, worker, [later]).offers(later), _MOST_TRIED):
            if only_overdue and pool.next_ticket - (offer.hit.ticket or 0) < OVERDUE:
                break
            if has_waited(worker) and not pool.guards_answers:
                return offer
            seen = exposure.of_everyone(offer.hit)
            if not self._any_can((other for other in self._others if other.person not in seen), offer.hit, seen):
                return offer
            self.has_held = True
        return None
