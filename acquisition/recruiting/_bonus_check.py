"""Seeing whether the bonuses that Prolific agreed to pay have arrived. It pays them later, and may fail."""

import logging
from collections import Counter
from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Errand
from acquisition.models.study import Progress
from hits import money, payouts
from hits.locking import locked
from hits.models import Payment, Payout, Recruiter
from hits.prolific import account
from hits.prolific.client import ProlificError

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
                payouts.conclude(payout, Payout.State.UNKNOWN)
                access.log(pool, None, "bonuses_missing_on_prolific", payout=payout.pk, people=missing)


def _missing(payout: Payout) -> int:
    """How many of its people have received less than this order and the earlier ones add up to."""
    recruiter = Recruiter.objects.get(pool=payout.pool_id)
    people = payout.payments.exclude(worker__platform_id="").values("worker__platform_id")
    ordered = Payment.objects.filter(
        payout__pool=payout.pool_id,
        payout__pk__lte=payout.pk,
        payout__through_prolific=True,
        payout__state=Payout.State.PAID,
        worker__platform_id__in=people,
    )
    owed = Counter(dict(ordered.values_list("worker__platform_id").annotate(Sum("pay"))))
    client = account.client(recruiter)
    for submission in client.submissions(recruiter.study_id):
        if owed[submission.participant] > 0:
            owed[submission.participant] -= int(sum(client.submission(submission.id).bonus_cents) * money.CENT)
    return sum(amount > 0 for amount in owed.values())
