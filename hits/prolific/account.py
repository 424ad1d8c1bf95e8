"""A recruiter's token, which is stored encrypted, and checking arrivals with it."""

import base64
import logging
import os
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from hits.errors import Refused
from hits.models import Recruiter
from hits.platforms import Arrival
from hits.prolific.client import API_URL, Prolific, ProlificError

log = logging.getLogger(__name__)
TIMEOUT = 15
ARRIVAL_TIMEOUT = 5  # a person is waiting


def _cipher() -> Fernet:
    key = salted_hmac("hits.prolific.token", "", algorithm="sha256").digest()  # from the site's secret key
    return Fernet(base64.urlsafe_b64encode(key))


def seal(token: str) -> str:
    return _cipher().encrypt(token.encode()).decode()


def connect(token: str, **options: Any) -> Prolific:
    options.setdefault("timeout", TIMEOUT)
    return Prolific(token, os.environ.get("RETOLD_PROLIFIC_URL") or API_URL, **options)


def client(recruiter: Recruiter, **options: Any) -> Prolific:
    try:
        token = _cipher().decrypt(recruiter.sealed_token).decode()
    except InvalidToken:
        raise ProlificError("There is no API token, or the site's secret key has changed. Enter the token.") from None
    return connect(token, **options)


def verify(arrival: Arrival) -> Arrival:
    """Refuse an arrival that Prolific denies. If it cannot say, the person comes in unverified."""
    recruiter = arrival.recruiter
    if not (recruiter.sealed_token and recruiter.study_id):
        return arrival
    denied = Refused(_("Prolific does not know this visit. Please open the study again from Prolific's own page."))
    if not (arrival.submission.isalnum() and len(arrival.submission) <= 64):
        raise denied
    try:
        submission = client(recruiter, timeout=ARRIVAL_TIMEOUT, backoff=()).submission(arrival.submission)
    except ProlificError as error:
        if error.status in (400, 403, 404) and _sees_study(recruiter):
            raise denied from None
        log.warning("an arrival in pool %s was not verified (HTTP status %s)", recruiter.pool_id, error.status)
        return arrival
    if submission.participant != arrival.platform_id or recruiter.study_id not in submission.study_ids:
        raise denied
    if submission.forfeited:
        raise Refused(_("This submission has ended on Prolific, so it could not be paid."))
    return arrival._replace(verified=True)


def _sees_study(recruiter: Recruiter) -> bool:
    """A token from the wrong account, or one that has left the workspace, would deny every real arrival."""
    try:
        client(recruiter, timeout=ARRIVAL_TIMEOUT, backoff=()).study(recruiter.study_id)
    except ProlificError:
        return False
    return True
