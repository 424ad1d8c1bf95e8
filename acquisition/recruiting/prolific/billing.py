"""Prolific's fee, and keeping a study's `spent` equal to what Prolific charges. Call outside the pool's lock.

Work is booked as it is done, with the study's fee. The `Bill` holds the difference from Prolific's real charge.
"""

import math
from collections.abc import Sequence
from decimal import ROUND_UP, Decimal
from fractions import Fraction

from django.db.models import Q, Sum

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting.prolific import screening, submissions
from acquisition.recruiting.prolific.submissions import Review
from acquisition.studies import lifecycle
from hits import states
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Assignment, Bill, Payment, Payout, Pool, Recruiter, Sitting, Worker
from hits.pay import money, outstanding, payouts
from hits.recruiting.prolific import account, records


def learn_fee(study: Study, recruiter: Recruiter) -> Fraction:
    """Ask what Prolific charges for each unit of reward. A fee that no researcher has set follows the answer."""
    rate = account.client(recruiter).rate(recruiter.study_id)
    fee = _as_fee(rate)
    with locked_again(study) as locked:
        price = {"priced_reward": recruiter.reward, "place": math.floor(recruiter.reward * rate)}
        if recruiter.study_id:
            Bill.objects.update_or_create(pool_id=study.pk, defaults=price)
        if fee != locked.fee and Recruiter.objects.filter(pk=recruiter.pk, sets_fee=True).exists():
            lifecycle.set_fee(locked, fee)
            states.review(locked)
            access.log(locked, None, "fee_read_from_prolific", fee=str(fee))
    study.fee = locked.fee
    return rate


def _as_fee(rate: Fraction) -> Decimal:
    """Rounded up, so that what is reserved covers what is charged."""
    return (Decimal(rate.numerator) / rate.denominator - 1).quantize(Decimal("0.0001"), ROUND_UP)


def place_price(study: Study, recruiter: Recruiter, *, fresh: bool = False) -> int:
    """What one place costs, with Prolific's fee and VAT. It is asked for once for each reward, unless `fresh`."""
    known = Bill.objects.filter(pool=study.pk, priced_reward=recruiter.reward).first()
    return known.place if known and not fresh else math.floor(recruiter.reward * learn_fee(study, recruiter))


def missing_fee(study: Study, recruiter: Recruiter) -> Decimal | None:
    """The fee that would cover Prolific's charge, if the researcher has set a lower one."""
    place = place_price(study, recruiter)
    return _as_fee(Fraction(place, recruiter.reward)) if place > money.with_fee(study, recruiter.reward) else None


def require_fee(study: Study, recruiter: Recruiter) -> None:
    """Or Prolific would take more than the budget counts."""
    if study.budget is not None and (fee := missing_fee(study, recruiter)):
        raise Refused(f"Prolific charges more than the budget would count. On the Pay tab, set the fee to {fee}.")


def ordered(study: Pool) -> int:
    """What the bonuses that were sent from here cost, with the fee. One whose outcome is unknown counts."""
    orders = study.payouts.filter(through_prolific=True).exclude(state=Payout.State.CANCELLED)
    return sum(charge or money.with_fee(study, total) for charge, total in orders.values_list("charge", "total"))


def places_filled(study: Pool) -> int:
    """By sittings that hold a full reward, and by others whom Prolific pays."""
    strays = sum(Bill.objects.filter(pool=study.pk).values_list("strays", flat=True))
    return study.sittings.filter(reward__gt=0).exclude(end=Sitting.End.SCREENED).count() + strays


def bought(study: Pool, recruiter: Recruiter) -> int:
    """What places, screen-outs and bonuses have cost, as far as is known without asking Prolific."""
    bill = Bill.objects.filter(pool=study.pk).first()
    if bill is None or not screening.is_published(recruiter):
        return 0
    places, slots = places_filled(study), study.sittings.filter(end=Sitting.End.SCREENED, reward__gt=0).count()
    if recruiter.status in (records.ACTIVE, records.PAUSED):
        places, slots = max(places, recruiter.places), screening.slots(study, recruiter)
    total = places * bill.place + slots * screening.price(recruiter, bill.place) + ordered(study)
    return math.ceil(total / money.CENT) * money.CENT


def due_to_its_people(study: Pool) -> int:
    """The piece rates and bonuses that the platform's people have yet to be paid, without the fee."""
    owed = outstanding.pay(study) if study.state != Pool.State.FINISHED else payouts.pay_due(study)
    theirs = study.workers.filter(way=Worker.Way.PLATFORM).values_list("id", flat=True)
    return sum(owed.get(pk, 0) for pk in theirs)


def update(
    study: Study, recruiter: Recruiter, remote: records.Study, reviews: Sequence[Review], *, bonuses: bool = True
) -> None:
    """Bring the bill up to date. With `bonuses` it also asks for those that were paid on Prolific's own site."""
    if remote.currency not in ("", study.currency) or remote.status == records.UNPUBLISHED:
        return
    place = place_price(study, recruiter)
    paid = account.client(recruiter).bonuses_paid(recruiter.study_id) if bonuses else None
    with locked_again(study) as study:
        bill = Bill.objects.get(pool=study.pk)
        if paid:
            bill.all_bonuses, bill.all_bonuses_cost = (int(cents * money.CENT) for cents in paid)
        study.spent -= bill.spent
        study.committed -= bill.spent + bill.reserved
        reviews = submissions.matched(study, [review.submission for review in reviews])
        _count_rewards(bill, reviews, recruiter, place if study.fee else recruiter.reward)
        _count_pay(bill, study)
        _fit(bill, study)
        study.spent += bill.spent
        study.committed += bill.spent + bill.reserved
        bill.timed_out = 0 if remote.late_code else sum(review.late for review in reviews)
        bill.save()
        states.review(study)


def _count_rewards(bill: Bill, reviews: Sequence[Review], recruiter: Recruiter, place: int) -> None:
    reward = recruiter.reward
    bill.rewards = bill.spent = bill.reserved = bill.strays = 0
    bill.undecided = sum(review.undecided for review in reviews)
    for review in reviews:
        booked, cost = (review.sitting.reward, review.sitting.cost) if review.sitting else (0, 0)
        if review.submission.status == records.SCREENED_OUT:
            bill.rewards += recruiter.screen_out_reward - booked
            bill.spent += screening.price(recruiter, place) - cost
            continue
        if review.paid:
            bill.rewards += reward - booked
            bill.spent += place - cost
        elif (review.undecided and (review.screened or not booked)) or review.promised_less(reward):
            bill.reserved += place - cost
        else:
            continue
        bill.strays += review.screened or not booked


def _count_pay(bill: Bill, study: Study) -> None:
    """Piece rates are booked to the millionth, and Prolific pays whole cents and rounds its fee on each payment."""
    held = Payment.objects.filter(payout__pool=study.pk, worker__way=Worker.Way.PLATFORM)
    pay = held.exclude(payout__state=Payout.State.CANCELLED).aggregate(
        all=Sum("pay", default=0), files=Sum("pay", filter=Q(payout__through_prolific=False), default=0)
    )
    bill.bonuses = max(bill.all_bonuses - pay["all"], 0)
    if not study.fee:  # a study that counts no fee
        bill.spent += bill.bonuses
    elif pay["all"] or bill.bonuses or study.state == Pool.State.FINISHED:
        is_up_to_date = bill.all_bonuses >= pay["all"]  # Prolific carries out an order some minutes after taking it
        charged = bill.all_bonuses_cost if is_up_to_date else ordered(study) + money.with_fee(study, pay["files"])
        bill.spent += charged + money.with_fee(study, due_to_its_people(study)) - _booked_pay(study)


def _booked_pay(study: Study) -> int:
    tasks = study.assignments.filter(worker__way=Worker.Way.PLATFORM, state__in=Assignment.ANSWERED)
    bonuses = study.workers.filter(way=Worker.Way.PLATFORM).aggregate(cost=Sum("bonus_cost", default=0))
    return int(tasks.aggregate(cost=Sum("cost", default=0))["cost"] + bonuses["cost"])


def _fit(bill: Bill, study: Study) -> None:
    """The books never pass the budget. What does not fit is shown to the researcher, and booked when it is raised."""
    wanted = bill.spent + bill.reserved
    bill.over_budget = 0 if study.budget is None else max(study.committed + wanted - study.budget, 0)
    unreserved = min(bill.over_budget, bill.reserved)
    unspent = bill.over_budget - unreserved
    bill.reserved -= unreserved
    bill.spent -= unspent
    unbooked_rewards = min(unspent, bill.rewards)
    bill.rewards -= unbooked_rewards
    bill.bonuses -= min(unspent - unbooked_rewards, bill.bonuses)
