"""Simulated judges who turn to saying only yes, and careful ones, under Retold's own dealing and rules.

Chance is seeded, and the deck is a stand-in: the researcher's gold lasts for the probation, and harvested units
follow without end, some of them wrongly labelled. Exits 1 if a target is missed.
"""

import argparse
import os
import random
from collections.abc import Iterator
from functools import cache
from statistics import fmean
from typing import NamedTuple
from unittest import mock

import django

from benchmarks.evidence import print_table

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()

from acquisition.setup.presets import PRESETS
from hits.models import Hit, Pool, Worker
from hits.trust import gold, grading, standing

WRONG_LABELS = 0.02  # of harvested units: 3 votes to 0 are wrong as often among the crowd votes of Snow et al. (2008)
WITHIN = 100  # tasks after the turn
_LEFT = 3  # units of each side that a judge has before them


class Judge(NamedTuple):
    accuracy: float
    tasks: int  # answered with that accuracy
    turns: bool = False  # and then says only yes


def rules(preset: str = "", *, harvest: bool = True) -> Pool:
    values = PRESETS[preset] if preset else {}
    return Pool(harvest_gold=harvest, **{name: value for name, value in values.items() if name.startswith("gold_")})


def _deck(pool: Pool, worker: Worker) -> dict[int, gold._Card]:
    is_harvested = pool.harvest_gold and worker.trust == Worker.Trust.TRUSTED
    return _units(len(worker.gold_dealt), "judges" if is_harvested else "researcher")


@cache
def _units(dealt: int, origin: str) -> dict[int, gold._Card]:
    first, deck = 2 * _LEFT * dealt + 1, {}
    for pk in range(first, first + 2 * _LEFT):
        unit = Hit(pk=pk, kind="equivalence", expected={"answer": pk % 2 == 0}, origin=origin)
        deck[pk if pk % 2 == 0 else -pk] = gold._Card(unit, frozenset(), None, False)
    return deck


def excluded_after(pool: Pool, judge: Judge, seed: str) -> int | None:
    """The number of tasks after which the judge is excluded, if they are."""
    chance, worker = random.Random(seed), Worker()
    worker.trust, deck = standing.deserved(pool, worker), _deck(pool, worker)
    with mock.patch.multiple(gold, _deck=lambda *_: deck, _chance=lambda *_: chance):
        while worker.counts and worker.done < judge.tasks + WITHIN * judge.turns:
            is_gold = worker.trust == Worker.Trust.PROBATION or gold.is_due(pool, worker)
            if unit := is_gold and gold.draw(pool, worker):
                label = (unit.expected or {})["answer"]
                truth = label != (unit.origin == "judges" and chance.random() < WRONG_LABELS)
                answer = worker.done >= judge.tasks or truth == (chance.random() < judge.accuracy)
                gold.mark_dealt(worker, unit)
                grading.note(pool, worker, unit, answer == label)
                worker.trust, deck = standing.deserved(pool, worker), _deck(pool, worker)
            worker.done += 1
    return None if worker.counts else worker.done


def share_excluded(pool: Pool, judge: Judge, judges: int) -> float:
    """Of those who turn, only those who got as far as that are counted."""
    ends = [excluded_after(pool, judge, f"judge {number}") for number in range(judges)]
    return fmean(end is not None for end in ends if not judge.turns or end is None or end > judge.tasks)


def _rows(judges: int, missed: list[str]) -> Iterator[list[str]]:
    cases = [Judge(0.95, tasks, turns=True) for tasks in (30, 400)] + [Judge(each, 500) for each in (0.95, 0.85)]
    for preset in ("", "paid"):
        for judge in cases:
            before, now = (share_excluded(rules(preset, harvest=harvest), judge, judges) for harvest in (False, True))
            who = f"Right {judge.accuracy:.0%} of the time for {judge.tasks} tasks"
            who += f", then only yes for {WITHIN}" * judge.turns
            if now < 0.9 if judge.turns else judge.accuracy == 0.95 and now - before >= 0.01:
                missed.append(who)
            yield [preset or "default", who, f"{before:.1%}", f"{now:.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judges", type=int, default=1000, help="for each row (default %(default)s)")
    missed: list[str] = []
    header = ["Settings", "Judge", "Excluded by the whole record, with endless gold", "With `harvest_gold`"]
    print_table(header, _rows(parser.parse_args().judges, missed))
    if missed:
        raise SystemExit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
