"""A crowd of HTTP clients, bounded in time and count, for servers on this machine.

A cycle is one task fetched and one answer accepted. Everyone joins first, then the warm-up runs, then the
measurement. Pages are read with regular expressions because the driver shares its cores with the server.
"""

import asyncio
import math
import random
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic
from urllib.parse import urljoin, urlsplit

import aiohttp

from acquisition.simulation.pages import Page, parse

_NOT_WORK = {"welcome", "practice", "wait"}
_PAUSE = 0.25  # Seconds of rest after an error or a wait page.
_JOINING_AT_ONCE = 8

Answer = Callable[[str, dict[str, str]], str | bool | Mapping[str, str]]
"""Given a page's kind and texts: a paraphrase, yes or no as a bool, or the form's fields in full."""


@dataclass(frozen=True)
class Load:
    clients: int = 32
    seconds: float = 20
    warm_up: float = 3
    think: float = 0  # Mean seconds before each answer, spread evenly from half to one and a half times that.
    max_cycles: int = 1_000_000  # With the warm-up. Cycles under way still finish.
    timeout: float = 30
    seed: int = 0


@dataclass
class Result:
    """Cycles and latencies leave out the warm-up. `errors` and `accepted` cover the whole run."""

    seconds: float = 0
    cycles: int = 0
    latencies: list[float] = field(default_factory=list)  # Seconds for each request.
    cycle_latencies: list[float] = field(default_factory=list)  # Seconds from one task to the next.
    pages: Counter[str] = field(default_factory=Counter)  # By kind, with waits and practice.
    errors: Counter[str] = field(default_factory=Counter)
    accepted: int = 0
    finished_clients: int = 0  # Above zero, the work ran out and the rate is too low.

    @property
    def rate(self) -> float:
        """Cycles a second."""
        return self.cycles / self.seconds if self.seconds else 0

    @property
    def p95(self) -> float:
        return percentile(self.latencies, 95)

    @property
    def cycle_p95(self) -> float:
        return percentile(self.cycle_latencies, 95)


def percentile(values: list[float], percent: float) -> float:
    """By nearest rank, and NaN for no values."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100), 1) - 1] if values else math.nan


class LoadError(Exception):
    """The server did not answer as a working site does."""


class _Browser:
    """One person's cookies. It requests nothing outside the origin that it was given."""

    def __init__(self, session: aiohttp.ClientSession, origin: str, timed: Callable[[float], None]) -> None:
        self._session, self._origin, self._timed = session, origin, timed
        self._cookies: dict[str, str] = {}

    async def get(self, url: str) -> Page:
        """The page at `url`, after redirects."""
        for _ in range(5):
            location, body = await self._request("GET", url, None)
            if location is None:
                if not (page := parse(body)).kind:
                    raise LoadError("a page without data-page")
                return page
            url = location
        raise LoadError("too many redirects")

    async def submit(self, page: Page, fields: Mapping[str, str]) -> str:
        """Post the page's task form, and return where the server redirects to."""
        if not page.action:
            raise LoadError(f"no task form on a {page.kind} page")
        location, _ = await self._request("POST", urljoin(self._origin, page.action), {**page.hidden, **fields})
        if location is None:
            raise LoadError(f"a {page.kind} form was refused")
        return location

    async def _request(self, method: str, url: str, data: dict[str, str] | None) -> tuple[str | None, str]:
        if not url.startswith(f"{self._origin}/"):
            raise LoadError("a link to another origin")
        headers = {"Cookie": "; ".join(self._cookies.values())}
        started = monotonic()
        try:
            async with self._session.request(
                method, url, data=data, headers=headers, allow_redirects=False
            ) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise LoadError(f"{method} {type(error).__name__}") from error
        finally:
            self._timed(started)
        for cookie in response.headers.getall("Set-Cookie", ()):
            self._cookies[cookie.partition("=")[0]] = cookie.partition(";")[0]
        if response.status in (302, 303):
            return urljoin(url, response.headers["Location"]), ""
        if response.status != 200:
            raise LoadError(f"{method} {response.status}")
        return None, body.decode()


def run(worker_url: str, answer: Answer, load: Load) -> Result:
    """Send a crowd to `worker_url`, on Retold or on the floor."""
    if urlsplit(worker_url).hostname not in ("127.0.0.1", "::1", "localhost"):
        raise ValueError(f"Load goes to loopback addresses only, not to {worker_url}")
    with ThreadPoolExecutor(1) as thread:  # the caller's thread may have an event loop already, as Playwright's does
        return thread.submit(asyncio.run, _Crowd(worker_url, answer, load).run()).result()


class _Crowd:
    def __init__(self, url: str, answer: Answer, load: Load) -> None:
        self._url, self._answer, self._load = url, answer, load
        self._result = Result()
        self._start = self._end = math.inf
        self._random = random.Random(load.seed)

    async def run(self) -> Result:
        async with aiohttp.ClientSession(
            # Idle connections are dropped before gunicorn's two seconds, so none closes under a request.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=1),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self._load.timeout),
        ) as session:
            origin = "{0.scheme}://{0.netloc}".format(urlsplit(self._url))
            browsers = [_Browser(session, origin, self._timed) for _ in range(self._load.clients)]
            door = asyncio.Semaphore(_JOINING_AT_ONCE)
            pages = await asyncio.gather(*(self._join(browser, door) for browser in browsers))
            self._start = monotonic() + self._load.warm_up
            self._end = self._start + self._load.seconds
            await asyncio.gather(*map(self._work, browsers, pages))
        self._result.seconds = max(min(monotonic(), self._end) - self._start, 0)
        return self._result

    def _timed(self, started: float) -> None:
        # Chosen by start, so that a request too slow to finish inside the window still counts.
        if self._start <= started < self._end:
            self._result.latencies.append(monotonic() - started)

    async def _join(self, browser: _Browser, door: asyncio.Semaphore) -> Page | None:
        async with door:
            try:
                page = await browser.get(self._url)
                if page.kind == "welcome":
                    page = await browser.get(await browser.submit(page, self._fields(page)))
                return page
            except LoadError as error:
                self._result.errors[str(error)] += 1
                return None

    async def _work(self, browser: _Browser, page: Page | None) -> None:
        think = self._load.think
        pause = self._random.uniform(0, think)  # So that the crowd does not move in step.
        while await self._rest(pause):
            try:
                page = page or await browser.get(self._url)
                if page.kind != "done":
                    page = await self._cycle(browser, page)
            except LoadError as error:
                self._result.errors[str(error)] += 1
                page = None
            if page and page.kind == "done":
                self._result.finished_clients += 1
                return
            pause = think * self._random.uniform(0.5, 1.5)
            if page is None or page.kind == "wait":
                pause = max(pause, _PAUSE)

    async def _rest(self, seconds: float) -> bool:
        """Whether the run is still on after the pause."""
        if seconds:
            await asyncio.sleep(min(seconds, self._end - monotonic()))
        return monotonic() < self._end and self._result.accepted < self._load.max_cycles

    async def _cycle(self, browser: _Browser, page: Page) -> Page:
        result, is_work = self._result, page.kind not in _NOT_WORK
        fields = self._fields(page)
        started = monotonic()
        location = await browser.submit(page, fields)
        result.accepted += is_work
        following = await browser.get(location)
        now = monotonic()
        if self._start <= now < self._end:
            result.pages[page.kind] += 1
            result.cycles += is_work
        if is_work and self._start <= started < self._end:
            result.cycle_latencies.append(now - started)
        return following

    def _fields(self, page: Page) -> Mapping[str, str]:
        if page.kind == "welcome":
            return {"consent": "on"}
        if page.kind == "wait" or (page.kind == "practice" and "a" not in page.texts):  # that of writing asks nothing
            return {}
        texts = page.texts
        reply = self._answer(page.kind, texts)
        if isinstance(reply, bool):
            return {"answer": "yes" if reply else "no"}
        if not isinstance(reply, str):
            return reply
        if "b" in texts:  # A paraphrase page may also ask an equivalence question.
            same = self._answer("equivalence", texts)
            return {"text": reply, "answer": "yes" if same is True else "no"}
        return {"text": reply}
