"""Which studies need a researcher now, in a few queries however many and large they are. Their pages say more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from acquisition._machines.calls import FAILURES_TO_TELL
from acquisition.models import Study
from acquisition.models._machines import System
from acquisition.models._telling import Delivery
from acquisition.reports.troubles import UNATTENDED
from hits import payouts
from hits.models import Change, Payout, Pool
from hits.models._autopilot import Autopilot
from hits.models._event import Event
from hits.models.restore import Restore


class Need(NamedTuple):
    label: str
    text: str
    page: str = ""  # the name of the route on which it is put right, if that is not the study's first tab


_BUDGET = Need("Budget", "The budget is used up, so the study is paused.")
_BRAKED = Need("Braked", "Newcomers keep failing gold or withdrawing, so nobody new is let in.")
_STALLED = Need("Stalled", "Work is waiting that nobody here can do.")
_FAILING = Need("Failing", "Background work fails, so some of the study cannot move.")
_UNATTENDED = Need("Unattended", "Answers have waited over a minute for background work.")
_AUTOPILOT = Need("Autopilot", "The autopilot cannot go on without you.", "recruiting")
_WRITER = Need("Machine writer", "It has stopped or keeps failing. Put it right, or drop it.", "machines")
_PAYMENT = Need("Payment", "It is not known whether a payout went through.", "pay")
_RESTORED = Need("Restored", "It pays nobody and calls nobody until an editor confirms the restore.")
_UNDELIVERED = Need("Not delivered", "The last message to a webhook or a researcher did not arrive.", "notifications")


def needs(studies: Sequence[Study]) -> dict[int, list[Need]]:
    found: dict[int, list[Need]] = defaultdict(list)
    for pk, need in dict.fromkeys(_found(studies)):
        found[pk].append(need)
    return dict(found)


def _found(studies: Sequence[Study]) -> Iterator[tuple[int, Need]]:
    ids = [study.pk for study in studies]
    for pk in Restore.objects.filter(pool__in=ids).values_list("pool", flat=True):
        yield pk, _RESTORED
    for payout in Payout.objects.filter(pool__in=ids, state__in=[Payout.State.UNKNOWN, Payout.State.SENDING]):
        if payouts.needs_a_person(payout):
            yield payout.pool_id, _PAYMENT
    for study in studies:
        if study.reason == Pool.Reason.BUDGET:
            yield study.pk, _BUDGET
        if study.brake and study.state != Pool.State.FINISHED:
            yield study.pk, _BRAKED
    stuck = Autopilot.objects.filter(recruiter__pool__in=ids, stuck=True).exclude(cap=None)
    for pk in stuck.values_list("recruiter__pool", flat=True):
        yield pk, _AUTOPILOT
    lasting = {Event.Kind.STALLED.value: _STALLED, Event.Kind.FAILING.value: _FAILING}
    for pk, kind in Event.objects.filter(pool__in=ids, ongoing=True, kind__in=lasting).values_list("pool", "kind"):
        yield pk, lasting[kind]
    overdue = Change.objects.filter(pool=OuterRef("pk"), due_at__lt=timezone.now() - UNATTENDED)
    for pk in Pool.objects.filter(Exists(overdue), pk__in=ids).values_list("pk", flat=True):
        yield pk, _UNATTENDED
    # A finished study has nothing more to tell, and one failed try with more to come may be a passing fault.
    live = [study.pk for study in studies if study.state != Pool.State.FINISHED]
    in_trouble = System.objects.filter(Q(halted=True) | Q(failures__gte=FAILURES_TO_TELL), dropped=False)
    for pk in in_trouble.filter(campaign__in=live).values_list("campaign", flat=True):
        yield pk, _WRITER
    tried = Delivery.objects.filter(pool__in=live, tries__gt=0).exclude(state=Delivery.State.WAITING, tries=1)
    latest = tried.values("pool", "webhook", "user").annotate(last=Max("id")).values("last")
    failed = Delivery.objects.filter(pk__in=latest, state__in=[Delivery.State.WAITING, Delivery.State.FAILED])
    for pk in failed.values_list("pool", flat=True):
        yield pk, _UNDELIVERED
