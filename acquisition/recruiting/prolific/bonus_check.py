"""Seeing whether the bonuses that Prolific agreed to pay have arrived. It pays them later, and may fail."""

import logging
from collections import Counter, defaultdict
from datetime import timedelta
from typing import cast

from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Errand, Study
from acquisition.models.study import Progress
from acquisition.recruiting.prolific import submissions
from acquisition.recruiting.prolific.bonuses import participants
from acquisition.studies import lifecycle
from hits import events
from hits.db.locking import locked
from hits.models import Payment, Payout, Recruiter
from hits.pay import money, payouts
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import ProlificError

log = logging.getLogger(__name__)
RETRY_AFTER = timedelta(minutes=30)
GIVE_UP_AFTER = timedelta(days=7)  # of Prolific not answering; the payout then stays marked as paid


def run_errand(errand: Errand, progress: Progress) -> None:
    now = timezone.now()
    due = Payout.objects.filter(pool=errand.pool_id, check_at__lte=now)
    due.filter(changed_at__lt=now - GIVE_UP_AFTER).update(check_at=None)
    for payout in list(due.order_by("id")):
        this = Payout.objects.filter(pk=payout.pk, state=Payout.State.PAID)
        this.update(check_at=now + RETRY_AFTER)
        try:
            missing = _missing(payout)
        except ProlificError as error:
            log.warning("the bonuses of payout %s were not checked (HTTP status %s)", payout.pk, error.status)
            continue
        with locked(payout.pool_id) as pool:
            if this.update(check_at=None) and missing:
                message = (
                    f"Prolific took the order for payout {payout.pk}, but has not paid {len(missing)} of its people. "
                    "Look on Prolific, then mark it as paid or not paid."
                )
                # First, so that it takes the place of the usual message.
                events.record(pool.pk, events.Kind.UNKNOWN_PAYMENT, message, occurrence=f"payout {payout.pk}")
                payouts.conclude(payout, Payout.State.UNKNOWN)
                workers = payout.payments.filter(worker__in=missing).values_list("worker__pseudonym")
                access.log(pool, None, "bonuses_missing_on_prolific", payout=payout.pk, workers=[w for (w,) in workers])


def _missing(payout: Payout) -> set[int]:
    """Its workers who lack a bonus of its amount, besides those that earlier orders of that amount explain."""
    study = cast(Study, lifecycle.of_pool(payout.pool_id))
    recruiter = Recruiter.objects.get(pool=study.pk)
    client = account.client(recruiter)
    listed = client.submissions(recruiter.study_id)
    people = participants(study, submissions.matched(study, listed))
    orders = Payment.objects.filter(
        payout__pool=study.pk, payout__pk__lte=payout.pk, payout__through_prolific=True, payout__state=Payout.State.PAID
    )
    amounts = Counter[tuple[int, str]]()
    for pk, worker, pay in orders.values_list("payout", "worker", "pay"):
        if worker in people:
            amounts[pk, people[worker]] += pay
    ordered = Counter((who, amount) for (_, who), amount in amounts.items())
    due = {who: amount for (pk, who), amount in amounts.items() if pk == payout.pk}
    received: dict[str, list[int]] = defaultdict(list)
    for submission in listed:
        if submission.participant in due:
            bonuses = client.submission(submission.id).bonus_cents
            received[submission.participant] += [int(cents * money.CENT) for cents in bonuses]
    lacking = {who for who, amount in due.items() if received[who].count(amount) < ordered[who, amount]}
    return {worker for worker in payout.payments.values_list("worker", flat=True) if people.get(worker) in lacking}
