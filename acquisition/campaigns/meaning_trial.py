"""Does the meaning model load? The background worker tries, as it is the one that will need it."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from acquisition.models import Campaign, Errand
from acquisition.models.study import Progress
from hits.errors import Refused
from scoring import meaning

RETRY_AFTER = timedelta(minutes=1)
_OVER = (Errand.State.DONE, Errand.State.FAILED)


def _trials(campaign: Campaign) -> QuerySet[Errand]:
    return Errand.objects.filter(pool=campaign.pk, kind="meaning").order_by("id")


def request(campaign: Campaign, user: User) -> Errand:
    """The latest trial. One is started if there is none, or if the last failed a while ago."""
    trial = _trials(campaign).last()
    if trial is None or (trial.state == Errand.State.FAILED and trial.created_at < timezone.now() - RETRY_AFTER):
        trial = Errand.objects.create(pool_id=campaign.pk, user=user, kind="meaning")
    return trial


def failure(campaign: Campaign) -> str:
    """Why the last finished trial failed, if it did."""
    trial = _trials(campaign).filter(state__in=_OVER).last()
    return trial.error if trial else ""


def run_errand(errand: Errand, progress: Progress) -> dict:
    try:
        return {"signature": meaning.load().signature}
    except meaning.MeaningUnavailable as error:
        raise Refused(str(error)) from error
