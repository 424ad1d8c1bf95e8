"""Count the work in a worker's cycle: one answer posted, and the next task fetched.

    python -m benchmarks.cycle [--cycles 400] [--profile]

The requests go straight to Django, on a PostgreSQL of its own. Calls, statements and CPU time depend little on what
else the machine is doing, which cycles a second do.
"""

import argparse
import cProfile
import io
import os
import pstats
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import django
import psutil

from acquisition.simulation.pages import parse
from benchmarks.measuring import careful
from tests.support.servers import Postgres

PEOPLE = 32
PRICES = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 30_000}


class Worker:
    """Joins through Django's test client, and then does without it, as it costs more than a request."""

    def __init__(self, campaign: Any) -> None:
        from django.core.handlers.wsgi import WSGIHandler

        from tests.support.campaigns import Person

        person = Person(campaign)
        self.page, self.site = person.page, WSGIHandler()
        self.cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in person.client.cookies.items())

    def _request(self, method: str, body: bytes = b"") -> bytes:
        environ = {
            **{"REQUEST_METHOD": method, "PATH_INFO": self.page.action, "HTTP_HOST": "localhost"},
            **{"HTTP_COOKIE": self.cookies, "wsgi.url_scheme": "http", "wsgi.input": io.BytesIO(body)},
            **{"CONTENT_TYPE": "application/x-www-form-urlencoded", "CONTENT_LENGTH": str(len(body))},
        }
        response = self.site(environ, lambda *started: None)  # type: ignore[arg-type]
        response.close()
        assert response.status_code == (303 if body else 200), response.status_code
        return b"".join(response)

    def cycle(self, measured: Callable[[Callable[[], bytes]], bytes]) -> None:
        texts, fields = self.page.texts, dict(self.page.hidden)
        if "input" in texts:
            fields["text"] = str(careful("paraphrase", texts))
        if "a" in texts:
            fields["answer"] = "yes" if careful("equivalence", texts) else "no"
        body = urlencode(fields).encode()
        self.page = parse(measured(lambda: self._request("POST", body) + self._request("GET")).decode())


def measure(cycles: int, show_profile: bool) -> None:
    from django.core.management import call_command
    from django.db import connection

    from acquisition.background import work
    from tests.support.campaigns import make_campaign

    call_command("migrate", verbosity=0)
    campaign = make_campaign(1000, prices=PRICES, budget=10**12)
    workers = [Worker(campaign) for _ in range(PEOPLE)]
    database = psutil.Process(connection.connection.get_backend_pid())
    used, profile = Counter[str](), cProfile.Profile()

    def run(count: int, measured: Callable[[Callable[[], bytes]], bytes]) -> None:
        for number in range(count):
            workers[number % PEOPLE].cycle(measured)
            if number % 20 == 19:
                work.drain()

    def timed(requests: Callable[[], bytes]) -> bytes:
        theirs, ours = sum(database.cpu_times()[:2]), time.thread_time()
        page = requests()
        used["python"] += time.thread_time() - ours  # type: ignore[assignment]
        used["database"] += sum(database.cpu_times()[:2]) - theirs
        return page

    def count(execute: Callable[..., Any], *query: Any) -> Any:
        used["statements"] += 1
        return execute(*query)

    def counted(requests: Callable[[], bytes]) -> bytes:
        with connection.execute_wrapper(count):
            return profile.runcall(requests)

    run(15 * PEOPLE, lambda requests: requests())  # past probation
    run(cycles, timed)
    run(cycles // 2, counted)
    stats = pstats.Stats(profile)
    if show_profile:
        stats.sort_stats("cumulative").print_stats(110)
    calls, trips = stats.total_calls / (cycles // 2), used["statements"] / (cycles // 2)  # type: ignore[attr-defined]
    python, postgres = (1000 * used[part] / cycles for part in ("python", "database"))
    print(f"A cycle: {calls:,.0f} calls, {trips:.1f} round trips besides BEGIN and COMMIT")
    print(f"CPU time: {python:.2f} ms in Python, {postgres:.2f} ms in PostgreSQL")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=400)
    parser.add_argument("--profile", action="store_true", help="list the functions that take the time")
    options = parser.parse_args()
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        os.environ.pop("REDIS_URL", None)
        os.environ |= {"DATABASE_URL": postgres.create_database(), "RETOLD_DATA_DIR": folder}
        os.environ["DJANGO_SETTINGS_MODULE"] = "acquisition.config.settings"
        django.setup()
        measure(options.cycles, options.profile)


if __name__ == "__main__":
    main()
