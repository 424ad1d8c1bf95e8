"""Runs the floor under gunicorn and measures it."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.load import Load, Result, run
from tests.support.processes import Process, free_port
from tests.support.servers import ROOT, answers


def measure_floor(database_url: str, items: int, *, workers: int, threads: int, load: Load) -> Result:
    """Seed an empty PostgreSQL database with `items`, and send the crowd. Each cycle uses up one item."""
    env = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "benchmarks.floor.settings",
        "FLOOR_DATABASE_URL": database_url,
        "FLOOR_SECRET_KEY": secrets.token_urlsafe(),
    }
    subprocess.run([sys.executable, "-m", "benchmarks.floor.seed", str(items)], cwd=ROOT, env=env, check=True)
    address = f"127.0.0.1:{free_port()}"
    command = [
        *(sys.executable, "-m", "gunicorn", "django.core.wsgi:get_wsgi_application()"),
        *("--bind", address, "--preload", "--no-control-socket"),
        *("--worker-class", "gthread", "--workers", workers, "--threads", threads),
    ]
    with tempfile.TemporaryDirectory() as folder:
        server = Process(command, Path(folder) / "floor.log", cwd=ROOT, env=env)
        try:
            server.wait_for(lambda: answers(f"http://{address}/healthz"), "the floor to start")
            return run(f"http://{address}/task/", lambda kind, texts: f"Put simply: {texts['input']}", load)
        finally:
            server.kill()
