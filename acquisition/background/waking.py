"""Telling Celery that there is work. A request never waits for Redis: a thread publishes for it."""

import logging
import os
import threading
import time
from functools import cache

from django.conf import settings

log = logging.getLogger(__name__)
GAP_SECONDS = 0.5  # one message stands for all the answers in this time
# Without these, publishing to a frozen Redis blocks for ever.
IMPATIENT = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}


def wake() -> None:
    if settings.REDIS_URL:
        _publisher(os.getpid()).set()


@cache
def _publisher(pid: int) -> threading.Event:
    wanted = threading.Event()
    threading.Thread(target=_publish, args=[wanted], name="wake", daemon=True).start()
    return wanted


def _publish(wanted: threading.Event) -> None:
    from acquisition.background.celery import DRAIN, app

    while True:
        try:
            with app.connection_for_write(transport_options=IMPATIENT) as broker:
                while wanted.wait():
                    wanted.clear()
                    app.send_task(DRAIN, connection=broker, retry=False)
                    time.sleep(GAP_SECONDS)
        except Exception as error:
            log.warning("Redis did not take a wake-up (%s); the worker's sweep will find the work", error)
            time.sleep(2)
