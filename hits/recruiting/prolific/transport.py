"""One call to Prolific's API: what may be repeated, and what each failure means."""

import re
import threading
import time
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2

_REMEDIES = {
    401: "Prolific does not accept the API token. Create a new one in Prolific's settings and enter it here",
    403: "The API token may not do this. Check that its account belongs to the study's workspace",
    404: "Prolific does not know this ID. Check it, and that the token is from the right account",
    429: "Prolific is limiting requests. Try again in a few minutes",
}
_REFUSED = "Prolific refused the request. Correct what it names and try again"
_LOOK_FIRST = "It may have acted on the request, so look on Prolific before you send it again."
# At once in one process, so that a Prolific that hangs cannot take every thread.
_calls, _QUEUE_SECONDS = threading.Semaphore(3), 0.5
_ssl_context = cache(httpx2.create_ssl_context)  # reading the certificates for each call would be slow


class ProlificError(Exception):
    """A call failed. The message is fit to show to a researcher; `status` is the HTTP status, if any."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class OutcomeUnknown(ProlificError):
    """A call that must not be repeated may or may not have taken effect. A person has to find out."""


class Transport:
    def __init__(self, token: str, base_url: str, timeout: float, backoff: Sequence[float]) -> None:
        self._token = token.strip()
        # Checked here because the HTTP library quotes a bad header in its error.
        if not re.fullmatch(r"[!-~]+", self._token):
            raise ProlificError("The API token is empty or has stray characters. Copy it from Prolific again.")
        address = urlsplit(base_url)
        self._local = address.hostname in ("127.0.0.1", "::1", "localhost")
        if address.scheme != "https" and not self._local:
            raise ProlificError("Prolific's API address must start with https://, to protect the token.")
        self._base_url, self._timeout, self._backoff = base_url.rstrip("/"), timeout, backoff

    def call(self, method: str, path: str, *, repeatable: bool, **content: Any) -> httpx2.Response:
        """A successful response. Only a repeatable call is tried again, and only after a 429."""
        response = self._send(method, path, repeatable, content)
        for pause in self._backoff if repeatable else ():
            if response.status_code != 429:
                break
            time.sleep(pause)
            response = self._send(method, path, repeatable, content)
        status = response.status_code
        if 200 <= status < 300:
            return response
        if 400 <= status < 500 and status != 408:
            reason = f"HTTP {status}{self._detail(response)}"
            raise ProlificError(f"{_REMEDIES.get(status, _REFUSED)} ({reason}).", status)
        raise failure(f"Prolific failed with HTTP {status}.", repeatable, status)

    def _send(self, method: str, path: str, repeatable: bool, content: dict[str, Any]) -> httpx2.Response:
        if not _calls.acquire(timeout=_QUEUE_SECONDS):
            raise ProlificError("Prolific has yet to answer earlier requests, so this was not sent. Try again soon.")
        try:
            return self._request(method, path, repeatable, content)
        finally:
            _calls.release()

    def _request(self, method: str, path: str, repeatable: bool, content: dict[str, Any]) -> httpx2.Response:
        # A new connection each time: on a stale one, a failure would leave the outcome in doubt.
        url, headers = f"{self._base_url}/{path}", {"Authorization": f"Token {self._token}"}
        with httpx2.Client(verify=_ssl_context(), timeout=self._timeout, trust_env=not self._local) as client:
            try:
                return client.request(method, url, headers=headers, follow_redirects=False, **content)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                unsent = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                cause = type(error).__name__
        # Raised out here, so that the error carries no request, and so no token.
        if unsent:
            raise ProlificError("Prolific could not be reached. Check the server's network and try again.")
        raise failure(f"Prolific did not answer ({cause}).", repeatable)

    def _detail(self, response: httpx2.Response) -> str:
        try:
            detail = response.json()
        except ValueError:
            return ""
        for key in ("error", "detail"):
            if isinstance(detail, dict):
                detail = detail.get(key, detail)
        return ": " + str(detail).replace(self._token, "[token]")[:500]


def failure(cause: str, repeatable: bool, status: int | None = None) -> ProlificError:
    """The error for a call that was sent and got no usable answer."""
    if repeatable:
        return ProlificError(f"{cause} Try again in a few minutes.", status)
    return OutcomeUnknown(f"{cause} {_LOOK_FIRST}", status)
