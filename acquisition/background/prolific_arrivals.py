"""Checking with Prolific, afterwards, the arrivals that it could not confirm at once."""

import logging
from datetime import timedelta

from django.utils import timezone

from acquisition.accounts import access
from acquisition.background import errands
from acquisition.models import Errand
from acquisition.models.study import Progress
from hits import states
from hits.db.locking import locked
from hits.models import Assignment, Recruiter, Sitting
from hits.recruiting import sittings
from hits.recruiting.platforms import Arrival
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import ProlificError
from hits.trust import standing
from hits.work import leasing

log = logging.getLogger(__name__)
BATCH = 20
RETRY_AFTER = timedelta(seconds=30)
GIVE_UP_AFTER = timedelta(days=1)  # the sitting then stays marked as not verified


def check(errand: Errand, progress: Progress) -> None:
    recruiter = Recruiter.objects.get(pool=errand.pool_id)
    due = Sitting.objects.filter(pool=errand.pool_id, late_check=Sitting.Check.DUE)
    due.filter(started_at__lt=timezone.now() - GIVE_UP_AFTER).update(late_check="")
    if not recruiter.can_verify:  # the token is gone
        due.update(late_check="")
    due.filter(submission="").update(late_check="")  # erased
    for sitting in due.select_related("worker").order_by("?")[:BATCH]:  # so that one that always fails blocks none
        try:
            known = account.look_up(Arrival(recruiter, sitting.worker.platform_id, sitting.submission))
        except ProlificError as error:
            log.warning("arrivals in pool %s are still not verified (HTTP status %s)", errand.pool_id, error.status)
            return errands.schedule(recruiter.pool_id, "arrivals", timezone.now() + RETRY_AFTER)
        if known:  # even if it has ended on Prolific since: it was real
            due.filter(pk=sitting.pk).update(late_check="", verified=True)
        else:
            _turn_away(sitting)


def _turn_away(sitting: Sitting) -> None:
    """Prolific does not know this visit. The worker's answers stop counting, unless another of their visits is real."""
    with locked(sitting.pool_id) as pool:
        sitting = Sitting.objects.select_related("worker").get(pk=sitting.pk)
        if sitting.late_check != Sitting.Check.DUE:
            return
        worker = sitting.worker
        if not sitting.end and (task := leasing.current(worker)):
            leasing.release(pool, task, Assignment.State.EXPIRED)
        sittings.deny(pool, sitting)
        if worker.ruling is None and not worker.sittings.filter(verified=True).exists():
            worker.ruling = False
            standing.review(pool, worker)
        states.review(pool)
        access.log(pool, None, "denied_by_prolific", worker=worker.pseudonym)
