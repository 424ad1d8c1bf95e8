"""gunicorn's ASGI worker, serving `Front`, with time limits where gunicorn sets none."""

import resource
import socket
from contextlib import suppress
from typing import Any

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

OPEN_FILES = 10_000  # each waiting client costs one, and the usual limit is 1,024


class _Protocol(ASGIProtocol):
    def connection_made(self, transport: Any) -> None:
        """gunicorn limits the wait for every request's headers but the first. Their arrival cancels this timer."""
        super().connection_made(transport)
        self._keepalive_handle = self.worker.loop.call_later(self.cfg.timeout, self._keepalive_timeout)


class Worker(gasgi.ASGIWorker):
    @classmethod
    def check_config(cls, cfg: Any, log: Any) -> None:
        """Unlike its parent, it does use `threads`."""

    def load_wsgi(self) -> None:
        django = self.app.wsgi()
        from acquisition.config import front  # only now is Django set up

        self.asgi = front.Front(django, self.cfg.threads)
        gasgi.ASGIProtocol = _Protocol
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))
        # A closed socket lingers until its client takes what is left. On Linux, this drops it in the end.
        for listener in self.sockets if hasattr(socket, "TCP_USER_TIMEOUT") else ():
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, front.DOWNLOAD_PATIENCE * 1000)
