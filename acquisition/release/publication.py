"""The details of publication: reading and changing them, and what a release still lacks."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from acquisition.accounts import access
from acquisition.models import Campaign, Publication
from acquisition.release import licences
from hits.db.locking import locked_again

FIELDS = ("url", "creators", "organisations", "date_published", "licence_url", "source_credit", "ethics")
MOST_NAMES, LONGEST_NAME = 200, 200


def of(campaign: Campaign) -> Publication:
    """Blank and unsaved until the researcher has given a detail."""
    return Publication.objects.filter(campaign=campaign).first() or Publication(campaign=campaign)


def details(campaign: Campaign) -> dict[str, Any]:
    """As `update` takes them."""
    publication = of(campaign)
    left_out = campaign.jobs.filter(left_out=True).order_by("slug").values_list("slug", flat=True)
    return {name: getattr(publication, name) for name in FIELDS} | {
        "licence": campaign.licence,
        "left_out_jobs": list(left_out),
    }


def missing(campaign: Campaign) -> list[str]:
    """The names of the details that Croissant requires and that nobody has given."""
    publication = of(campaign)
    required = {
        "url": publication.url,
        "creators": publication.creators or publication.organisations,
        "date_published": publication.date_published,
        "licence_url": licences.read(campaign.licence, publication.licence_url).url,
    }
    return [name for name, given in required.items() if not given]


def update(campaign: Campaign, values: dict[str, Any], user: User | None) -> Campaign:
    """Change some of the `details`, all or nothing. Raises ValidationError."""
    with locked_again(campaign) as campaign:
        before, publication = details(campaign), of(campaign)
        for name in values.keys() & FIELDS:
            setattr(publication, name, values[name])
        publication.clean_fields()
        for name in ("creators", "organisations"):
            names = getattr(publication, name)
            if len(names) > MOST_NAMES or any(len(each) > LONGEST_NAME for each in names):
                raise ValidationError({name: f"Give at most {MOST_NAMES} names of up to {LONGEST_NAME} characters."})
        publication.save()
        campaign.licence = values.get("licence", campaign.licence)
        campaign.save(update_fields=["licence"])
        if "left_out_jobs" in values:
            _leave_out(campaign, values["left_out_jobs"])
        if changed := sorted(name for name, value in details(campaign).items() if value != before[name]):
            access.log(campaign, user, "change_publication", fields=changed)
    return campaign


def _leave_out(campaign: Campaign, slugs: list[str]) -> None:
    if unknown := set(slugs) - set(campaign.jobs.values_list("slug", flat=True)):
        raise ValidationError({"left_out_jobs": f"No job {min(unknown)!r} was drawn from this campaign."})
    campaign.jobs.filter(slug__in=slugs).update(left_out=True)
    campaign.jobs.exclude(slug__in=slugs).update(left_out=False)
