"""What keeps a job from moving just now, each with its remedy."""

from collections.abc import Iterator

from acquisition.jobs import _estimates, _steering
from acquisition.models import Job
from acquisition.reports.troubles import (
    MOST_COUNTED,
    Trouble,
    _autopilot,
    _braked,
    _budget,
    _failures,
    _paying,
    _several,
    _unattended,
)
from hits.models import Worker


def of(job: Job) -> list[Trouble]:
    return [
        trouble
        for check in (_failures, _unattended, _braked, _autopilot, _paying, _budget, _stall)
        for trouble in check(job)
    ]


def _stall(job: Job) -> Iterator[Trouble]:
    if waiting := _steering.stalled(job)[:MOST_COUNTED].count():
        people = job.workers.exclude(trust=Worker.Trust.UNTRUSTED).values("person").distinct().count()
        yield Trouble(
            "stall",
            f"{_several(waiting, 'pair')} cannot be finished by anyone here: "
            "each worker has written, answered or skipped what is left.",
            f"These settings need at least {_estimates.smallest_crowd(job)} people, and one more for each who skips; "
            f"{people} can work. Bring in more, or settle for the answers in hand.",
        )
