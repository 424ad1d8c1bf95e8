"""How long things are expected to take, which is what sizes a sitting."""

import statistics
from collections import defaultdict
from enum import StrEnum

from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Recruiter

ASSUMED = {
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
CONSENT = 90
PRACTICE_UNIT = 24  # its question and its explanation
WRITING_PRACTICE = 57
FEWEST_FOR_A_MEDIAN = 20
BOUND = 2  # a median counts as at least half of the assumption, and at most twice
_LATEST = 500


class Use(StrEnum):
    WRITING = "writing"
    JUDGING = "judging"
    GOLD = "gold"  # after probation
    PROBATION = "probation"
    ONBOARDING = "onboarding"  # consent and practice
    WAITING = "waiting"


def expected(pool: Pool, recruiter: Recruiter | None) -> dict[str, float]:
    """The seconds of each kind: as fixed, or else the median of the latest answers that count, or else as assumed."""
    taken = defaultdict(list)
    latest = Assignment.objects.filter(pool=pool.pk, counted=True).order_by("-id")[:_LATEST]
    for kind, hit, unit, start, end in latest.values_list("hit__kind", "hit", "gold", "leased_at", "ended_at"):
        taken[kind].append(((end or start) - start, unit not in (None, hit)))
    fixed = (recruiter and recruiter.task_seconds) or {}
    seconds: dict[str, float] = {**ASSUMED, **fixed}
    # A page with a visible question holds two tasks, so the question's kind is settled first.
    for kind in sorted(taken.keys() - fixed.keys(), key=lambda kind: bool(KINDS[kind].visible_gold)):
        if len(taken[kind]) >= FEWEST_FOR_A_MEDIAN:
            question = seconds.get(KINDS[kind].visible_gold or "", 0)
            median = statistics.median(time.total_seconds() - question * asked for time, asked in taken[kind])
            seconds[kind] = round(min(max(median, ASSUMED[kind] / BOUND), ASSUMED[kind] * BOUND), 1)
    return seconds


def use_of(kind: str) -> Use:
    return Use.WRITING if KINDS[kind].written else Use.JUDGING


def of_answer(hit: Hit, unit: Hit | None, seconds: dict[str, float], *, on_probation: bool) -> dict[str, float]:
    """`unit` is the gold that was graded on the page. A sitting of the first release has no `seconds`."""
    seconds = seconds or {**ASSUMED}
    parts: dict[str, float] = {use_of(hit.kind): seconds[hit.kind]} if hit.role == Hit.Role.WORK else {}
    if unit:
        parts[Use.PROBATION if on_probation else Use.GOLD] = seconds[unit.kind]
    return parts
