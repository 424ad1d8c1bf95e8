"""What stands between the sockets and Django, so that no client can keep a thread waiting.

gunicorn's event loop does all the waiting: for a request's body, and for a client to take its download. Django runs on
a few threads, and sees only whole requests. Its own ASGI handler will not do: that opens a thread and a database
connection for each request, and reads a streamed download into memory.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.db import connection

from acquisition.config.middleware import LARGEST_BODY
from acquisition.db import shared_connections

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# These have threads of their own, so that their slow work holds up no worker.
RESEARCHERS = (f"{settings.BASE_PATH}/admin/", f"{settings.BASE_PATH}/api/")
IN_MEMORY = 2**18  # a larger body waits on disk
MOST_ON_DISK = 10 * LARGEST_BODY  # of all the bodies that one process is receiving
MOST_DOWNLOADS = 32
PIECE = 2**17  # a download is made about this far ahead of its client
DOWNLOAD_PATIENCE = 120  # seconds, for a client to take one piece


class _Refusal(Exception):
    """Its arguments are the status and the text."""


class Front:
    """An ASGI application around Django's WSGI one."""

    def __init__(self, django: Callable[..., Any], threads: int) -> None:
        self._django = django
        self._for_workers = ThreadPoolExecutor(threads, "workers")
        self._for_researchers = ThreadPoolExecutor(threads, "researchers")
        self._making = asyncio.Semaphore(2)  # downloads at work at once: more would crowd the other threads out
        self._downloads = self._on_disk = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        try:
            environ = _environ(scope)
            await self._receive_body(environ, receive)
            threads = self._for_researchers if scope["path"].startswith(RESEARCHERS) else self._for_workers
            start, content = await asyncio.wrap_future(threads.submit(self._respond, environ))
            if isinstance(content, bytes):
                await send(start)
                await send({"type": "http.response.body", "body": content})
            else:
                await self._download(start, content, receive, send)
        except _Refusal as refusal:
            status, text = refusal.args
            headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"retry-after", b"5")]
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": text.encode()})

    async def _receive_body(self, environ: dict[str, Any], receive: Receive) -> None:
        """One that is over the limit is left unread: Django refuses it by its length."""
        body: IO[bytes] = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (the thread that reads it closes it)
        environ["wsgi.input"], declared = body, int(environ.get("CONTENT_LENGTH", 0))
        length = counted = 0
        more = declared <= LARGEST_BODY
        try:
            while more and length <= LARGEST_BODY:
                message = await receive()
                if message["type"] == "http.disconnect":  # also after gunicorn's `timeout` without a byte
                    raise _Refusal(408, "The request did not arrive whole, so nothing was saved. Please send it again.")
                length, more = length + body.write(message["body"]), message["more_body"]
                if length > IN_MEMORY:
                    self._on_disk, counted = self._on_disk + length - counted, length
                    if self._on_disk > MOST_ON_DISK:
                        raise _Refusal(503, "Too many uploads are under way. Nothing was saved. Please try again.")
            body.seek(0)
        except OSError as error:
            raise _Refusal(507, f"The server cannot hold this upload ({error.strerror}). Nothing was saved.") from None
        finally:
            self._on_disk -= counted
        environ["CONTENT_LENGTH"] = str(max(length, declared))

    def _respond(self, environ: dict[str, Any]) -> tuple[Message, Any]:
        """The start of the response, and its content or, for a download, the response itself."""
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers]

        with environ["wsgi.input"]:
            response = self._django(environ, start_response)
            if response.streaming and not response.has_header("Content-Length"):  # a static file has one
                return start, response
            try:
                return start, b"".join(response)
            finally:
                response.close()

    async def _download(self, start: Message, response: Any, receive: Receive, send: Send) -> None:
        """It has a thread of its own, because a release is read in one transaction on that thread's connection."""
        thread, pieces = ThreadPoolExecutor(1, "download"), _gathered(iter(response))
        gone = asyncio.ensure_future(receive())  # after the body, the only message is that the client has left
        self._downloads += 1
        try:
            if self._downloads > MOST_DOWNLOADS:
                raise _Refusal(503, "Too many downloads are under way. Please try again in a minute.")
            await send(start)
            while not gone.done():
                async with self._making:
                    piece = await asyncio.wrap_future(thread.submit(next, pieces, b""))
                message = {"type": "http.response.body", "body": piece, "more_body": bool(piece)}
                await asyncio.wait_for(send(message), DOWNLOAD_PATIENCE)
                if not piece:
                    return
        except TimeoutError:
            return  # without its last chunk, so the client can tell that the file is not whole
        finally:
            self._downloads -= 1
            gone.cancel()
            thread.submit(_close, response)
            thread.shutdown(wait=False)


def _gathered(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Small chunks joined, as each piece costs a change of threads. The first goes at once, to start the download."""
    size = 1
    while True:
        piece, until = bytearray(), time.monotonic() + 1
        with shared_connections.connected():
            for chunk in chunks:
                piece += chunk
                if len(piece) >= size or (piece and time.monotonic() > until):
                    break
        yield bytes(piece)
        size = PIECE


def _close(response: Any) -> None:
    try:
        response.close()
    finally:
        connection.close()


def _environ(scope: Message) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # X_Forwarded_Proto would pass for the proxy's header
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
        earlier = environ[key] + ("; " if key == "HTTP_COOKIE" else ",") if key in environ else ""
        environ[key] = earlier + value.decode("latin-1")
    return environ
