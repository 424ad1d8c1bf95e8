"""The work itself, the same with Celery and without. Any number of processes may run it at once."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import Q
from django.utils import timezone

from acquisition.background import errands
from acquisition.campaigns import new_sentences
from acquisition.db import shared_connections
from acquisition.machines import calls
from acquisition.models import Campaign, Errand, Study
from acquisition.models.study import Progress
from acquisition.notifications import deliveries
from acquisition.studies import harvest, lifecycle, retention
from acquisition.troubles import listing
from hits import changes, states
from hits.db.locking import locked
from hits.models import Assignment, Payout, Pool, Sitting
from hits.pay import autopilot_permission, payees, timing
from hits.recruiting import brake
from hits.work import late_answers, leasing, presence, stalls

log = logging.getLogger(__name__)
BATCH = 60  # `Change` rows (chains or pairs with new answers) that are handled before a study's lock is released
SWEEP_SECONDS = 2
_SLICE_SECONDS, _TEXTS_A_TURN = 3, 4  # of scoring with the model, before other studies get their turn


def drain(pool_id: int | None = None, *, with_model: bool = True) -> None:
    """Reconcile until no full batch is due. What arrives meanwhile waits for the next call.

    Without `with_model`, a chain that needs the meaning model is left to an errand, so that no other waits for it.
    """
    while True:
        claimed = changes.claim(BATCH, pool_id)
        for pk, topics in claimed.items():
            study = lifecycle.of_pool(pk)
            if not with_model and isinstance(study, Campaign) and study.meaning_check:
                _reconcile_without_model(study, topics)
            elif study:
                _reconcile(study, sorted(set(topics)))
            if isinstance(study, Campaign) and harvest.is_due(study):
                _harvest(study)
        if sum(map(len, claimed.values())) < BATCH:
            return


def _reconcile_without_model(campaign: Campaign, topics: Iterable[int]) -> None:
    if slow := new_sentences.waiting(campaign, topics):
        errands.schedule(campaign.pk, "scoring")
    if quick := sorted(set(topics).difference(slow)):
        _reconcile(campaign, quick, score=False)  # a paraphrase may have arrived since


def score_with_model(errand: Errand, progress: Progress) -> None:
    """One slice of a campaign's scoring. A `Change` stays until its chain is done, so a crash loses nothing."""
    campaign, until = Campaign.objects.get(pk=errand.pool_id or 0), time.monotonic() + _SLICE_SECONDS
    oldest = campaign.changes.order_by("failures", "id").values_list("topic", flat=True)
    # People's come first, or a large upload would hold their chains up for hours.
    peoples = oldest.filter(topic__in=campaign.chains.values("id"))[:1000] if campaign.has_machines else []
    for topic in new_sentences.waiting(campaign, [*peoples, *oldest[:1000]]):
        if not _reconcile(campaign, [topic], most=_TEXTS_A_TURN):
            return  # probably the model does not load; `drain` brings the errand back after the back-off
        if time.monotonic() > until or new_sentences.waiting(campaign, [topic]):
            return errands.schedule(campaign.pk, "scoring")


def _reconcile(study: Study, topics: list[int], **options: Any) -> bool:
    """Bring these chains or pairs up to date with their answers. False if one failed."""
    try:
        lifecycle.method(study).reconcile(study, topics, **options)
    except (OperationalError, InterfaceError):
        raise  # the database is away; the claim runs out by itself
    except Exception as error:
        if len(topics) > 1:
            return all([_reconcile(study, [topic], **options) for topic in topics])  # noqa: C419 (each is tried)
        log.exception("topic %s of %s failed, and will be tried again", topics[0], study.slug)
        changes.back_off(study.pk, topics[0], error)
        return False
    return True


def _harvest(campaign: Campaign) -> None:
    try:
        harvest.tend(campaign)
    except (OperationalError, InterfaceError):
        raise
    except Exception:  # other studies' work must go on
        log.exception("harvesting gold for %s failed, and will be tried again", campaign.slug)


def sweep(*, with_model: bool = True) -> None:
    """Do whatever no message announced: lost wake-ups, tasks held too long, and tasks that everyone skipped."""
    drain(with_model=with_model)
    # The rows say what is due on Prolific, so an errand that dies is simply queued again.
    errands.ensure("arrivals", Sitting.objects.filter(late_check=Sitting.Check.DUE).values_list("pool", flat=True))
    payees.forget_paid()
    errands.ensure(retention.ERRAND, retention.waiting())
    errands.ensure("autopilot", autopilot_permission.due())
    errands.ensure("bonuses", Payout.objects.filter(check_at__lte=timezone.now()).values_list("pool", flat=True))
    for pk in calls.campaigns_to_serve():
        errands.schedule(pk, calls.ERRAND)
    overdue = Assignment.objects.filter(state=Assignment.State.LEASED, expires_at__lt=timezone.now())
    live = Pool.objects.filter(
        Q(state=Pool.State.RUNNING)
        | Q(reason=Pool.Reason.BUDGET)
        | Q(open_sittings__gt=0)
        | Q(pk__in=overdue.values("pool"))
    )
    for pk in live.values_list("pk", flat=True):
        tidy(pk)
    for campaign in harvest.due():
        _harvest(campaign)
    listing.announce()
    deliveries.address_news()
    errands.ensure(deliveries.ERRAND, deliveries.due().values_list("pool", flat=True))


def tidy(pool_id: int) -> None:
    with locked(pool_id) as pool:
        leasing.reap(pool)
        presence.recount(pool)
        timing.follow_medians(pool)
        late_answers.pay_owed(pool)
        stalls.give_up_skipped(pool)
        states.review(pool)
        brake.review(pool)


def survive(step: Callable[[], object]) -> None:
    """Run a step of a loop that must outlive any failure, such as a restart of the database."""
    try:
        with shared_connections.connected():
            step()
    except Exception:
        log.exception("background work failed, and will be tried again")
        connection.close()


def repeat(step: Callable[[], object], seconds: float) -> None:
    """Run a step again and again, on a thread that ends with the process."""

    def loop() -> None:
        while True:
            survive(step)
            time.sleep(seconds)

    threading.Thread(target=loop, name=getattr(step, "__name__", None), daemon=True).start()
