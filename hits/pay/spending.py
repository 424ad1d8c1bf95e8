"""What a pool's money went on. The parts add up to `Pool.spent`, to the millionth."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from django.db.models import F, Sum, Window
from django.db.models.functions import RowNumber

from hits.models import Assignment, Bill, Hit, Pool, Sitting, Worker
from hits.pay import charges, timing
from hits.pay.timing import Use
from hits.trust import standing

K = TypeVar("K")
USES: dict[str, str] = {
    Use.WRITING.value: "Writing",
    Use.JUDGING.value: "Judging",
    Use.GOLD.value: "Gold after probation",
    Use.PROBATION.value: "Probation",
    Use.ONBOARDING.value: "Consent and practice",
    Use.WAITING.value: "Waiting",
    "screening": "People who were screened out",
    "unused": "Sessions cut short",
    "discarded": "Work that no longer counts",
    "sittings": "Sessions with no record of their time",
    "bonuses": "Bonuses",
    "fees": "The platform's fee",
    "tokens": "Machine writers' tokens",
}
MEANINGS: dict[str, str] = {
    Use.WRITING.value: "Also of texts that are then rejected.",
    Use.JUDGING.value: "Several people vote on each text.",
    Use.GOLD.value: "Questions with known answers, mixed in to keep checking people.",
    Use.PROBATION.value: "Questions with known answers, which a new judge must pass first.",
    Use.ONBOARDING.value: "Each newcomer's first pages.",
    Use.WAITING.value: "Paid time between tasks.",
    "unused": "A session is paid in full even if work runs out or the person is excluded. Each text needs several "
    "people, so a small study cannot fill their time.",
    "discarded": "That of people who are excluded later, which others do again.",
}


def divide(amount: int, weights: Mapping[K, float]) -> dict[K, int]:
    """Whole parts in proportion, which add up to the amount.

    >>> divide(10, {"a": 1, "b": 2})
    {'a': 3, 'b': 7}
    """
    total = sum(weights.values())
    parts = {key: round(amount * weight / total) for key, weight in weights.items()}
    parts[max(weights, key=weights.__getitem__)] += amount - sum(parts.values())
    return parts


def by_use(pool: Pool) -> dict[str, int]:
    spent = _on_tasks(pool)
    for sitting, uses in _sittings(pool):
        for use, amount in uses.items():
            is_lost = use in (Use.WRITING, Use.JUDGING) and not sitting.worker.counts
            spent["discarded" if is_lost else use] += amount
        spent["fees"] += sitting.cost - sitting.reward
    bonuses = Worker.objects.filter(pool=pool.pk).aggregate(
        pay=Sum("bonus", default=0), cost=Sum("bonus_cost", default=0)
    )
    spent.update(bonuses=bonuses["pay"], fees=bonuses["cost"] - bonuses["pay"], tokens=charges.spent(pool))
    for bill in Bill.objects.filter(pool=pool.pk):  # a decliner whom Prolific has paid had a sitting cut short
        spent.update(unused=bill.rewards, bonuses=bill.bonuses, fees=bill.spent - bill.rewards - bill.bonuses)
    return {use: spent[use] for use in USES}


def rewards_for_work(pool: Pool) -> Counter[str]:
    """The part of the sittings' cost, with the fee, that went on writing and on judging."""
    spent: Counter[str] = Counter()
    for sitting, uses in _sittings(pool):
        spent.update({use: uses.get(use, 0) * sitting.cost // sitting.reward for use in (Use.WRITING, Use.JUDGING)})
    return spent


def _on_tasks(pool: Pool) -> Counter[str]:
    spent: Counter[str] = Counter()
    paid = Assignment.objects.filter(pool=pool.pk, state__in=Assignment.ANSWERED, cost__gt=0)
    for role, kind, counted, pay, cost in paid.values_list("hit__role", "hit__kind", "counted").annotate(
        Sum("pay"), Sum("cost")
    ):
        spent[Use.GOLD if role != Hit.Role.WORK else timing.use_of(kind) if counted else "discarded"] += pay
        spent["fees"] += cost - pay
    if spent[Use.GOLD]:
        spent[Use.PROBATION] = _on_probation(pool)
        spent[Use.GOLD] -= spent[Use.PROBATION]
    return spent


def _on_probation(pool: Pool) -> int:
    """Replays each worker's first grades."""
    graded = Assignment.objects.filter(pool=pool.pk, gold_correct__isnull=False)
    first = graded.annotate(place=Window(RowNumber(), partition_by=F("worker"), order_by="id"))
    grades = first.filter(place__lte=pool.gold_min_seen).order_by("id")
    missed, total = Counter[int](), 0
    for each in grades.values_list("worker", "place", "hit", "gold", "state", "pay", "gold_correct", named=True):
        is_paid_gold = each.hit == each.gold and each.state == Assignment.State.SUBMITTED
        if is_paid_gold and standing.by_gold(pool, each.place - 1, missed[each.worker]) == Worker.Trust.PROBATION:
            total += each.pay
        missed[each.worker] += not each.gold_correct
    return total


def _sittings(pool: Pool) -> list[tuple[Sitting, dict[str, int]]]:
    """Each reward that is earned, divided by the expected time of what the sitting held."""
    found, done = [], dict[int, int]()
    latest_first = Sitting.objects.filter(pool=pool.pk).select_related("worker").order_by("-id")
    for sitting in latest_first.defer("worker__gold_dealt", "worker__cursors"):
        left = sitting.share_left(done.get(sitting.worker_id, sitting.worker.done))
        done[sitting.worker_id] = sitting.done_before
        if not (sitting.earned and sitting.reward):
            continue
        if sitting.end == Sitting.End.SCREENED:
            shares: dict[str, float] = {"screening": 1}
        elif not sitting.task_seconds:
            shares = {"sittings": 1}
        elif seconds := sum(sitting.used.values()):
            shares = {use: (1 - left) * part / seconds for use, part in sitting.used.items()} | {"unused": left}
        else:
            shares = {"unused": 1}
        found.append((sitting, divide(sitting.reward, shares)))
    return found
