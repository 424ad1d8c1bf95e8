"""A recruiter's token, which is stored encrypted, and checking arrivals with it."""

import logging
import math
import os
import threading
import time
from typing import Any

from cryptography.fernet import InvalidToken
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hits.db.sealing import unseal
from hits.errors import Refused
from hits.models import Recruiter, Restore
from hits.recruiting.platforms import Arrival
from hits.recruiting.prolific.client import API_URL, Prolific, ProlificError
from hits.recruiting.prolific.records import Submission

log = logging.getLogger(__name__)
TIMEOUT = 15
ARRIVAL_TIMEOUT = 2  # a person is waiting, and so is a web thread
UNKNOWN_VISIT = gettext_lazy("Prolific does not know this visit. Please open the study again from Prolific's own page.")
_REST_SECONDS = 30  # after Prolific has failed to answer, arrivals do not ask it for this long
_asking = threading.Semaphore(1)  # one thread of a process; those who arrive meanwhile are checked later
_failed_at: dict[str, float] = {}  # by sealed token


def is_live() -> bool:
    """Whether calls go to Prolific itself."""
    return os.environ.get("RETOLD_PROLIFIC_URL", "") in ("", API_URL)


def connect(token: str, **options: Any) -> Prolific:
    options.setdefault("timeout", TIMEOUT)
    return Prolific(token, os.environ.get("RETOLD_PROLIFIC_URL") or API_URL, **options)


class _Unconfirmed(Refused, ProlificError):
    """Callers go on as they do while Prolific is down."""


def client(recruiter: Recruiter, *, confirming_restore: bool = False, **options: Any) -> Prolific:
    if not confirming_restore:
        Restore.require_confirmed(recruiter.pool_id, _Unconfirmed)
    try:
        token = unseal(recruiter.sealed_token)
    except InvalidToken:
        raise ProlificError("There is no API token, or the site's secret key has changed. Enter the token.") from None
    return connect(token, **options)


def verify(arrival: Arrival) -> Arrival:
    """Refuse an arrival that Prolific denies. If it cannot say at once, the person comes in and is checked later."""
    recruiter = arrival.recruiter
    if not recruiter.can_verify:
        return arrival
    if not _may_be_an_id(arrival.submission):
        raise Refused(str(UNKNOWN_VISIT))
    resting = time.monotonic() < _failed_at.get(recruiter.sealed_token, -math.inf) + _REST_SECONDS
    if resting or not _asking.acquire(blocking=False):
        return arrival
    try:
        submission = look_up(arrival, ARRIVAL_TIMEOUT)
    except ProlificError as error:
        log.warning("an arrival in pool %s was not verified (HTTP status %s)", recruiter.pool_id, error.status)
        _failed_at[recruiter.sealed_token] = time.monotonic()
        return arrival
    finally:
        _asking.release()
    if submission is None:
        raise Refused(str(UNKNOWN_VISIT))
    if submission.forfeited:
        raise Refused(_("This submission has ended on Prolific, so it could not be paid."))
    return arrival._replace(verified=True)


def _may_be_an_id(submission: str) -> bool:
    return submission.isalnum() and len(submission) <= 64


def look_up(arrival: Arrival, timeout: float = TIMEOUT) -> Submission | None:
    """The arrival's submission, or None if Prolific denies it. Raises ProlificError if Prolific cannot say."""
    recruiter = arrival.recruiter
    prolific = client(recruiter, timeout=timeout, backoff=())
    try:
        submission = prolific.submission(arrival.submission)
    except ProlificError as error:
        if error.status not in (400, 403, 404):
            raise
        # A token from the wrong account, or one that has left the workspace, would deny every real arrival.
        prolific.study(recruiter.study_id)
        return None
    theirs = submission.participant == arrival.platform_id and recruiter.study_id in submission.study_ids
    return submission if theirs else None
