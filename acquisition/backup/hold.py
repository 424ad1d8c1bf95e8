"""What a restore does besides loading rows: a backup cannot know what was paid, sent or taken away after it."""

from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from acquisition.accounts.revocation import RESET_ERRAND
from acquisition.models import Errand
from hits.models import Pool, Restore


@transaction.atomic
def hold(backup_made_at: datetime) -> None:
    """Make every study wait for a confirmation: see `acquisition.recruiting.restores`."""
    for pool in Pool.objects.all():
        owed = pool.workers.annotate(due=F("earned") + F("bonus") - F("paid_out")).exclude(due=0)
        values = {"owed": dict(owed.values_list("id", "due")), "restored_at": timezone.now()}
        # A study that was still waiting when the backup was made keeps its earlier date.
        Restore.objects.update_or_create(
            pool=pool, defaults=values, create_defaults=values | {"backup_made_at": backup_made_at}
        )
    Errand.objects.filter(kind=RESET_ERRAND).delete()  # and so their links, which may have been used since
