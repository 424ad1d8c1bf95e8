"""Troubles with the budget, and with paying people."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from django.db.models import Exists, F, OuterRef, Q, Sum

from acquisition.models import Study
from acquisition.troubles.finding import Estimate, Words, among
from hits.models import Bill, Payee, Payout, Pool, Recruiter, Sitting, Worker
from hits.pay import money, outstanding, payouts

OVER_BUDGET = Bill.objects.filter(over_budget__gte=money.CENT)


def unknown_payment(studies: Sequence[Study]) -> Iterable[int]:
    unsure = [Payout.State.UNKNOWN, Payout.State.SENDING]
    found = Payout.objects.filter(pool__in=[study.pk for study in studies], state__in=unsure)
    return [payout.pool_id for payout in found if payouts.needs_a_person(payout)]


def announce_unknown() -> None:
    """For a payment whose process died."""
    for payout in filter(payouts.needs_a_person, Payout.objects.filter(state=Payout.State.SENDING)):
        payouts.announce_unknown(payout)


def erased_and_unpaid(studies: Sequence[Study]) -> Iterable[int]:
    """Not while Prolific is carrying out the order that pays them."""
    ordered = Payout.objects.filter(payments__worker=OuterRef("worker"), check_at__isnull=False)
    return among(studies, Payee.objects.exclude(Exists(ordered)), "worker__pool")


def finished_and_owing(studies: Sequence[Study]) -> Iterable[int]:
    pay = Worker.objects.filter(pool=OuterRef("pk"), erased_at=None).values("pool")
    owing = (
        Exists(pay.annotate(due=Sum(F("earned") + F("bonus") - F("paid_out"))).filter(due__gte=money.CENT))
        | Exists(Sitting.objects.filter(pool=OuterRef("pk"), reward__gt=0, approved=False, payout=None))
        | Exists(Payout.objects.filter(pool=OuterRef("pk"), state=Payout.State.READY))
        | Q(bill__undecided__gt=0)
    )
    return among(studies, Pool.objects.filter(owing, state=Pool.State.FINISHED), "pk")


def to_do(study: Study) -> Iterator[Words]:
    if study.state == Study.State.FINISHED and (left := list(outstanding.to_do(study))):
        yield Words("The work is over, but something is left to do.", " ".join(left))


def no_fee(study: Study) -> Iterator[Words]:
    if not study.fee and Recruiter.objects.filter(pool=study.pk, platform=Recruiter.Platform.PROLIFIC).exists():
        yield Words(
            "This study counts a fee of 0, so Prolific charges a third or more on top of what is shown as spent.",
            "Set the fee on the Pay tab.",
        )


def over_budget(study: Study) -> Iterator[Words]:
    for bill in OVER_BUDGET.filter(pool=study.pk):
        over = f"{money.to_text(bill.over_budget // money.CENT * money.CENT)} {study.currency}"
        yield Words(f"Prolific charges {over} beyond the budget.", "Raise it to have that counted.")


def used_up(study: Study) -> Iterator[Words]:
    if study.reason == Study.Reason.BUDGET:
        raising = f"Raise the budget, which also resumes the {study.NOUN}, or close it and keep what you have."
        yield Words(
            f"The budget is used up: {money.to_text(study.spent)} of {money.to_text(study.budget or 0)} "
            f"{study.currency} is spent, and the rest pays for no more work.",
            "Much of it went to people whose work does not count. Find out why before you spend more."
            if study.brake or _mostly_wasted(study)
            else raising,
        )


def _mostly_wasted(study: Study) -> bool:
    lost = study.workers.filter(trust=Worker.Trust.UNTRUSTED).aggregate(pay=Sum(F("earned") + F("rewards"), default=0))
    return 2 * money.with_fee(study, lost["pay"]) > study.spent


def prices_and_budget(study: Study, estimate: Estimate, *, risk: str) -> Iterator[str]:
    """`risk` is what would make people's work cost the most."""
    amount = partial(money.in_words, study)
    unpaid = [kind for kind in study.kinds if not money.price(study, kind)]
    if study.topic_reward:
        unpaid = []  # the sitting pays for them
    if len(unpaid) == len(study.kinds):
        if not estimate.high:
            if study.budget is not None:
                yield "There is a budget, but every price is zero. Set the prices."
            return
        unpaid = []  # the people are volunteers, and only a machine writer costs money
    yield from (f"The {kind} task pays nothing while others pay. Give it a price." for kind in unpaid)
    each, probation, low = money.topic_cost(study), estimate.probation, estimate.low
    if study.budget is None:
        yield "There is no budget, so nothing limits the spending. Set one."
    elif study.budget < probation + each:
        yield (
            f"The budget of {amount(study.budget)} cannot finish one {study.TOPIC}: that needs "
            f"{amount(probation + each)}, with the workers' probation. Raise it, or lower the prices."
        )
    elif study.budget < low and not each:
        yield f"The budget of {amount(study.budget)} is below the lowest estimate, {amount(round(low))}. Raise it."
    elif study.budget < low:
        yield (
            f"The budget pays for about {(study.budget - probation) // each:,} of the {estimate.topics:,} "
            f"{study.TOPIC}s. The {study.NOUN} finishes those, and pauses until you raise it."
        )
    elif study.budget < estimate.high:
        risk = risk if each else "replies are long"
        yield f"The budget lies within the cost range. If {risk}, the {study.NOUN} pauses early."
