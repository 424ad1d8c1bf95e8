"""A worker's latest grades. A long good record would hide, for hundreds of tasks, that someone has stopped trying.

Units that expect yes and units that expect no are kept apart: whoever always gives one answer is right on half of all
gold, but misses the whole of one side. `Worker.gold_run` has a letter for each grade, oldest first within a side:
Y or N for a unit that was answered rightly, y or n for a miss.
"""

from hits.models import Pool

LENGTH = 6  # grades that are kept of each side
TOO_MANY = 5  # misses among them
FOLLOW_UP_RATE = 0.5  # the gold rate after a miss, until a unit of that side is answered rightly


def _of_side(run: str, side: bool) -> str:
    return "".join(letter for letter in run if (letter in "Yy") == side)


def extended(run: str, side: bool, correct: bool) -> str:
    """
    >>> extended("YYyNNNNNn", False, False)
    'YYyNNNNnn'
    """
    letter = "y" if side else "n"
    run += letter.upper() if correct else letter
    return _of_side(run, True)[-LENGTH:] + _of_side(run, False)[-LENGTH:]


def is_judged(pool: Pool) -> bool:
    """A researcher who allows half of all gold to be missed allows always giving one answer."""
    return pool.harvest_gold and pool.gold_max_miss < 0.5


def has_failed(pool: Pool, run: str) -> bool:
    return is_judged(pool) and max(run.count("y"), run.count("n")) >= TOO_MANY


def doubted_side(run: str) -> bool | None:
    """The side whose latest unit was missed. If both were, the one with more misses."""
    missed = [side for side, letter in ((False, "n"), (True, "y")) if run.rfind(letter) > run.rfind(letter.upper())]
    return max(missed, key=lambda side: run.count("y" if side else "n"), default=None)
