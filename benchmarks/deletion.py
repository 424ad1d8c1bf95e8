"""How long a worker waits while another, large study is anonymised and then deleted."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import quantiles
from time import perf_counter

from benchmarks.latency import timed_step
from benchmarks.measuring import in_site, running_site
from tests.support import crowd
from tests.support.servers import Postgres, Site

PARAPHRASES = int(os.environ.get("PARAPHRASES", "100000"))
LONGEST = 900  # seconds
_FILL = "from benchmarks.filling import fill; print(fill('study', {}, prices={{}}).sentences.count())"
_AWAIT = f"""
import time
for _ in range({LONGEST}):
    if not (Pool.objects.exclude(deleted_at=None).exists() or Errand.objects.filter(kind="scrubbing").exists()):
        break
    time.sleep(1)
assert Pool.objects.count() == 1
"""


def _beside(person: crowd.Remote, work: Callable[[], object]) -> str:
    with ThreadPoolExecutor() as thread:
        started, running, waits = perf_counter(), thread.submit(work), list[float]()
        while len(waits) < 2 or not running.done():
            waits.append(timed_step(person))
            time.sleep(0.1)
        running.result()
    p95 = quantiles(waits, n=20, method="inclusive")[-1]
    cycle = f"p95 {p95:.2f} s, slowest {max(waits):.2f} s, of {len(waits)}"
    return f"{perf_counter() - started:.0f} s; another study's cycle: {cycle}"


def _anonymise(site: Site) -> None:
    site.api().post("campaigns/study/anonymise/", timeout=LONGEST).raise_for_status()


def _delete(site: Site) -> None:
    site.api().delete("campaigns/study/?confirm=study", timeout=LONGEST).raise_for_status()
    in_site(site, _AWAIT)


def run(postgres: Postgres) -> Iterator[str]:
    for stack, database in {"PostgreSQL and Celery": postgres, "SQLite": None}.items():
        with running_site(database) as site:
            size = int(in_site(site, _FILL.format(-(-PARAPHRASES // 60) * 10)))
            person = crowd.Remote(site, crowd.launch(site, 5000, "other", preset="pilot")["worker_url"])
            for _ in range(20):
                person.step()
            yield f"{stack}, anonymising {size:,} paraphrases: {_beside(person, partial(_anonymise, site))}"
            yield f"{stack}, deleting them: {_beside(person, partial(_delete, site))} (target: p95 under 1 s)"
