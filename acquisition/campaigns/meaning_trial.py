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


def model_name(campaign: Campaign) -> str:
    return meaning.choose(campaign.language, kept=campaign.meaning_model)


def load(campaign: Campaign) -> meaning.MeaningModel:
    return meaning.load(model_name(campaign))


def keep(campaign: Campaign) -> None:
    """Once the model has scored, and not before: until then a wrong name can still be put right."""
    if not campaign.meaning_model:
        Campaign.objects.filter(pk=campaign.pk, meaning_model="").update(meaning_model=model_name(campaign))


def _trials(campaign: Campaign) -> QuerySet[Errand]:
    """A trial in another language may have been of another model."""
    return Errand.objects.filter(pool=campaign.pk, kind="meaning", arguments__language=campaign.language).order_by("id")


def request(campaign: Campaign, user: User) -> Errand:
    """The latest trial. One is started if there is none, or if the last failed a while ago."""
    trial = _trials(campaign).last()
    if trial is None or (trial.state == Errand.State.FAILED and trial.created_at < timezone.now() - RETRY_AFTER):
        arguments = {"language": campaign.language}
        trial = Errand.objects.create(pool_id=campaign.pk, user=user, kind="meaning", arguments=arguments)
    return trial


def failure(campaign: Campaign) -> str:
    """Why the last finished trial failed, if it did."""
    trial = _trials(campaign).filter(state__in=_OVER).last()
    return trial.error if trial else ""


def run_errand(errand: Errand, progress: Progress) -> dict:
    try:
        return {"signature": load(Campaign.objects.get(pk=errand.pool_id or 0)).signature}
    except meaning.MeaningUnavailable as error:
        raise Refused(str(error)) from error
