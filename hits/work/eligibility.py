"""Who may take which HIT.

For fresh eyes, each text of a topic has a level, 0 being the earliest, and a HIT `reveals` the lowest level
on its page. A worker's exposure is the lowest level revealed to them, even on a task that they skipped.
`blind_below` bars those exposed below that level. `reserve` lists `[level, people]`: at least so many people
must stay unexposed below that level, or later HITs would find nobody.
"""

from enum import Enum, auto

from django.db.models import Count, Min, Q

from hits.models import Assignment, Hit, Pool, Worker

UNEXPOSED = 1_000_000


class Access(Enum):
    YES = auto()
    NOT_NOW = auto()
    NEVER = auto()


def access(pool: Pool, worker: Worker, hit: Hit) -> Access:
    """A worker's access to a HIT that they have neither answered nor skipped."""
    if pool.independence != Pool.Independence.NONE and worker.person in hit.authors:
        return Access.NEVER
    if pool.independence != Pool.Independence.FRESH_EYES or not (hit.blind_below or hit.reserve):
        return Access.YES
    exposures = _exposures(hit)
    mine = exposures.get(worker.person, UNEXPOSED)
    if mine < hit.blind_below:
        return Access.NEVER
    needed = [
        people + sum(exposure < level for exposure in exposures.values())
        for level, people in hit.reserve
        if hit.reveals < level <= mine
    ]
    return Access.NOT_NOW if needed and _crowd(pool) <= max(needed) else Access.YES


def _exposures(hit: Hit) -> dict[str, int]:
    seen = Assignment.objects.filter(hit__pool=hit.pool_id, hit__topic=hit.topic)
    counting = seen.exclude(worker__trust=Worker.Trust.UNTRUSTED)
    return dict(counting.values_list("worker__person").annotate(Min("hit__reveals")))


def _crowd(pool: Pool) -> int:
    """The people who are expected or have come, less those who are excluded."""
    counts = Worker.objects.filter(pool=pool.pk).aggregate(
        joined=Count("person", distinct=True),
        excluded=Count("person", distinct=True, filter=Q(trust=Worker.Trust.UNTRUSTED)),
    )
    return max(pool.crowd_size or 0, counts["joined"]) - counts["excluded"]
