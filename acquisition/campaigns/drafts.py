"""A campaign in which nobody writes. People's chains only hold the sources, and uploaded drafts are judged."""

from django.core.exceptions import ValidationError

from acquisition.models import Campaign, Output


def check_settings(campaign: Campaign) -> None:
    if campaign.drafts_only and campaign.rounds != 1:
        raise ValidationError({"rounds": "With 0 paraphrases for each input nobody writes, so there is 1 round."})
    if campaign.drafts_only and campaign.machine_writers:
        message = "With 0, the machine writer would write nothing either. Drop it, and upload its drafts."
        raise ValidationError({"paraphrases_per_input": message})


def count(campaign: Campaign) -> int:
    """The uploaded texts that can be judged."""
    uploaded = Output.objects.filter(system__campaign=campaign.pk, system__dropped=False, hit=None)
    return uploaded.filter(outcome=Output.Outcome.WRITTEN).count()


def obstacles(campaign: Campaign) -> list[str]:
    if campaign.drafts_only and not count(campaign):
        return [
            "Nobody writes in this campaign, and there are no drafts to check. Upload some under Set-up › Machines."
        ]
    return []
