from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from acquisition.background import errand_process, work
from acquisition.background.celery import app
from acquisition.config import garbage
from acquisition.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run the Celery worker with its periodic sweep."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--heartbeat", metavar="FILE", type=Path, help="touch this file after each sweep")

    def handle(self, heartbeat: Path | None, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set. Without it, `retold serve` does the background work itself.")

        def sweep() -> None:
            work.sweep(with_model=False)
            if heartbeat:
                heartbeat.touch()

        garbage.collect_less()
        # These are threads and not Celery tasks, so that they go on while Redis is away.
        work.repeat(sweep, work.SWEEP_SECONDS)
        errand_process.supervise()
        app.worker_main(["worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"])
