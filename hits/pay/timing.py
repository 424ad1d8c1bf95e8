"""How long things are expected to take, which is what sizes a sitting."""

import statistics
from collections import Counter, defaultdict
from enum import StrEnum

from hits.db.locking import needs_lock
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Recruiter, Sitting

ASSUMED = {  # where the length of the texts is not known
    "paraphrase": 90,
    "grammaticality": 15,
    "equivalence": 25,
    "check": 30,
    "rating": 25,
    "collecting": 90,
    "audit": 40,
    "comparison": 30,
    "alignment": 300,
}
# Seconds for a page, and for each word of its source. Published logs have a mean of 25 to 61 s for writing up to 8
# words and 108 s at 21, and for one check 15 s, or 17 to 23 s from 15 words. Paid time includes loading the page.
_BY_LENGTH = {"paraphrase": (25, 3.8), "grammaticality": (5.4, 0.4), "equivalence": (9.4, 0.65), "check": (10.8, 0.8)}
CONSENT = 90
PRACTICE_UNIT = 24  # its question and its explanation
WRITING_PRACTICE = 57
FEWEST_FOR_A_MEDIAN = 20
BOUND = 2  # a median counts as at least half of the shorter assumption, and at most twice the longer
_LATEST = 500


class Use(StrEnum):
    WRITING = "writing"
    JUDGING = "judging"
    GOLD = "gold"  # after probation
    PROBATION = "probation"
    ONBOARDING = "onboarding"  # consent and practice
    WAITING = "waiting"


def assumed(words: float | None) -> dict[str, float]:
    """The seconds of each kind, for sources of this mean length.

    >>> assumed(8)["paraphrase"], assumed(21)["paraphrase"], assumed(None)["paraphrase"]
    (55, 105, 90)
    """
    by_length = {kind: round(page + word * words) for kind, (page, word) in _BY_LENGTH.items()} if words else {}
    return {**ASSUMED, **by_length}


def expected(pool: Pool, recruiter: Recruiter | None, words: float | None = None) -> dict[str, float]:
    """The seconds of each kind: as fixed, or else the median of the latest answers that count, or else as assumed.

    `words` is for a draft, which has yet to store the length of its texts.
    """
    taken = defaultdict(list)
    latest = Assignment.objects.filter(pool=pool.pk, counted=True).order_by("-id")[:_LATEST]
    for kind, hit, unit, start, end in latest.values_list("hit__kind", "hit", "gold", "leased_at", "ended_at"):
        taken[kind].append(((end or start) - start, unit not in (None, hit)))
    fixed = (recruiter and recruiter.task_seconds) or {}
    seconds: dict[str, float] = assumed(words or pool.text_words) | fixed
    # A page with a visible question holds two tasks, so the question's kind is settled first.
    for kind in sorted(taken.keys() - fixed.keys(), key=lambda kind: bool(KINDS[kind].visible_gold)):
        if len(taken[kind]) >= FEWEST_FOR_A_MEDIAN:
            question = seconds.get(KINDS[kind].visible_gold or "", 0)
            median = statistics.median(time.total_seconds() - question * asked for time, asked in taken[kind])
            shorter, longer = sorted((seconds[kind], ASSUMED[kind]))
            seconds[kind] = round(min(max(median, shorter / BOUND), longer * BOUND), 1)
    return seconds


@needs_lock
def follow_medians(pool: Pool) -> None:
    """The first sittings begin on assumed times. Too short a guess would underpay them, so they learn the real ones."""
    if not (pool.open_sittings and pool.text_words):
        return
    if not Assignment.objects.filter(pool=pool.pk).values("id")[_LATEST:].exists():
        seconds = expected(pool, Recruiter.objects.filter(pool=pool.pk).first())
        Sitting.objects.filter(pool=pool.pk, end="").exclude(task_seconds=seconds).update(task_seconds=seconds)


def is_measured(pool: Pool) -> bool:
    """Whether some kind has had enough answers for a median."""
    latest = Assignment.objects.filter(pool=pool.pk, counted=True).order_by("-id")[:_LATEST]
    return any(count >= FEWEST_FOR_A_MEDIAN for count in Counter(latest.values_list("hit__kind")).values())


def use_of(kind: str) -> Use:
    return Use.WRITING if KINDS[kind].written else Use.JUDGING


def of_answer(hit: Hit, unit: Hit | None, seconds: dict[str, float], *, on_probation: bool) -> dict[str, float]:
    """`unit` is the gold that was graded on the page. A sitting of the first release has no `seconds`."""
    seconds = seconds or {**ASSUMED}
    parts: dict[str, float] = {use_of(hit.kind): seconds[hit.kind]} if hit.role == Hit.Role.WORK else {}
    if unit:
        parts[Use.PROBATION if on_probation and hit.role != Hit.Role.WORK else Use.GOLD] = seconds[unit.kind]
    return parts
