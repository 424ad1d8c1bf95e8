"""A researcher's side of paying: bonuses, payout files and the hourly rate."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, Q, Sum
from django.http import StreamingHttpResponse

from acquisition import downloads
from acquisition.accounts import access
from acquisition.models import Study
from hits import states
from hits.db.locking import locked
from hits.errors import Refused
from hits.models import Bill, Payout, Recruiter, Restore, Sitting, Worker
from hits.pay import autopilot_permission, charges, money, outstanding, payees, payouts

LEAST_HOURLY = {"USD": 8 * money.UNIT, "GBP": 6 * money.UNIT}  # Prolific's minimum
COLUMNS = ("worker", "way", "platform_id", "code", "rewards", "pay", "amount", "currency")


def grant_bonus(study: Study, worker: Worker, amount: int, user: User | None, before: int | None = None) -> None:
    with locked(study.pk) as pool:
        if pool.anonymised_at:
            raise Refused("The study has been anonymised, so no payout could reach them.")
        payouts.grant_bonus(pool, worker.pk, amount, before)
        states.review(pool)
        access.log(pool, user, "grant_bonus", worker=worker.pseudonym, amount=money.to_text(amount))


def make_payout(study: Study, user: User | None) -> Payout:
    """Set aside all that is due, for a file."""
    Restore.require_confirmed(study.pk)
    with locked(study.pk) as pool:
        payout = payouts.set_aside(pool, payouts.pay_due(pool))
        access.log(pool, user, "make_payout", payout=payout.pk, total=money.to_text(payout.total))
    return payout


def settle(payout: Payout, user: User | None, *, paid: bool) -> Payout:
    """A person's word on whether a payout was paid. If not, its amounts are due again."""
    state = Payout.State.PAID if paid else Payout.State.CANCELLED
    with locked(payout.pool_id) as pool:
        payout.refresh_from_db()
        if payout.state == state:
            return payout
        if not payouts.needs_a_person(payout):
            raise Refused(f"Payout {payout.pk} cannot be changed: it is marked “{payout.get_state_display()}”.")
        payouts.conclude(payout, state)
        access.log(pool, user, "settle_payout", payout=payout.pk, paid=paid)
        autopilot_permission.wake(pool.pk)
    payees.forget_paid()
    return payout


def payout_file(study: Study, payout: Payout) -> StreamingHttpResponse:
    if payout.state == Payout.State.CANCELLED:
        raise Refused("This payout was not paid, and its amounts are due again. Make a new one.")

    def lines() -> Iterator[dict[str, Any]]:
        ids = payees.ids(study.pk)
        for payment in payout.payments.select_related("worker").order_by("id"):
            worker = payment.worker
            amounts = map(money.to_text, (payment.rewards, payment.pay, payment.rewards + payment.pay))
            cells = (worker.pseudonym, worker.way, ids.get(worker.pk, ""), worker.code, *amounts, study.currency)
            yield dict(zip(COLUMNS, cells, strict=True))

    return downloads.download(downloads.as_csv(lines(), COLUMNS), f"{study.slug}-payout-{payout.pk}.csv")


def median_hourly(study: Study) -> int | None:
    """Earnings without bonuses, over time on tasks or, on a platform, in finished sittings.

    None until a person has done some work: a program's speed says nothing about pay.
    """
    finished = Sitting.objects.filter(pool=study.pk).exclude(end__in=["", Sitting.End.LAPSED])
    lengths = dict(finished.values_list("worker").annotate(length=Sum(F("ended_at") - F("started_at"))))
    duplicates = set(finished.filter(duplicate=True).values_list("worker", flat=True))  # their reward is elsewhere
    rates, people = [], study.workers.filter(simulated=False)
    for pk, way, seconds, earned, rewards in people.values_list("id", "way", "seconds", "earned", "rewards"):
        if way == Worker.Way.PLATFORM:
            seconds = lengths[pk].total_seconds() if seconds and pk in lengths and pk not in duplicates else 0
        if seconds > 0:
            rates.append((earned + rewards) * 3600 / seconds)
    return round(statistics.median(rates) / money.CENT) * money.CENT if rates else None


def _reward_hourly(study: Study) -> int | None:
    """The rate by which Prolific judges a study: its reward alone, over the median length of a finished sitting."""
    recruiter = Recruiter.objects.filter(pool=study.pk, platform=Recruiter.Platform.PROLIFIC).first()
    unrewarded = ["", Sitting.End.LAPSED, Sitting.End.SCREENED]
    finished = study.sittings.filter(worker__simulated=False, duplicate=False).exclude(end__in=unrewarded)
    lengths = [(end - start).total_seconds() for start, end in finished.values_list("started_at", "ended_at") if end]
    if not (recruiter and lengths and (median := statistics.median(lengths)) > 0):
        return None
    return round(recruiter.reward * 3600 / median / money.CENT) * money.CENT


@dataclass(frozen=True)
class Summary:
    """Where the money is. `spent` is the sum of the first five."""

    piece_rates: int
    rewards: int
    bonuses: int
    tokens: int
    fees: int
    spent: int
    reserved: int
    left: int | None
    paid: int
    due: int
    to_approve: int  # rewards that are paid by approving them on Prolific, and so are not part of `due`
    median_hourly: int | None
    least_hourly: int | None
    reward_hourly: int | None  # on Prolific, where piece rates and bonuses do not count towards the minimum

    @property
    def underpaid(self) -> bool:
        rate = self.median_hourly if self.reward_hourly is None else self.reward_hourly
        return rate is not None and rate < (self.least_hourly or 0)


def summary(study: Study) -> Summary:
    sums = study.workers.aggregate(
        piece_rates=Sum("earned", default=0), rewards=Sum("rewards", default=0), bonuses=Sum("bonus", default=0)
    )
    bill = Bill.objects.filter(pool=study.pk).first() or Bill()
    sums["tokens"] = charges.spent(study)
    sums["rewards"] += bill.rewards
    sums["bonuses"] += bill.bonuses
    approved = study.sittings.filter(approved=True, payout=None).aggregate(total=Sum("reward", default=0))["total"]
    settled = study.payouts.aggregate(paid=Sum("total", filter=Q(state=Payout.State.PAID), default=0))["paid"]
    rewards_due = payouts.rewards_due(study).aggregate(total=Sum("reward", default=0))["total"]
    unapproved = outstanding.rewards(study).aggregate(total=Sum("reward", default=0))["total"]
    return Summary(
        **sums,
        fees=max(study.spent - sum(sums.values()), 0),  # the sums are read a moment later than `spent`
        spent=study.spent,
        reserved=study.committed - study.spent,
        left=None if study.budget is None else study.budget - study.committed,
        paid=approved + settled + bill.rewards + bill.bonuses,
        due=rewards_due + sum(payouts.pay_due(study).values()),
        to_approve=unapproved - rewards_due,
        median_hourly=median_hourly(study),
        reward_hourly=_reward_hourly(study),
        least_hourly=LEAST_HOURLY.get(study.currency),
    )
