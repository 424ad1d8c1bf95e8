from django.core.validators import URLValidator
from django.db import models

from acquisition.models.campaign import Campaign

_WEB = [URLValidator(["http", "https"], message="Use a whole address that starts with https:// or http://.")]


class Publication(models.Model):
    """What only the researcher can say about a campaign's release. A clone does not take it along."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    url = models.CharField(
        "address of the corpus",
        max_length=500,
        blank=True,
        validators=_WEB,
        help_text="Where it will be published, such as its page on the Hugging Face Hub.",
    )
    creators = models.JSONField(default=list, blank=True)  # people's names, in order
    organisations = models.JSONField(default=list, blank=True)
    date_published = models.DateField("date of publication", null=True, blank=True)
    licence_url = models.CharField(
        "address of the licence",
        max_length=500,
        blank=True,
        validators=_WEB,
        help_text="Needed only for a licence whose address Retold does not know.",
    )
    source_credit = models.TextField(
        "credit for the sources",
        max_length=5000,
        blank=True,
        help_text="Where the source sentences come from, who made them, and on what terms.",
    )
    ethics = models.TextField(
        "ethics statement",
        max_length=5000,
        blank=True,
        help_text="Such as who approved the study, how consent was given, and how pay was set.",
    )
