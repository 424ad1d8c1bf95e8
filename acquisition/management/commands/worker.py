from typing import Any

from django.conf import settings
from django.core.management import CommandError

from acquisition.background import errands, work
from acquisition.background.celery import app
from acquisition.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run the Celery worker with its periodic sweep."

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set. Without it, `retold serve` does the background work itself.")
        # These are threads and not Celery tasks, so that they go on while Redis is away.
        work.repeat(work.sweep, work.SWEEP_SECONDS)
        work.repeat(errands.run_next, 1)
        app.worker_main(["worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"])
