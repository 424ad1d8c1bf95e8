"""What the commands that use the database share."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from acquisition.models import Campaign, Job
from acquisition.reading import ReadError
from hits.errors import Refused

MIGRATION_LOCK = 20120521


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    """Bring the database up to date. Processes that start together take turns."""
    if is_migrated():
        return
    with _turn():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _turn() -> Iterator[None]:
    if connection.vendor == "postgresql":
        # In a transaction of its own, as a pooler would hand a session's lock to strangers and never give it back.
        with closing(connection.copy()) as holder:
            holder.set_autocommit(False)
            holder.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            yield
            holder.rollback()
    else:
        with open(settings.DATA_DIR / "migration.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def find_campaign(slug: str) -> Campaign:
    campaign = Campaign.objects.filter(slug=slug).first()
    if campaign is None and Job.objects.filter(slug=slug).exists():
        raise CommandError(f"{slug} is an annotation job, not a campaign. Its results are in the admin and over REST.")
    if campaign is None:
        raise CommandError(f"There is no campaign {slug!r}. Check the slug, RETOLD_DATA_DIR and DATABASE_URL.")
    return campaign


class DatabaseCommand(BaseCommand):
    """Migrates first, and turns refusals into one-line errors."""

    requires_system_checks: list[str] = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if connection.vendor == "sqlite":
                settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self.migrates:
                migrate()
            return super().execute(*args, **options)
        except (Refused, ReadError) as error:
            raise CommandError(str(error)) from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except OperationalError as error:
            raise CommandError(f"The database failed: {str(error).strip()}") from None
