"""Whether the autopilot may act, and when it has to."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils import timezone

from hits.models import Pool, Recruiter
from hits.models._autopilot import Autopilot

AT_ONCE, MOST_AT_ONCE = 25, 1000


def grant(recruiter: Recruiter, cap: int, at_once: int = AT_ONCE) -> None:
    """This also allows it to restart a study that someone has halted on Prolific."""
    halts = {"PAUSED": Autopilot.Halt.PAUSED} | dict.fromkeys(["AWAITING REVIEW", "COMPLETED"], Autopilot.Halt.STOPPED)
    now = timezone.now()
    values = {"cap": cap, "at_once": at_once, "confirmed_at": now, "due_at": now, "priced_reward": 0}
    values |= {"halt": halts.get(recruiter.status, ""), "failing_since": None, "stuck": False}
    Autopilot.objects.update_or_create(recruiter=recruiter, defaults=values)
    Recruiter.objects.filter(pk=recruiter.pk).update(autopilot=True)


def revoke(recruiter: Recruiter) -> bool:
    """False if there was no permission."""
    permitted = Autopilot.objects.filter(recruiter=recruiter, cap__isnull=False)
    return bool(permitted.update(cap=None, due_at=None, failing_since=None, stuck=False))


def in_force() -> QuerySet[Autopilot]:
    return Autopilot.objects.filter(cap__isnull=False, recruiter__autopilot=True)


def stance(pool: Pool, recruiter: Recruiter) -> Autopilot.Stance:
    if pool.state == Pool.State.FINISHED:
        return Autopilot.Stance.FINISH
    admits = pool.state == Pool.State.RUNNING and recruiter.enabled and not pool.brake
    return Autopilot.Stance.RECRUIT if admits else Autopilot.Stance.HOLD


def due() -> Iterator[int]:
    """The pools whose autopilot has a step to take."""
    for pilot in in_force().select_related("recruiter__pool"):
        recruiter = pilot.recruiter
        if pilot.stance != stance(recruiter.pool, recruiter) or (pilot.due_at and pilot.due_at <= timezone.now()):
            yield recruiter.pool_id
