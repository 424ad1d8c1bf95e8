"""What a researcher can do about a job's pairs, once they are there."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import QuerySet

from acquisition.accounts import access
from acquisition.models import Job
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Hit
from hits.recruiting.places import claimable
from hits.work import leasing, stalls


def remove_pairs(job: Job, ids: Collection[int] | None, user: User | None) -> int:
    """Take these pairs, or all, out of a draft."""
    with locked_again(job) as job:
        if job.state != Job.State.DRAFT:
            raise Refused("Pairs can be removed only from a draft: people may have worked on these.")
        removed, _ = (job.pairs.all() if ids is None else job.pairs.filter(pk__in=ids)).delete()
        if not job.pairs.exclude(sentence=None).exists():  # or it could never draw from the right campaign
            job.drawn_from = None
            job.save(update_fields=["drawn_from"])
        if removed:
            access.log(job, user, "remove_pairs", removed=removed)
    return removed


def stalled(job: Job) -> QuerySet[Hit]:
    """Less the pairs that only wait for more budget."""
    return stalls.stalled(job, at_once=True) & claimable(job)


def settle_stalled(job: Job, user: User | None) -> int:
    """Ask for no more answers on the stalled pairs. Their results rest on those in hand."""
    with locked_again(job) as job:
        hits = list(stalled(job))
        if not hits:
            raise Refused("Nothing is stalled now: the work has moved on, or someone can still do it.")
        for hit in hits:
            leasing.give_up(job, hit)
        access.log(job, user, "settle_stalled_pairs", pairs=len(hits))
    return len(hits)
