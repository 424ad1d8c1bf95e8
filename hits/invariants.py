"""Recomputing the marketplace's invariants. Call `faults` where the pool cannot change meanwhile."""

from collections.abc import Iterator

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet, Sum

from hits.models import Assignment, Hit, Payment, Payout, Pool, Sitting, Worker
from hits.models.payout import Bill
from hits.trust import standing
from hits.work import writing

LEASED, SUBMITTED = Assignment.State.LEASED, Assignment.State.SUBMITTED


def faults(pool: Pool) -> Iterator[str]:
    yield from _seats(pool)
    yield from _money(pool)
    yield from _workers(pool)
    yield from _payments(pool)
    yield from _independence(pool)


def _named(broken: QuerySet, message: str) -> Iterator[str]:
    for pk in broken.values_list("pk", flat=True)[:20]:
        yield message.format(pk)


def _seats(pool: Pool) -> Iterator[str]:
    filled = Count("assignments", filter=Q(assignments__state=LEASED) | Q(assignments__counted=True))
    hits = Hit.objects.filter(pool=pool.pk, role=Hit.Role.WORK)
    yield from _named(hits.annotate(n=filled).filter(n__gt=F("seats")), "HIT {} has more answers than seats")
    yield from _named(hits.annotate(n=filled).exclude(n=F("taken")), "HIT {} miscounts its taken seats")
    free = Q(open=True, held=False, taken__lt=F("seats"))
    yield from _named(hits.filter(free, ticket=None), "HIT {} has a free seat but is in no queue")
    yield from _named(hits.exclude(free).exclude(ticket=None), "HIT {} is in a queue but has no free seat")


def _money(pool: Pool) -> Iterator[str]:
    sums = Assignment.objects.filter(pool=pool.pk).aggregate(
        spent=Sum("cost", filter=Q(state__in=Assignment.ANSWERED), default=0),
        committed=Sum("cost", filter=Q(state__in=[LEASED, *Assignment.ANSWERED]), default=0),
    )
    sittings = Sitting.objects.filter(pool=pool.pk).aggregate(
        spent=Sum("cost", filter=~Q(end=""), default=0), committed=Sum("cost", default=0)
    )
    bonuses = Worker.objects.filter(pool=pool.pk).aggregate(cost=Sum("bonus_cost", default=0))["cost"]
    charges = pool.charges.aggregate(
        spent=Sum("cost", filter=Q(reserved_until=None), default=0), committed=Sum("cost", default=0)
    )
    sums = {name: total + sittings[name] + bonuses + charges[name] - pool.overdrawn for name, total in sums.items()}
    for bill in Bill.objects.filter(pool=pool.pk):
        sums["spent"] += bill.spent
        sums["committed"] += bill.spent + bill.reserved
    sums |= Hit.objects.filter(pool=pool.pk).aggregate(earmarked=Sum("earmark", default=0))
    for name, total in sums.items():
        if getattr(pool, name) != total:
            yield f"the {name} money is recorded as {getattr(pool, name)} millionths but adds up to {total}"
    if pool.budget is not None and sums["committed"] > pool.budget:
        yield "the committed money exceeds the budget"


def _workers(pool: Pool) -> Iterator[str]:
    answered = Q(assignments__state__in=Assignment.ANSWERED)
    for worker in Worker.objects.filter(pool=pool.pk).annotate(
        leases=Count("assignments", filter=Q(assignments__state=LEASED)),
        answers=Count("assignments", filter=answered),
        in_time=Count("assignments", filter=Q(assignments__state=SUBMITTED)),
        counted=Count("assignments", filter=Q(assignments__counted=True)),
        pay=Sum("assignments__pay", filter=answered, default=0),
        graded=Count("assignments__gold_correct"),
        units=Count("assignments__gold", filter=Q(assignments__gold_correct__isnull=False), distinct=True),
        missed=Count("assignments", filter=Q(assignments__gold_correct=False)),
    ):
        checks = {
            "holds more than one lease": worker.leases <= 1,
            "has lost or gained an answer": worker.answers == worker.done,
            "has earnings that do not add up": worker.pay == worker.earned,
            "has a gold record that does not add up": (worker.graded, worker.missed)
            == (worker.gold_seen, worker.gold_missed),
            "was scored twice on one gold unit": worker.graded == worker.units,
            "has a trust that their record does not give": worker.trust == standing.deserved(pool, worker),
            "has answers that are counted wrongly": worker.counted == (worker.in_time if worker.counts else 0),
        }
        yield from (f"worker {worker.pseudonym} {fault}" for fault, holds in checks.items() if not holds)


def _payments(pool: Pool) -> Iterator[str]:
    sittings = Sitting.objects.filter(pool=pool.pk)
    if pool.open_sittings != sittings.filter(end="").count():
        yield "the open sittings are miscounted"
    rewarded = sittings.filter(reward__gt=0).exclude(submission="").values("submission")
    if rewarded.annotate(n=Count("id")).filter(n__gt=1).exists():
        yield "a submission holds more than one reward"
    rewards = dict(sittings.exclude(end="").values_list("worker").annotate(Sum("reward")))
    held = Payment.objects.filter(payout__pool=pool.pk).exclude(payout__state=Payout.State.CANCELLED)
    paid_out = dict(held.values_list("worker").annotate(Sum("pay")))
    for worker in Worker.objects.filter(pool=pool.pk).only("pseudonym", "rewards", "paid_out"):
        if (worker.rewards, worker.paid_out) != (rewards.get(worker.pk, 0), paid_out.get(worker.pk, 0)):
            yield f"worker {worker.pseudonym} has rewards or payouts that do not add up"


def _independence(pool: Pool) -> Iterator[str]:
    """Gold is left out, so this misses a source that was seen only there. It never reports a false fault."""
    levels: dict[str, int] = {}
    saw_answer: set[str] = set()
    last_topic = None
    tasks = Assignment.objects.filter(pool=pool.pk, hit__role=Hit.Role.WORK).order_by("hit__topic", "id")
    shows_answer = ExpressionWrapper(Q(hit__payload__has_key="judge_context"), BooleanField())
    of_hit = [f"hit__{name}" for name in ("topic", "kind", "authors", "reveals", "blind_below")]
    found = tasks.values_list("id", "worker__person", "saw_source", shows_answer, *of_hit)
    for pk, person, saw_source, shows, topic, kind, authors, reveals, blind_below in found.iterator():
        if topic != last_topic:
            levels, saw_answer, last_topic = {}, set(), topic
        if person in authors and pool.independence != Pool.Independence.NONE:
            yield f"assignment {pk} gave a worker their own text"
        if pool.independence == Pool.Independence.FRESH_EYES and levels.get(person, blind_below) < blind_below:
            yield f"assignment {pk} went to a worker who had seen earlier text"
        if pool.guards_answers and kind == writing.KIND and person in saw_answer:
            yield f"assignment {pk} went to a writer who had seen the answer"
        if saw_source is False and levels.get(person) == 0:
            yield f"assignment {pk} is recorded as blind, but its worker had seen the source"
        levels[person] = min(reveals, levels.get(person, reveals))
        if shows:
            saw_answer.add(person)
