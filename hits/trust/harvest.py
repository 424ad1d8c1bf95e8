"""Harvested gold: a copy of a real question on which trusted judges agreed. The study makes and reviews the copies.

A copy is a HIT of its own, outside the topic, so no answer to it is ever a vote.
"""

from collections.abc import Collection
from enum import StrEnum
from typing import TypedDict

from hits.kinds import KINDS
from hits.models import Hit, Worker
from hits.trust import runs

ORIGIN = "judges"
# Most texts are good, so two judges who agree on a no are both wrong far more often than two who agree on a yes.
BACKERS_NEEDED = {True: 2, False: 3}


class Stage(StrEnum):
    LIVE = "live"
    WAITING = "waiting"  # the real question is being voted on again, or workers have reported its topic
    RESTING = "resting"  # no longer dealt, and its grades stand
    STRUCK = "struck"  # retired, with its grades


class Basis(TypedDict):
    """What a harvested unit rests on. The lists hold ids of workers, which name nobody after an erasure."""

    original: int  # the real HIT
    stage: str
    backers: list[int]  # who gave the expected answer
    barred: list[int]  # who wrote the text or were shown the real question
    audience: list[int] | None  # while the topic goes on: the only ones to whom the page gives nothing away


def is_on_trial(unit: Hit) -> bool:
    """Too few back it yet. It is dealt like other gold, but the answer tests the unit, and not the worker."""
    return unit.basis is not None and len(unit.basis["backers"]) < BACKERS_NEEDED[KINDS[unit.kind].side(unit.expected)]


def admits(audience: Collection[int] | None, worker: Worker) -> bool:
    return audience is None or worker.pk in audience


def is_good_judge(trust: str, run: str) -> bool:
    """Trusted, and right on their latest unit of each side, unlike someone who has just begun to say only yes."""
    return trust == Worker.Trust.TRUSTED and runs.doubted_side(run) is None
