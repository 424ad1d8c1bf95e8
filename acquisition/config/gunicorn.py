"""gunicorn's settings under `retold serve`."""

import os
import signal
import threading
import time
from typing import Any

PARENT = "RETOLD_SERVE_PID"
WORKERS, THREADS = 2, 4

wsgi_app = "acquisition.config.wsgi"
worker_class = "acquisition.config.gunicorn_worker.Worker"
asgi_lifespan = "off"
timeout = 30  # seconds for a request's headers, and between two pieces of its body
preload_app = True
loglevel = "warning"
graceful_timeout = 8  # Docker kills after 10 s
control_socket_disable = True


def when_ready(server: Any) -> None:
    """Stop with `retold serve` even if that is killed, or the port would stay taken and no background work be done."""

    def follow(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)

    if PARENT in os.environ:
        threading.Thread(target=follow, args=[int(os.environ[PARENT])], daemon=True).start()
