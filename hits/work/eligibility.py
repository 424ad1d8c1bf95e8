"""Who may take which HIT. These rules never give way; `hits.work.blind` has those that do.

With fresh eyes, `blind_below` bars those whose exposure is below that level. `reserve` lists `[level, people]`: at
least so many people must stay unexposed below that level, or later HITs would find nobody.
"""

from enum import Enum, auto
from typing import NamedTuple

from django.db.models import Count, Q

from hits.models import Hit, Pool, Worker
from hits.work import exposure, writing
from hits.work.exposure import Seen


class Access(Enum):
    YES = auto()
    NOT_NOW = auto()
    NEVER = auto()


class Offer(NamedTuple):
    """A HIT, with what one worker has seen of its chain."""

    hit: Hit
    seen: Seen
    exposed: int | None = None  # how many people have seen its source, if that came with the same query

    @classmethod
    def read(cls, worker: Worker, hit: Hit) -> "Offer":
        return cls(hit, exposure.of(worker, hit))

    def spares(self, pool: Pool, people: int) -> bool:
        """Whether it is plain, without a query, that so many other writers here have not seen the source."""
        return self.exposed is not None and self.exposed + people < pool.writers_present


def access(pool: Pool, worker: Worker, offer: Offer) -> Access:
    """A worker's access to a HIT that they have neither answered nor skipped."""
    hit, seen = offer.hit, offer.seen
    fresh_eyes = pool.independence == Pool.Independence.FRESH_EYES
    if pool.independence != Pool.Independence.NONE and worker.person in hit.authors:
        return Access.NEVER
    if hit.kind == writing.KIND:
        if seen.answer or (fresh_eyes and seen.level < hit.blind_below):
            return Access.NEVER
        if not writing.has_room(worker):
            return Access.NOT_NOW
    if not hit.reserve:
        return Access.YES
    is_needed = _is_needed_fresh(pool, offer) if fresh_eyes else _is_needed_to_write(pool, worker, offer)
    return Access.NOT_NOW if is_needed else Access.YES


def _is_needed_fresh(pool: Pool, offer: Offer) -> bool:
    reserve = [(level, people) for level, people in offer.hit.reserve if offer.hit.reveals < level <= offer.seen.level]
    if not reserve:
        return False
    excluded = set(pool.workers.filter(trust=Worker.Trust.UNTRUSTED).values_list("person", flat=True))
    levels = [seen.level for person, seen in exposure.of_everyone(offer.hit).items() if person not in excluded]
    needed = max(people + sum(exposed < level for exposed in levels) for level, people in reserve)
    return _expected(pool) - len(excluded) <= needed


def _is_needed_to_write(pool: Pool, worker: Worker, offer: Offer) -> bool:
    """Whether too few writers would be left for a question, if this one saw its hidden answer."""
    hit, seen = offer.hit, offer.seen
    if not (pool.guards_answers and exposure.shows_answer(hit) and worker.may_write) or seen.answer:
        return False
    people = hit.reserve[0][1]
    if offer.spares(pool, people):
        return False
    # Those who are kept for writing should not have seen the source either, or they may be its first writers.
    lost = {person for person, each in exposure.of_everyone(hit).items() if each.answer or not seen.source}
    lost.update(pool.workers.filter(writing.STOPPED | Q(trust=Worker.Trust.UNTRUSTED)).values_list("person", flat=True))
    return max(_expected(pool), 2 * people) - len(lost) <= people  # or the first few to come could judge nothing


def _expected(pool: Pool) -> int:
    """The people who are expected or have come."""
    return max(pool.crowd_size or 0, pool.workers.aggregate(joined=Count("person", distinct=True))["joined"])
