"""Whether the autopilot may act, and when it or a study that is run by hand is due to be read from Prolific."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.utils import timezone

from hits.models import Autopilot, Pool, Recruiter

AT_ONCE, MOST_AT_ONCE = 25, 1000


def grant(recruiter: Recruiter, cap: int, at_once: int = AT_ONCE, *, bonuses: bool = True) -> None:
    """This also allows it to restart a study that someone has halted on Prolific."""
    halts = {"PAUSED": Autopilot.Halt.PAUSED} | dict.fromkeys(["AWAITING REVIEW", "COMPLETED"], Autopilot.Halt.STOPPED)
    now = timezone.now()
    values = {"cap": cap, "at_once": at_once, "confirmed_at": now, "due_at": now, "bonuses": bonuses}
    values |= {"halt": halts.get(recruiter.status, ""), "failing_since": None, "stuck": False}
    Autopilot.objects.update_or_create(recruiter=recruiter, defaults=values)
    Recruiter.objects.filter(pk=recruiter.pk).update(autopilot=True, pause="", unreachable_since=None)


def revoke(recruiter: Recruiter) -> bool:
    """False if there was no permission. The places that the autopilot has opened are paused at the next look."""
    permitted = Autopilot.objects.filter(recruiter=recruiter, cap__isnull=False)
    if not permitted.update(cap=None, due_at=None, failing_since=None, stuck=False):
        return False
    Recruiter.objects.filter(pk=recruiter.pk).update(pause=Recruiter.Pause.WANTED, look_at=timezone.now())
    return True


def wake(pool_id: int) -> None:
    """Have Prolific looked at soon, as what is owed or the budget has changed."""
    in_force().filter(recruiter__pool=pool_id).update(due_at=timezone.now())
    Recruiter.objects.filter(pool=pool_id).update(look_at=timezone.now())


def in_force() -> QuerySet[Autopilot]:
    return Autopilot.objects.filter(cap__isnull=False, recruiter__autopilot=True)


def by_hand() -> QuerySet[Recruiter]:
    """Those with a token and a study on Prolific that no autopilot runs."""
    connected = Recruiter.objects.filter(platform=Recruiter.Platform.PROLIFIC).exclude(sealed_token="")
    return connected.exclude(study_id="").exclude(pk__in=in_force().values("recruiter"))


def left_open() -> QuerySet[Recruiter]:
    """Those whose places should be paused, and could not be."""
    should = Q(pause=Recruiter.Pause.WANTED) | ~Q(stance=Autopilot.Stance.RECRUIT)
    return by_hand().filter(should, status="ACTIVE", unreachable_since__isnull=False)


def stance(pool: Pool, recruiter: Recruiter) -> Autopilot.Stance:
    if pool.state == Pool.State.FINISHED:
        return Autopilot.Stance.FINISH
    admits = pool.state == Pool.State.RUNNING and recruiter.enabled and not pool.brake
    return Autopilot.Stance.RECRUIT if admits else Autopilot.Stance.HOLD


def due() -> Iterator[int]:
    """The pools whose study on Prolific is due for a step of the autopilot, or for a look."""
    for pilot in in_force().select_related("recruiter__pool"):
        recruiter = pilot.recruiter
        if pilot.stance != stance(recruiter.pool, recruiter) or (pilot.due_at and pilot.due_at <= timezone.now()):
            yield recruiter.pool_id
    for recruiter in by_hand().select_related("pool"):
        is_time = recruiter.look_at and recruiter.look_at <= timezone.now()
        if is_time or recruiter.stance != stance(recruiter.pool, recruiter):
            yield recruiter.pool_id
