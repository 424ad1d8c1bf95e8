"""What the benchmarks of the running site share."""

import random
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tests.support.crowd import TRUTH
from tests.support.servers import Postgres, Redis, Site

T = TypeVar("T")
PRICED = {"budget": "1000000", "prices": {"paraphrase": "0.15", "grammaticality": "0.02", "equivalence": "0.03"}}
_chance = random.Random(0)


@contextmanager
def running_site(postgres: Postgres | None, **options: Any) -> Iterator[Site]:
    """An empty site: on PostgreSQL with Redis and a Celery worker, or on SQLite. Options go to `Site`."""
    with tempfile.TemporaryDirectory() as folder, Redis() as redis:
        urls = (postgres.create_database(), redis.url) if postgres else ()
        with Site(folder, *urls, **options) as site:
            yield site


def in_site(site: Site, script: str) -> str:
    """What this Python prints when it runs on the site's database."""
    done = site.command("shell", "-v0", "-c", script, timeout=3600)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def careful(kind: str, texts: dict[str, str]) -> str | bool:
    """Right on gold, and content with every paraphrase. A rewrite shuffles its input's words."""
    if kind == "paraphrase":
        words = texts["input"].split()
        return " ".join(_chance.sample(words, len(words)))
    return TRUTH.get((texts["a"], texts.get("b")), True)


def web_megabytes(site: Site) -> float:
    """Proportional set size, which counts memory that the web processes share only once."""
    return sum(process.memory_full_info().pss for process in site.web.tree()) / 1e6


@contextmanager
def sampling(read: Callable[[], T], seconds: float) -> Iterator[list[T]]:
    """A list that gains a reading at this interval while the block runs."""
    readings: list[T] = []
    stop = threading.Event()

    def sample() -> None:
        while not stop.wait(seconds):
            readings.append(read())

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield readings
    finally:
        stop.set()
        thread.join()
