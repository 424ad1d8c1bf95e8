"""The process in which errands run, beside `retold serve` or `retold worker`.

In a process of its own, and at a low priority, an errand can neither slow the reconciling of answers nor take it down
when memory runs out. The process starts when an errand is due, and ends when idle, which gives a model's memory back.
"""

import os
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial

from django.conf import settings
from django.db import connection

from acquisition.background import errands, work
from acquisition.models import Errand

POLL_SECONDS = 0.25
IDLE_SECONDS = 1800
_START = """
import sys; sys.path.insert(0, sys.argv[1])
import django; django.setup()
from acquisition.background.errand_process import main; main(int(sys.argv[2]))
"""


def supervise() -> None:
    child: subprocess.Popen[bytes] | None = None

    def errand_process() -> None:
        nonlocal child
        if (child is None or child.poll() is not None) and errands.due_errands().exists():
            command = [sys.executable, "-P", "-c", _START, str(settings.PACKAGE_DIR.parent), str(os.getpid())]
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)

    work.repeat(errand_process, 1)


def main(parent: int) -> None:
    os.nice(10)
    running: dict[threading.Thread, str] = {}  # each with its errand's kind

    def start_due() -> None:
        while errand := errands.claim(Counter(running.values())):
            thread = threading.Thread(target=_run, args=[errand], name=errand.kind, daemon=True)
            running[thread] = errand.kind
            thread.start()

    busy_at = time.monotonic()
    while os.getppid() == parent and time.monotonic() - busy_at < IDLE_SECONDS:
        work.survive(start_due)
        busy_at = time.monotonic() if running else busy_at
        time.sleep(POLL_SECONDS)
        running = {thread: kind for thread, kind in running.items() if thread.is_alive()}
    os._exit(0)  # at once, whatever is running: the next process takes it over


def _run(errand: Errand) -> None:
    work.survive(partial(errands.run, errand))
    connection.close()
