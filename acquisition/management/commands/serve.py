import errno
import os
import signal
import socket
import subprocess
import sys
import threading
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from acquisition.accounts import sign_in
from acquisition.background import errand_process, work
from acquisition.config import gunicorn
from acquisition.config.gunicorn import THREADS, WORKERS
from acquisition.management.base import DatabaseCommand
from acquisition.simulation import demo

LOCAL_HOSTS = ("127.0.0.1", "localhost", "[::1]")


class Command(DatabaseCommand):
    help = "Migrate, then run the site and, without REDIS_URL, its background work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="(default %(default)s)")
        parser.add_argument("--workers", type=int, default=WORKERS, help="web processes (default %(default)s)")
        parser.add_argument(
            "--threads",
            type=int,
            default=THREADS,
            help="threads in each for workers, and as many for researchers (default %(default)s)",
        )
        parser.add_argument("--demo", action="store_true", help="add simulated campaigns and a pilot to try")

    def handle(self, host: str, port: int, workers: int, threads: int, **options: Any) -> None:
        if min(workers, threads) < 1:
            raise CommandError("--workers and --threads must be at least 1.")
        host = f"[{host.strip('[]')}]" if ":" in host else host
        _check_free(host, port)
        if not os.environ.get("RETOLD_BASE_URL"):
            self._assume_address(host, port)
        self._greet(options["demo"])
        command = [sys.executable, "-m", "gunicorn", f"--config={gunicorn.__file__}"]
        command += [f"--pythonpath={settings.PACKAGE_DIR.parent}"]  # this very code, whatever the current folder holds
        command += [f"--bind={host}:{port}", f"--workers={workers}", f"--threads={threads}"]
        if settings.REDIS_URL and not options["demo"]:
            os.execv(sys.executable, command)  # nothing is left for this process to do
        web = subprocess.Popen(command, env=os.environ | {gunicorn.PARENT: str(os.getpid())})
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: web.terminate())
        if not settings.REDIS_URL:
            work.repeat(partial(work.drain, with_model=False), 0.1)
            work.repeat(partial(work.sweep, with_model=False), work.SWEEP_SECONDS)
            errand_process.supervise()
        if options["demo"]:
            threading.Thread(target=work.survive, args=[demo.play], daemon=True).start()
        sys.exit(web.wait())

    def _assume_address(self, host: str, port: int) -> None:
        shown = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(host, host)
        os.environ["RETOLD_BASE_URL"] = settings.BASE_URL = f"http://{shown}:{port}"
        if host not in LOCAL_HOSTS:
            self.stderr.write(
                f"RETOLD_BASE_URL is not set, so links use {settings.BASE_URL} and other host names are refused. "
                "Set it to the address that people will open, such as https://retold.example.org."
            )

    def _greet(self, with_demo: bool) -> None:
        self.stdout.write(f"Retold is starting at {settings.BASE_URL}/")
        if connection.vendor == "sqlite":
            self.stdout.write(f"Its data is kept in {connection.settings_dict['NAME']}")
        else:
            self.stdout.write(f"Its data is kept in the PostgreSQL database {connection.settings_dict['NAME']}")
        self.stdout.write(f"Its own folder is {settings.DATA_DIR} (set RETOLD_DATA_DIR for another)")
        if link := sign_in.first_link():
            self.stdout.write(f"Create the first researcher (this link works once): {link}")
        if with_demo and (pilot := demo.prepare()):
            self.stdout.write(f"Try the demo pilot as a worker: {pilot.worker_url}")
        self.stdout.flush()


def _check_free(host: str, port: int) -> None:
    """gunicorn would find out too, after five seconds of retries."""
    if not 0 < port < 65536:
        raise CommandError("--port must be from 1 to 65535.")
    try:
        socket.create_server(
            (host.strip("[]"), port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
        raise CommandError(f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port.") from None
