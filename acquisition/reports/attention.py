"""Which of some studies have each trouble, in a few queries however many and large they are. See `troubles.KINDS`."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from acquisition.machines.calls import FAILURES_TO_TELL
from acquisition.models import Study
from acquisition.models.machines import System
from acquisition.models.notifications import Delivery
from hits.models import Change, Payout, Pool, Sitting, Worker
from hits.models.event import Event
from hits.models.payout import Bill, Payee
from hits.models.restore import Restore
from hits.pay import autopilot_permission, money, payouts

UNATTENDED = timedelta(minutes=1)


def _among(studies: Sequence[Study], rows: QuerySet[Any], pool: str = "pool") -> Iterable[int]:
    return rows.filter(**{f"{pool}__in": [study.pk for study in studies]}).values_list(pool, flat=True)


def _unfinished(studies: Sequence[Study]) -> list[Study]:
    return [study for study in studies if study.state != Pool.State.FINISHED]


def restored(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, Restore.objects.all())


def unknown_payment(studies: Sequence[Study]) -> Iterable[int]:
    unsure = [Payout.State.UNKNOWN, Payout.State.SENDING]
    found = Payout.objects.filter(pool__in=[study.pk for study in studies], state__in=unsure)
    return [payout.pool_id for payout in found if payouts.needs_a_person(payout)]


def out_of_budget(studies: Sequence[Study]) -> Iterable[int]:
    return [study.pk for study in studies if study.reason == Pool.Reason.BUDGET]


def over_budget(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, Bill.objects.filter(over_budget__gte=money.CENT))


def braked(studies: Sequence[Study]) -> Iterable[int]:
    return [study.pk for study in _unfinished(studies) if study.brake]


def stuck_autopilot(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, autopilot_permission.in_force().filter(stuck=True), "recruiter__pool")


def places_open(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, autopilot_permission.left_open())


def erased_and_unpaid(studies: Sequence[Study]) -> Iterable[int]:
    """Not while Prolific is carrying out the order that pays them."""
    ordered = Payout.objects.filter(payments__worker=OuterRef("worker"), check_at__isnull=False)
    return _among(studies, Payee.objects.exclude(Exists(ordered)), "worker__pool")


def finished_and_owing(studies: Sequence[Study]) -> Iterable[int]:
    pay = Worker.objects.filter(pool=OuterRef("pk"), erased_at=None).values("pool")
    owing = (
        Exists(pay.annotate(due=Sum(F("earned") + F("bonus") - F("paid_out"))).filter(due__gte=money.CENT))
        | Exists(Sitting.objects.filter(pool=OuterRef("pk"), reward__gt=0, approved=False, payout=None))
        | Exists(Payout.objects.filter(pool=OuterRef("pk"), state=Payout.State.READY))
        | Q(bill__undecided__gt=0)
    )
    return _among(studies, Pool.objects.filter(owing, state=Pool.State.FINISHED), "pk")


def stalled(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, Event.objects.filter(ongoing=True, kind=Event.Kind.STALLED))


def failing(studies: Sequence[Study]) -> Iterable[int]:
    return _among(studies, Event.objects.filter(ongoing=True, kind=Event.Kind.FAILING))


def unattended(studies: Sequence[Study]) -> Iterable[int]:
    overdue = Change.objects.filter(pool=OuterRef("pk"), due_at__lt=timezone.now() - UNATTENDED)
    return _among(studies, Pool.objects.filter(Exists(overdue)), "pk")


def failing_writer(studies: Sequence[Study]) -> Iterable[int]:
    stopped = Q(halted=True) | Q(failures__gte=FAILURES_TO_TELL) | Q(waits_for__gt=0)
    return _among(_unfinished(studies), System.objects.filter(stopped, dropped=False), "campaign")


def undelivered(studies: Sequence[Study]) -> Iterable[int]:
    """A finished study has nothing more to tell, and one failed try with more to come may be a passing fault."""
    tried = Delivery.objects.filter(pool__in=[study.pk for study in _unfinished(studies)], tries__gt=0)
    tried = tried.exclude(state=Delivery.State.WAITING, tries=1)
    latest = tried.values("pool", "webhook", "user").annotate(last=Max("id")).values("last")
    failed = Delivery.objects.filter(pk__in=latest, state__in=[Delivery.State.WAITING, Delivery.State.FAILED])
    return failed.values_list("pool", flat=True)
