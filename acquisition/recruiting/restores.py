"""Confirming a restored study, so that it pays and calls again without paying anyone twice.

Every payout takes all that is due. So any that was made after the backup includes what the backup shows as due.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress

from django.contrib.auth.models import User
from django.db.models import QuerySet, Sum

from acquisition.accounts import access, teams
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import bonuses, remote_study, submissions
from hits import states
from hits.db.locking import locked
from hits.models import Payment, Payout, Pool, Recruiter, Restore, Sitting, Worker
from hits.pay import money, outstanding, payouts
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import ProlificError

_Received = dict[str, Counter[int]]  # by participant, how often Prolific has paid them a bonus of each amount


def waiting(study: Study) -> Restore | None:
    return Restore.objects.filter(pool=study.pk).first()


def in_doubt(restore: Restore) -> int:
    """What the backup shows as due, and a payout file may have paid since."""
    rewards = _rewards(restore).aggregate(total=Sum("reward", default=0))["total"]
    return rewards + sum(payouts.in_cents(_owed(restore)).values())


def confirm(study: Study, user: User | None, *, already_paid: bool = False) -> list[Payout]:
    """Gives the payouts that record what was paid since the backup. Call outside the lock; may raise `ProlificError`.

    `already_paid` is the researcher's word that a payout file made after the backup was paid. Prolific is asked.
    """
    if not (restore := waiting(study)):
        return []
    recruiter = ways_in.recruiter_of(study)
    connected = recruiter if recruiter and recruiter.is_connected else None
    people, received = _ask_prolific(study, connected, restore) if connected else ({}, {})
    with locked(study.pk) as pool:
        teams.restored().filter(pool=pool.pk).delete()
        if not Restore.objects.filter(pk=restore.pk).delete()[0]:  # confirmed meanwhile
            return []
        owed = _owed(restore)
        pay = _paid_as_bonuses(pool, owed, people, received)
        found = [payouts.record(pool, pay, Sitting.objects.none(), state=Payout.State.PAID, through_prolific=True)]
        if connected:
            pay |= _set_aside_unnamed(pool, owed, people)
        if already_paid:
            rest = payouts.in_cents({pk: amount - pay.get(pk, 0) for pk, amount in owed.items()})
            found.append(payouts.record(pool, rest, _rewards(restore), state=Payout.State.PAID, through_prolific=False))
        recorded = [payout for payout in found if payout]
        states.review(pool)
        access.log(
            pool,
            user,
            "confirm_restore",
            backup_made_at=restore.backup_made_at.isoformat(timespec="seconds"),
            already_paid=already_paid,
            paid_since=money.to_text(sum(payout.total for payout in recorded)),
        )
    if connected:
        with suppress(ProlificError):  # every later look at Prolific does the same, before it approves anything
            # It notes the approved rewards, and books what was paid for work that the backup lacks.
            remote_study.review(study)
    return recorded


def _owed(restore: Restore) -> dict[int, int]:
    """By worker, what was due at the restore and still is."""
    due = outstanding.pay(restore.pool)
    return {int(pk): min(amount, due[int(pk)]) for pk, amount in restore.owed.items() if int(pk) in due}


def _rewards(restore: Restore) -> QuerySet[Sitting]:
    return payouts.rewards_due(restore.pool).filter(started_at__lte=restore.restored_at)


def _ask_prolific(study: Study, recruiter: Recruiter, restore: Restore) -> tuple[dict[int, str], _Received]:
    """Who each worker is on Prolific, and the bonuses of those whom the backup shows as owed something."""
    client = account.client(recruiter, confirming_restore=True)
    listed = client.submissions(recruiter.study_id)
    people = bonuses.participants(study, submissions.matched(study, listed))
    owed = {participant for pk, participant in people.items() if restore.owed.get(str(pk), 0) > 0}
    received: _Received = defaultdict(Counter)
    for submission in listed:
        if submission.participant in owed:  # only a single submission is sure to list its bonuses
            cents = client.submission(submission.id).bonus_cents
            received[submission.participant].update(int(each * money.CENT) for each in cents)
    return people, received


def _paid_as_bonuses(pool: Pool, owed: Mapping[int, int], people: Mapping[int, str], got: _Received) -> dict[int, int]:
    """By worker, how much of `owed` is covered by bonuses that no payout here explains."""
    orders: dict[str, Counter[int]] = defaultdict(Counter)  # by participant, their amount in each payout
    payments = Payment.objects.filter(payout__pool=pool.pk).exclude(payout__state=Payout.State.CANCELLED)
    for payout, worker, amount in payments.values_list("payout", "worker", "pay"):
        orders[people.get(worker, "")][payout] += amount
    left = {who: sum((amounts - Counter(orders[who].values())).elements()) for who, amounts in got.items()}
    paid = {}
    for pk, participant in people.items():
        # Up, as a payout may have rounded this worker up. The rest of a bonus paid for work that the backup lacks.
        most = math.ceil(owed.get(pk, 0) / money.CENT) * money.CENT
        if (amount := min(most, left.get(participant, 0))) > 0:
            paid[pk] = amount
            left[participant] -= amount
    return paid


def _set_aside_unnamed(pool: Pool, owed: Mapping[int, int], people: Mapping[int, str]) -> dict[int, int]:
    """Under another secret key an erased person's id cannot be read, so only a person can tell if they were paid."""
    erased = pool.workers.filter(way=Worker.Way.PLATFORM, erased_at__isnull=False).values_list("pk", flat=True)
    if pay := payouts.in_cents({pk: owed[pk] for pk in erased if pk in owed and pk not in people}):
        payouts.conclude(payouts.set_aside(pool, pay), Payout.State.UNKNOWN)
    return pay
