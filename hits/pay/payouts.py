"""Bonuses, and turning what workers are owed into whole cents."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from hits import events
from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.models import Payment, Payout, Pool, Recruiter, Sitting, Worker
from hits.pay import autopilot_permission, money, outstanding

State = Payout.State
SENDING_AT_MOST = timedelta(minutes=2)  # after this, the process that was sending must have died
_ARRIVES_WITHIN = timedelta(minutes=30)  # Prolific takes an order for bonuses at once, and pays it later


@needs_lock
def grant_bonus(pool: Pool, worker_id: int, amount: int, before: int | None) -> None:
    """`before` is the worker's bonuses as the researcher saw them, so that a form sent twice grants one."""
    worker, cost = Worker.objects.get(pk=worker_id), money.with_fee(pool, amount)
    if worker.erased_at:
        raise Refused("This person has been erased, so no payout could reach them.")
    if before not in (None, worker.bonus):
        raise Refused(f"Their bonuses have just become {money.to_text(worker.bonus)}, so no further one was granted.")
    if amount <= 0:
        raise Refused("A bonus must be more than 0.")
    if not money.fits(pool, cost):
        raise Refused(f"With the fee this bonus costs {money.to_text(cost)}, which is over the budget. Raise it first.")
    Worker.objects.filter(pk=worker_id).update(bonus=F("bonus") + amount, bonus_cost=F("bonus_cost") + cost)
    pool.committed += cost
    pool.spent += cost
    autopilot_permission.wake(pool.pk)


@needs_lock
def raise_reward(pool: Pool, sitting: Sitting, reward: int) -> None:
    """The platform pays this sitting more than it was promised. While the budget lacks the money, nothing changes."""
    cost = money.with_fee(pool, reward)
    more, dearer = reward - sitting.reward, cost - sitting.cost
    if more > 0 and not sitting.payout_id and money.fits(pool, dearer):
        Sitting.objects.filter(pk=sitting.pk).update(reward=reward, cost=cost)
        pool.committed += dearer
        if sitting.earned:
            pool.spent += dearer
            Worker.objects.filter(pk=sitting.worker_id).update(rewards=F("rewards") + more)


@needs_lock
def forfeit(pool: Pool, sitting: Sitting) -> None:
    """The submission of this finished sitting was returned or rejected, so the platform charges nothing for it."""
    if sitting.earned and not (sitting.approved or sitting.payout_id):
        Sitting.objects.filter(pk=sitting.pk).update(reward=0, cost=0)
        Worker.objects.filter(pk=sitting.worker_id).update(rewards=F("rewards") - sitting.reward)
        pool.committed -= sitting.cost
        pool.spent -= sitting.cost


def in_cents(owed: Mapping[int, int]) -> dict[int, int]:
    """Whole cents that add up to the total rounded down, so that rounding never breaks the budget.

    The spare cents go to the largest remainders. A negative amount is a fraction that was rounded up before.

    >>> in_cents({1: 15_000, 2: 16_000, 3: 9_000})
    {1: 10000, 2: 20000, 3: 10000}
    """
    cents = {key: amount // money.CENT for key, amount in owed.items() if amount > 0}
    spare = sum(owed.values()) // money.CENT - sum(cents.values())
    ranked = sorted(cents, key=lambda key: (-(owed[key] % money.CENT), key))
    for key in ranked[: max(spare, 0)]:
        cents[key] += 1
    while spare < 0 and (paid := [key for key in ranked if cents[key]]):
        for key in paid[spare:]:
            cents[key] -= 1
            spare += 1
    return {key: count * money.CENT for key, count in cents.items() if count}


def pay_due(pool: Pool) -> dict[int, int]:
    """By worker, the piece rates and bonuses that no payout holds yet, in whole cents."""
    return in_cents(outstanding.pay(pool))


def rewards_due(pool: Pool) -> QuerySet[Sitting]:
    """Those that a payout file would take. With a token, Prolific's are paid by approving them there."""
    recruiter = Recruiter.objects.filter(pool=pool.pk).first()
    return Sitting.objects.none() if recruiter and recruiter.is_connected else outstanding.rewards(pool)


@needs_lock
def set_aside(pool: Pool, pay: Mapping[int, int], *, batch_id: str = "", charge: int | None = None) -> Payout:
    """A payout of these amounts from `pay_due`. With Prolific's `batch_id` it is being sent; else it takes rewards."""
    sittings = Sitting.objects.none() if batch_id else rewards_due(pool)
    state = State.SENDING if batch_id else State.READY
    payout = record(pool, pay, sittings, state=state, through_prolific=bool(batch_id), batch_id=batch_id, charge=charge)
    if payout is None:
        raise Refused("Nobody is owed a whole cent that a payout could hold. Earlier payouts or Prolific pay the rest.")
    return payout


@needs_lock
def record(pool: Pool, pay: Mapping[int, int], sittings: QuerySet[Sitting], **fields: object) -> Payout | None:
    """A payout of these amounts and of the sittings' rewards, which are then no longer due. None if there are none."""
    rewards = dict(sittings.values_list("worker").annotate(Sum("reward")))
    if not pay and not rewards:
        return None
    payout = Payout.objects.create(pool_id=pool.pk, total=sum(pay.values()) + sum(rewards.values()), **fields)
    sittings.update(payout=payout)
    Payment.objects.bulk_create(
        Payment(payout=payout, worker_id=pk, pay=pay.get(pk, 0), rewards=rewards.get(pk, 0))
        for pk in sorted({*pay, *rewards})
    )
    _hold(payout, 1)
    return payout


def _hold(payout: Payout, sign: int) -> None:
    payments = list(payout.payments.select_related("worker"))
    for payment in payments:
        payment.worker.paid_out += sign * payment.pay
    Worker.objects.bulk_update([payment.worker for payment in payments], ["paid_out"], batch_size=500)


def needs_a_person(payout: Payout) -> bool:
    stuck = payout.state == State.SENDING and timezone.now() - payout.changed_at > SENDING_AT_MOST
    return stuck or payout.state in (State.READY, State.UNKNOWN)


@needs_lock
def conclude(payout: Payout, state: str) -> None:
    """Record what became of a payout. What was not paid is due again."""
    taken = payout.state == State.SENDING and state == State.PAID
    payout.state, payout.check_at = state, timezone.now() + _ARRIVES_WITHIN if taken else None
    payout.save(update_fields=["state", "changed_at", "check_at"])
    if state == State.UNKNOWN:
        announce_unknown(payout)
    if state == State.CANCELLED:
        payout.sittings.update(payout=None)
        _hold(payout, -1)


def announce_unknown(payout: Payout) -> None:
    message = (
        f"Payout {payout.pk}, of {money.to_text(payout.total)} {payout.pool.currency}, was sent to Prolific, and "
        "no clear answer came back. Do not send it again: look on Prolific, then mark it as paid or not paid."
    )
    events.record(payout.pool_id, events.Kind.UNKNOWN_PAYMENT, message, occurrence=f"payout {payout.pk}")
