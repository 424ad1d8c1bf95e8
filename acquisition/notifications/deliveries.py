"""Turning each event into one delivery for each receiver, and trying those until they arrive."""

import logging
import random
import time
from datetime import datetime, timedelta
from typing import cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Delivery, Errand, Study
from acquisition.models.study import Progress
from acquisition.notifications import mail, webhooks, wording
from acquisition.notifications.wording import NotDelivered
from acquisition.studies import lifecycle
from hits.db.locking import locked
from hits.errors import Refused
from hits.models import Event

log = logging.getLogger(__name__)
ERRAND = "telling"
# The waits between ten tries, from Standard Webhooks: about 76 hours in all.
WAITS = [timedelta(seconds=5), *(timedelta(minutes=n) for n in (5, 30, 120, 300, 600, 840, 1200, 1440))]
MOST_AN_HOUR = 20  # events of one study, to one receiver
MOST_TESTS_AN_HOUR = 10  # of one study
_HOUR = timedelta(hours=1)
_SLICE_SECONDS = 3  # before other studies get their turn
_State = Delivery.State


def of(study: Study) -> QuerySet[Delivery]:
    return study.deliveries.select_related("event", "webhook", "user")


def address_news() -> None:
    """Give each new event one delivery for each receiver."""
    for pool_id in set(Event.objects.filter(news=True).values_list("pool", flat=True)):
        with locked(pool_id) as pool:
            news = list(pool.events.filter(news=True).order_by("id"))
            pool.events.filter(pk__in=[event.pk for event in news]).update(news=False)
            for event in news:
                for user in mail.readers(pool_id):
                    pool.deliveries.create(event=event, user=user)
                for webhook in pool.webhooks.filter(enabled=True, created_at__lte=event.at):
                    pool.deliveries.create(event=event, webhook=webhook)


def send_test(study: Study, user: User, webhook: int | None = None) -> Delivery:
    """Queue a test to this webhook, or else by mail to the researcher. It is tried once."""
    with locked(study.pk):
        if study.actions.filter(verb="send_test", at__gt=timezone.now() - _HOUR).count() >= MOST_TESTS_AN_HOUR:
            raise Refused(f"A study sends at most {MOST_TESTS_AN_HOUR} tests in an hour. Try again later.")
        hook = None if webhook is None else webhooks.find(study, webhook)
        if hook and hook.keeper_id is None:
            raise Refused("Whoever kept this webhook may no longer edit the study. Take it over first, or delete it.")
        if not hook and not mail.readers(study.pk).contains(user):
            raise Refused("You get no mail about this study, so there is nothing to test. See “Your account”.")
        delivery, is_new = study.deliveries.get_or_create(
            event=None, state=_State.WAITING, webhook=hook, user=None if hook else user
        )
        if is_new:
            access.log(study, user, "send_test", to=delivery.to)
    return delivery


def due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=_State.WAITING, due_at__lte=timezone.now())


def run_errand(errand: Errand, progress: Progress) -> None:
    """Deliver for a limited time. `work.sweep` queues this errand again for what is left, and for each retry."""
    study, until = lifecycle.of_pool(errand.pool_id or 0), time.monotonic() + _SLICE_SECONDS
    while study and time.monotonic() < until:
        delivery = (of(study) & due()).order_by("due_at", "id").first()
        if delivery is None:
            return
        _handle(study, delivery)


def _handle(study: Study, delivery: Delivery) -> None:
    row = due().filter(pk=delivery.pk, tries=delivery.tries)
    free_at = _held_until(delivery)
    if reason := _unwanted(delivery):
        row.update(state=_State.DROPPED, outcome=reason)
    elif free_at and _is_outdated(delivery):
        row.update(state=_State.DROPPED, outcome="Over the hourly limit, and a later one of its kind is waiting.")
    elif free_at:
        row.update(due_at=free_at, outcome=f"Held back: at most {MOST_AN_HOUR} go to one receiver in an hour.")
    # The try is counted first, and keeps others off for a while: if this process dies, it is made again.
    elif row.update(tries=delivery.tries + 1, tried_at=timezone.now(), due_at=timezone.now() + timedelta(minutes=2)):
        _try(study, delivery, delivery.tries + 1)


def _unwanted(delivery: Delivery) -> str:
    if delivery.user and not mail.readers(delivery.pool_id).contains(delivery.user):
        return "They no longer get mail about this study."
    hook = delivery.webhook
    if hook and not hook.enabled and (delivery.event or hook.keeper_id is None):  # a test may follow a 410
        return "The webhook is switched off."
    return ""


def _to_the_same(delivery: Delivery) -> QuerySet[Delivery]:
    """The study's other events to this receiver."""
    same = Delivery.objects.filter(pool=delivery.pool_id, webhook=delivery.webhook, user=delivery.user)
    return same.exclude(event=None).exclude(pk=delivery.pk)


def _held_until(delivery: Delivery) -> datetime | None:
    recent = _to_the_same(delivery).filter(tried_at__gt=timezone.now() - _HOUR).order_by("-tried_at")
    oldest = recent.values_list("tried_at", flat=True)[MOST_AN_HOUR - 1 :].first()
    return oldest + _HOUR if oldest and delivery.event else None


def _is_outdated(delivery: Delivery) -> bool:
    """Never an unknown payment: each is about other money."""
    later = _to_the_same(delivery).filter(pk__gt=delivery.pk, state=_State.WAITING, event__kind=delivery.kind)
    return delivery.kind != Event.Kind.UNKNOWN_PAYMENT and later.exists()


def _try(study: Study, delivery: Delivery, number: int) -> None:
    row = Delivery.objects.filter(pk=delivery.pk)
    try:
        outcome = _send(delivery, wording.of(study, delivery))
    except NotDelivered as failure:
        log.warning("delivery %s of pool %s failed at try %s: %s", delivery.pk, study.pk, number, failure)
        if failure.final or delivery.event is None or number > len(WAITS):
            row.update(state=_State.FAILED, outcome=str(failure))
        else:
            wait = max(WAITS[number - 1] * random.uniform(1, 1.1), failure.wait)
            row.update(due_at=timezone.now() + wait, outcome=str(failure))
    else:
        row.update(state=_State.DELIVERED, outcome=outcome)


def _send(delivery: Delivery, notice: wording.Notice) -> str:
    try:
        if delivery.webhook:
            return webhooks.send(delivery.webhook, notice)
        return mail.send(cast(User, delivery.user), notice)
    except ValueError as error:  # an address or a header that a library will not take must not hold up the others
        raise NotDelivered(f"The message could not be built ({type(error).__name__}).", final=True) from None
