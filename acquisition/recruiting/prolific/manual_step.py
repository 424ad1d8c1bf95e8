"""Following a study on Prolific that is run by hand. It buys and pays nothing.

Its places are paused while people would find no work here, and the bill is kept up to date.
"""

import logging
from datetime import timedelta

from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting.prolific import billing, remote_study, submissions
from hits import events
from hits.errors import Refused
from hits.models import Autopilot, Recruiter
from hits.pay import autopilot_permission
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import ProlificError

log = logging.getLogger(__name__)
Pause, Stance = Recruiter.Pause, Autopilot.Stance
SOON, EVERY, WHEN_FINISHED = timedelta(seconds=30), timedelta(minutes=10), timedelta(hours=1)
_STILL_OPEN = "Retold could not pause the study on Prolific, which may still send people. Pause it on Prolific's site."


def look(study: Study) -> None:
    """Failures go on the recruiter's record, and are not raised."""
    if not (recruiter := autopilot_permission.by_hand().filter(pool=study.pk).first()):
        return
    row, stance = Recruiter.objects.filter(pk=recruiter.pk), autopilot_permission.stance(study, recruiter)
    again = timezone.now() + SOON
    row.update(stance=stance, look_at=again)  # first, so that it comes whatever happens to this look
    try:
        wait = _follow(study, stance)
    except (ProlificError, Refused) as error:
        log.warning("the study of pool %s was not read on Prolific (%s)", study.pk, type(error).__name__)
        since = recruiter.unreachable_since or timezone.now()
        row.update(unreachable_since=since, look_at=again + min(timezone.now() - since, WHEN_FINISHED))
        if autopilot_permission.left_open().filter(pk=recruiter.pk).exists():
            events.record(study.pk, events.Kind.FAILING, _STILL_OPEN, occurrence=f"open since {since:%F %T}")
    else:
        row.update(unreachable_since=None)
        row.filter(look_at=again).update(look_at=wait and timezone.now() + wait)  # unless it was woken meanwhile


def _follow(study: Study, stance: str) -> timedelta | None:
    """Gives the time until the next look, if there is anything left to watch."""
    recruiter, remote = remote_study.read(study)
    row = Recruiter.objects.filter(pk=recruiter.pk)
    if remote.status == records.ACTIVE and (stance != Stance.RECRUIT or recruiter.pause == Pause.WANTED):
        row.filter(pause="").update(pause=Pause.WITH_STUDY)  # first, as the answer may never come
        remote_study.note(recruiter, account.client(recruiter).pause(remote.id))
        access.log(study, None, "pause_on_prolific")
    if recruiter.pause == Pause.WANTED:
        row.filter(pause=Pause.WANTED).update(pause="")
    elif recruiter.pause == Pause.WITH_STUDY and stance == Stance.RECRUIT:
        _resume(study, recruiter)
    if remote.status == records.UNPUBLISHED:
        billing.place_price(study, recruiter)
        return None if stance == Stance.FINISH else EVERY
    reviews = submissions.read(study, recruiter)
    billing.update(study, recruiter, remote, reviews)
    if stance != Stance.FINISH or any(review.submission.live for review in reviews):
        return EVERY
    return WHEN_FINISHED if recruiter.status == records.PAUSED or any(each.open for each in reviews) else None


def _resume(study: Study, recruiter: Recruiter) -> None:
    """Undo our own pause. The places stay paused if the budget no longer pays for them."""
    if recruiter.status != records.PAUSED:
        Recruiter.objects.filter(pk=recruiter.pk, pause=Pause.WITH_STUDY).update(pause="")
        return
    try:
        remote_study.resume(study, None)
    except Refused as refusal:
        message = f"The study on Prolific stays paused. {refusal}"
        events.record(study.pk, events.Kind.STALLED, message)
        Recruiter.objects.filter(pk=recruiter.pk).update(pause="")
