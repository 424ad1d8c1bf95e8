from django.db import models
from django.utils import timezone

from hits.errors import Refused
from hits.models.pool import Pool


class Restore(models.Model):
    """A study that came from a backup, which knows nothing of what was paid or sent after it was made.

    While this row exists, the study pays nobody and calls nobody. A researcher's confirmation deletes it.
    """

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="restore")
    backup_made_at = models.DateTimeField()
    restored_at = models.DateTimeField(default=timezone.now)
    # By worker's id, the piece rates and bonuses that the backup shows as due. Later work cannot have been paid yet.
    owed = models.JSONField(default=dict)

    @property
    def notice(self) -> str:
        return (
            f"This study was restored from a backup of {self.backup_made_at:%d %B %Y, %H:%M} UTC. Payments, calls to "
            "Prolific, machine writers and notifications wait until an editor confirms the restore."
        )

    @classmethod
    def require_confirmed(cls, pool_id: int, error: type[Refused] = Refused) -> None:
        if restore := cls.objects.filter(pool=pool_id).defer("owed").first():
            raise error(f"{restore.notice} Do so on any of the study's pages, or at restore/ in the API.")
