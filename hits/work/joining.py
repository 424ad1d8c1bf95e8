"""Becoming a worker, and leaving. A browser's secret cookie is all the account there is."""

import hashlib
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hits import changes
from hits.db.locking import locked
from hits.errors import Barred, Excluded, NoPlace, Refused
from hits.models import Assignment, Hit, Invitation, Pool, Recruiter, Sitting, Worker
from hits.recruiting import brake, sittings
from hits.recruiting.places import claimable
from hits.recruiting.platforms import Arrival
from hits.trust import gold, standing
from hits.work import erasing, leasing, questions, queues

# Counted for the pool and not by address, so a classroom behind one address is like any other crowd.
MOST_JOINS_A_MINUTE = 1000
# On these platforms an id is one person in every study. SONA, for one, gives the same number to different people.
_IDS_NAME_PEOPLE = (Recruiter.Platform.PROLIFIC, Recruiter.Platform.CONNECT)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find(pool: Pool, secret: str) -> Worker | None:
    return Worker.objects.filter(pool=pool.pk, token=digest(secret)).first()


def declaration(pool: Pool, recruiter: Recruiter | None = None) -> str:
    """What a newcomer must declare. Prolific's screeners take its place."""
    return "" if recruiter and recruiter.platform == Recruiter.Platform.PROLIFIC else pool.declaration


def join(pool: Pool, secret: str, *, simulated: bool = False) -> Worker:
    """Record consent, and lease a first task unless practice comes before it. Joining again changes nothing."""
    with locked(pool.pk) as pool:
        if worker := find(pool, secret):
            return worker
        brake.review(pool)
        if not pool.brake:
            worker = _enrol(pool, secret, simulated=simulated, declaration=declaration(pool))
            leasing.lease_next(pool, worker)
            return worker
    raise Refused(_("This study is not taking new people just now."))  # after the brake has been stored


def join_invited(invitation: Invitation, secret: str) -> None:
    """As `join`. If the invitation has been used, its worker moves to this browser."""
    with locked(invitation.pool_id) as pool:
        if not Invitation.objects.filter(pk=invitation.pk).exists():  # revoked a moment ago
            raise Refused(_("This link does not lead to a study. Please ask the researcher for a new one."))
        invitation = Invitation.objects.get(pk=invitation.pk)
        if worker := invitation.worker:
            _move(worker, secret)
            if not leasing.current(worker):  # they have pressed "Look for a task"
                leasing.lease_next(pool, worker)
        elif not find(pool, secret):
            invitation.worker = worker = _enrol(
                pool, secret, way=Worker.Way.INVITATION, platform_id=invitation.label, declaration=declaration(pool)
            )
            invitation.save(update_fields=["worker"])
            leasing.lease_next(pool, worker)


def require_place(pool: Pool, arrival: Arrival) -> None:
    """Raises NoPlace unless there is work and money for this person's sitting. To fetch a code needs neither."""
    if sittings.earned_by(pool, arrival.platform_id, arrival.submission):
        return
    records = list(_records(arrival).order_by("-seen_at"))
    if not all(worker.counts for worker in records):
        raise Excluded
    if not (
        pool.state == Pool.State.RUNNING
        and arrival.recruiter.enabled
        and (not pool.brake or _returning(arrival) is not None)
        and sittings.affordable(pool, arrival.recruiter, arrival.submission)
    ):
        raise NoPlace
    has_begun = sittings.under_way(pool).filter(worker__in=records, submission=arrival.submission).exists()
    if has_begun or any(leasing.current(worker) for worker in records):
        return
    known = _known_person(arrival)  # from this study or, as the author of a job's texts, from another
    if not claimable(pool).exists():
        # What is about to be posted may well follow from a returning person's own text.
        if records or not changes.work_is_coming(pool):
            raise NoPlace
    elif known and not queues.find(pool, records[0] if records else Worker(**known)):
        raise Barred


def _records(arrival: Arrival) -> QuerySet[Worker]:
    """This person in this study, once for each browser."""
    return Worker.objects.filter(
        pool=arrival.recruiter.pool_id, way=Worker.Way.PLATFORM, platform_id=arrival.platform_id
    )


def screened_out(arrival: Arrival) -> Sitting | None:
    """The sitting in which this submission was screened out, in whichever browser."""
    theirs = Sitting.objects.filter(worker__in=_records(arrival), submission=arrival.submission)
    return theirs.filter(end=Sitting.End.SCREENED).select_related("worker").order_by("reward").last()


def needs_sitting(worker: Worker, arrival: Arrival) -> bool:
    """Whether someone who has joined now brings a new submission."""
    return worker.counts and not worker.sittings.filter(submission=arrival.submission).exists()


def join_recruited(arrival: Arrival, secret: str) -> None:
    """As `join`, and start a sitting. An id alone opens nobody's work: another browser gets a record of its own."""
    recruiter = arrival.recruiter
    with locked(recruiter.pool_id) as pool:
        brake.review(pool)  # on its own, so that it is stored although NoPlace follows
    with locked(recruiter.pool_id) as pool:
        worker = find(pool, secret) or _move_here(arrival, secret)
        if worker and (worker.platform_id != arrival.platform_id or not needs_sitting(worker, arrival)):
            return
        if screened_out(arrival):
            raise Excluded
        if worker and (unfinished := worker.sittings.filter(end="").first()):
            sittings.lapse(pool, unfinished)  # the platform has replaced that submission
        has_code = sittings.earned_by(pool, arrival.platform_id, arrival.submission)
        require_place(pool, arrival)
        if pool.brake and not worker and not has_code:
            raise NoPlace
        worker = worker or _enrol(
            pool,
            secret,
            way=Worker.Way.PLATFORM,
            platform_id=arrival.platform_id,
            declaration=declaration(pool, recruiter),
            **_known_person(arrival),
        )
        sitting = sittings.start(pool, recruiter, worker, arrival.submission, verified=arrival.verified)
        if has_code:
            Worker.objects.filter(pk=worker.pk).update(questions_due=False)
            sittings.finish(pool, sitting, Sitting.End.COMPLETE)  # more work would earn no second reward
        elif not leasing.current(worker) and not leasing.lease_next(pool, worker) and worker.done:
            raise NoPlace  # the reward has left no money for a task. This undoes the sitting, which would earn nothing


def _returning(arrival: Arrival) -> Worker | None:
    """The trusted worker who has this id, if people may come back."""
    if not arrival.recruiter.repeat:
        return None
    return next((worker for worker in _records(arrival).order_by("-id") if worker.has_passed), None)


def _move_here(arrival: Arrival, secret: str) -> Worker | None:
    """Someone who comes back in another browser keeps their record, if the platform vouches for a new submission."""
    worker = _returning(arrival) if arrival.verified else None
    if worker is None or not needs_sitting(worker, arrival):
        return None
    _move(worker, secret)
    return worker


def _move(worker: Worker, secret: str) -> None:
    if worker.token != digest(secret):
        worker.former_token, worker.token = worker.token, digest(secret)
        worker.save(update_fields=["former_token", "token"])


def _known_person(arrival: Arrival) -> dict[str, str]:
    """A second browser must not be a way to judge one's own text."""
    same = Worker.objects.filter(
        way=Worker.Way.PLATFORM, platform_id=arrival.platform_id, pool__recruiter__platform=arrival.recruiter.platform
    )
    if arrival.recruiter.platform not in _IDS_NAME_PEOPLE:
        same = same.filter(pool=arrival.recruiter.pool_id)
    person = same.order_by("id").values_list("person", flat=True).first()
    return {"person": person} if person else {}


def _enrol(pool: Pool, secret: str, **fields: object) -> Worker:
    recent = Worker.objects.filter(pool=pool.pk, joined_at__gte=timezone.now() - timedelta(minutes=1))
    if recent.count() >= MOST_JOINS_A_MINUTE:
        raise Refused(_("Too many people are joining at once. Please try again in a minute."))
    token = digest(secret)
    worker = Worker(pool_id=pool.pk, token=token, consent_id=pool.wording_id, **{"person": token[:32], **fields})
    worker.trust = standing.deserved(pool, worker)
    if pool.uses_gold and not pool.check_writers and gold.units(pool.pk, Hit.Role.PRACTICE).exists():
        worker.practice_step = 0
    worker.save()
    if questions.unanswered(pool, worker, "before"):
        worker.questions_due = True
        worker.save(update_fields=["questions_due"])
    return worker


def withdraw(worker: Worker) -> None:
    """For good: their answers count no more, and nobody is shown their texts. They keep what they have earned."""
    with locked(worker.pool_id) as pool:
        worker = Worker.objects.get(pk=worker.pk)
        if not worker.withdrawn_at:
            _withdraw(pool, worker)
        person = erasing.Person([worker])
        hits = erasing.quoting(pool, person)
        theirs, pools = Q(pk__in=[hit.pk for hit in hits]), {hit.pool_id for hit in hits}
        if pool.pk in pools:
            erasing.blank_hits(pool, person, theirs)
    for pk in pools - {pool.pk}:  # never two locks at once
        with locked(pk) as clone:
            erasing.blank_hits(clone, person, theirs)


def _withdraw(pool: Pool, worker: Worker) -> None:
    if task := leasing.current(worker):
        leasing.release(pool, task, Assignment.State.EXPIRED)
    worker.withdrawn_at = timezone.now()
    worker.save(update_fields=["withdrawn_at"])
    standing.review(pool, worker)
    if (sitting := sittings.latest(worker)) and not sitting.end:
        sittings.conclude(pool, sitting, Sitting.End.WITHDREW)
