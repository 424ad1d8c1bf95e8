"""A sitting is one visit from a recruiting platform, with a fixed reward for so many tasks or minutes."""

import math
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from hits.db import lookups
from hits.db.locking import needs_lock
from hits.models import Hit, Pool, Recruiter, Sitting, Worker
from hits.pay import money, payouts, timing
from hits.pay.timing import Use

End = Sitting.End
IDLE_MINUTES = 30  # a sitting lapses when its worker has been away for one lease plus this long
LONGEST_PAUSE = timedelta(minutes=10)  # open sittings wait out a pause up to this long
_LITTLE_SECONDS = 180  # of expected work
_REWARD = ("reward", "cost", "duplicate")


def latest(worker: Worker) -> Sitting | None:
    if worker.way != Worker.Way.PLATFORM:
        return None
    return lookups.latest_sitting(worker)


def under_way(pool: Pool) -> QuerySet[Sitting]:
    return Sitting.objects.filter(pool=pool.pk, end="")


def _sharing(pool: Pool, submission: str) -> QuerySet[Sitting]:
    """The sittings of one submission, which has several if it was opened in several browsers."""
    return Sitting.objects.filter(pool=pool.pk, submission=submission).exclude(end=End.LAPSED).exclude(submission="")


def affordable(pool: Pool, recruiter: Recruiter, submission: str) -> bool:
    return money.fits(pool, money.with_fee(pool, recruiter.reward)) or _sharing(pool, submission).exists()


def earned_by(pool: Pool, platform_id: str, submission: str) -> bool:
    """Whether this person has earned the submission's code already, in whichever browser."""
    return _sharing(pool, submission).exclude(end="").filter(worker__platform_id=platform_id).exists()


@needs_lock
def start(pool: Pool, recruiter: Recruiter, worker: Worker, submission: str, *, verified: bool) -> Sitting:
    """Begin a sitting that is `affordable`."""
    sitting = Sitting(
        pool_id=pool.pk,
        worker=worker,
        submission=submission,
        verified=verified,
        late_check=Sitting.Check.DUE if recruiter.can_verify and not verified else "",
        code=recruiter.code or worker.code,
        tasks=recruiter.tasks,
        minutes=recruiter.minutes,
        work_minutes=recruiter.work_minutes,
        task_seconds=timing.expected(pool, recruiter),
        done_before=worker.done,
    )
    if not worker.sittings.exists():
        practice = Hit.objects.filter(pool=pool.pk, topic=None, role=Hit.Role.PRACTICE)
        units = 0 if worker.practice_step is None else practice.count()
        sitting.used = {Use.ONBOARDING: timing.CONSENT + units * timing.PRACTICE_UNIT}
    _open(pool, sitting, recruiter.reward)
    return sitting


def _open(pool: Pool, sitting: Sitting, reward: int) -> None:
    sitting.duplicate = _sharing(pool, sitting.submission).exists()
    sitting.reward = 0 if sitting.duplicate else reward
    sitting.cost = money.with_fee(pool, sitting.reward)
    sitting.end, sitting.ended_at, sitting.waiting_since, sitting.unearned = "", None, None, False
    sitting.save()
    pool.committed += sitting.cost
    pool.open_sittings += 1


@needs_lock
def resume(pool: Pool, worker: Worker, sitting: Sitting) -> None:
    """Take up a lapsed sitting again if the budget allows. The time away does not count."""
    recruiter = Recruiter.objects.get(pool=pool.pk)
    may_return = not worker.withdrawn_at and sitting.late_check != Sitting.Check.DENIED
    may_have_earned = worker.done > sitting.done_before and (worker.counts or not sitting.unearned)
    has_a_point = pool.state == Pool.State.RUNNING or may_have_earned
    if sitting.ended_at and may_return and has_a_point and affordable(pool, recruiter, sitting.submission):
        sitting.started_at += timezone.now() - sitting.ended_at
        _open(pool, sitting, recruiter.reward)


def count(sitting: Sitting, seconds: dict[str, float]) -> None:
    sitting.used |= {use: round(sitting.used.get(use, 0) + more, 1) for use, more in seconds.items()}
    sitting.save(update_fields=["used"])


def count_answer(worker: Worker, hit: Hit, unit: Hit | None) -> None:
    """Call it before the answer is graded."""
    if (sitting := latest(worker)) and not sitting.end:
        on_probation = worker.trust == Worker.Trust.PROBATION
        count(sitting, timing.of_answer(hit, unit, sitting.task_seconds, on_probation=on_probation))


@needs_lock
def conclude(pool: Pool, sitting: Sitting, end: str) -> None:
    """End an open sitting with its full reward, or else without it where next to nothing was done."""
    if _has_earned(pool, sitting, end):
        finish(pool, sitting, end)
    else:
        lapse(pool, sitting)
        sitting.unearned = True
        sitting.save(update_fields=["unearned"])


def _has_earned(pool: Pool, sitting: Sitting, end: str) -> bool:
    """The table "Who gets the reward" in docs/recruiting.md."""
    tasks = Worker.objects.values_list("done", flat=True).get(pk=sitting.worker_id) - sitting.done_before
    is_taken_on_trust = sitting.verified or not Recruiter.objects.get(pool=pool.pk).reward
    if not tasks:
        # Someone who comes back gives no consent, and could otherwise collect one empty sitting after another.
        gave_time = sum(sitting.used.values()) >= timing.CONSENT or not sitting.task_seconds
        # One unfit task may be all that there was. Reporting task after task until none is left earns nothing.
        reports = pool.reports.filter(
            assignment__worker=sitting.worker_id, assignment__ended_at__gte=sitting.started_at
        )
        if end == End.NO_WORK and reports.count() > 1:
            return False
        return is_taken_on_trust and gave_time and end != End.WITHDREW and pool.state != Pool.State.PAUSED
    if is_taken_on_trust:
        return True
    if end == End.WITHDREW:
        worked = sum(seconds for use, seconds in sitting.used.items() if use not in (Use.ONBOARDING, Use.WAITING))
        return worked >= _LITTLE_SECONDS or 2 * tasks >= (sitting.tasks or math.inf)
    return not (end == End.EXCLUDED and pool.brake)


@needs_lock
def finish(pool: Pool, sitting: Sitting, end: str) -> None:
    """End an open sitting with its full reward."""
    if sitting.duplicate and (holder := _sharing(pool, sitting.submission).filter(duplicate=False, end="").first()):
        _hand_over(holder, sitting)
    _close(pool, sitting, end)
    _credit(pool, sitting)


@needs_lock
def screen_out(pool: Pool, recruiter: Recruiter, sitting: Sitting) -> None:
    """End a sitting that has had no task, with the screen-out reward in place of its own."""
    if not sitting.end:
        lapse(pool, sitting)
    if sitting.earned or sitting.late_check == Sitting.Check.DENIED:
        return
    sitting.duplicate = _sharing(pool, sitting.submission).filter(duplicate=False).exists()
    reward = recruiter.screen_out_reward
    sitting.reward = reward if not sitting.duplicate and money.fits(pool, money.with_fee(pool, reward)) else 0
    sitting.cost = money.with_fee(pool, sitting.reward)
    sitting.end, sitting.code = End.SCREENED, recruiter.screen_out_code
    sitting.save(update_fields=["end", "code", *_REWARD])
    pool.committed += sitting.cost
    _credit(pool, sitting)


@needs_lock
def note_approved(pool: Pool, sitting: Sitting, reward: int) -> None:
    """The platform has paid, so the reward is spent even if the sitting was never finished.

    One that has lapsed stays so while the budget lacks the money. Call this again later.
    """
    sitting.approved = True
    sitting.save(update_fields=["approved"])
    cost = money.with_fee(pool, reward)
    if not sitting.end:
        finish(pool, sitting, End.APPROVED)
    elif not sitting.earned and money.fits(pool, cost) and not _sharing(pool, sitting.submission).exists():
        sitting.end, sitting.reward, sitting.cost, sitting.duplicate = End.APPROVED, reward, cost, False
        sitting.save(update_fields=["end", *_REWARD])
        pool.committed += cost
        _credit(pool, sitting)


def _credit(pool: Pool, sitting: Sitting) -> None:
    pool.spent += sitting.cost
    Worker.objects.filter(pk=sitting.worker_id).update(rewards=F("rewards") + sitting.reward)


@needs_lock
def lapse(pool: Pool, sitting: Sitting) -> None:
    """End an open sitting without its reward, which goes to the same person's other browser or back to the budget."""
    if not sitting.duplicate and (other := _sharing(pool, sitting.submission).filter(duplicate=True, end="").first()):
        _hand_over(sitting, other)
    pool.committed -= sitting.cost
    sitting.reward = sitting.cost = 0
    _close(pool, sitting, End.LAPSED)


@needs_lock
def deny(pool: Pool, sitting: Sitting) -> None:
    """The platform never sent this person, and so will not pay. A reward that a payout already holds stays."""
    if not sitting.end:
        lapse(pool, sitting)
    elif sitting.earned and not (sitting.approved or sitting.payout_id):
        payouts.forfeit(pool, sitting)
        sitting.end, sitting.reward, sitting.cost = End.LAPSED, 0, 0
    sitting.late_check = Sitting.Check.DENIED
    sitting.save(update_fields=["late_check", "end", *_REWARD])


def _hand_over(holder: Sitting, other: Sitting) -> None:
    other.reward, other.cost, other.duplicate = holder.reward, holder.cost, False
    holder.reward, holder.cost, holder.duplicate = 0, 0, True
    Sitting.objects.bulk_update([holder, other], _REWARD)


def _close(pool: Pool, sitting: Sitting, end: str) -> None:
    sitting.end, sitting.ended_at = end, timezone.now()
    sitting.save(update_fields=["end", "ended_at", *_REWARD])
    pool.open_sittings -= 1


@needs_lock
def finish_all(pool: Pool) -> None:
    """The pool has stopped, so everyone who has earned it gets their code."""
    lapse_idle(pool)
    while pool.open_sittings and (sitting := under_way(pool).first()):
        conclude(pool, sitting, End.STOPPED)


def is_suspended(pool: Pool) -> bool:
    """Whether a researcher has paused the pool, and so lately that its sittings still wait."""
    by_hand = pool.state == Pool.State.PAUSED and pool.reason != Pool.Reason.BUDGET
    return bool(by_hand and pool.paused_at and timezone.now() - pool.paused_at < LONGEST_PAUSE)


@needs_lock
def lapse_idle(pool: Pool) -> None:
    since = timezone.now() - timedelta(minutes=pool.lease_minutes + IDLE_MINUTES)
    idle = under_way(pool).filter(worker__seen_at__lt=since)
    while pool.open_sittings and (sitting := idle.first()):
        lapse(pool, sitting)
        sitting.ended_at = sitting.worker.seen_at
        sitting.save(update_fields=["ended_at"])


def reason_to_end(pool: Pool, worker: Worker, sitting: Sitting) -> str:
    if sitting.share_left(worker.done) == 0:
        return End.COMPLETE
    if not worker.counts:
        return End.EXCLUDED
    return "" if pool.state == Pool.State.RUNNING or is_suspended(pool) else End.STOPPED
