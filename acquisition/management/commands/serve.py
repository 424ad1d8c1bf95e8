import os
import signal
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from acquisition.background import errands, work
from acquisition.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Migrate, then run the site and, without REDIS_URL, its background work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, host: str, port: int, **options: Any) -> None:
        if not os.environ.get("RETOLD_BASE_URL"):
            os.environ["RETOLD_BASE_URL"] = settings.BASE_URL = f"http://127.0.0.1:{port}"
        gunicorn = [
            *(sys.executable, "-m", "gunicorn", "acquisition.config.wsgi", f"--bind={host}:{port}"),
            *("--worker-class=gthread", "--workers=2", "--threads=4", "--preload", "--no-control-socket"),
        ]
        if settings.REDIS_URL:
            os.execv(sys.executable, gunicorn)
        web = subprocess.Popen(gunicorn)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: web.terminate())
        work.repeat(work.drain, 0.1)
        work.repeat(work.sweep, work.SWEEP_SECONDS)
        work.repeat(errands.run_next, 1)
        sys.exit(web.wait())
