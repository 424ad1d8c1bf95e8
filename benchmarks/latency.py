"""How long a worker waits: after many answers, and in a large crowd."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter

from benchmarks import load
from benchmarks.measuring import PRICED, careful, running_site
from tests.support import crowd
from tests.support.servers import Postgres

ANSWERS, TIMED = 10_000, 300


def timed_step(person: crowd.Remote) -> float:
    started = perf_counter()
    person.step()
    return perf_counter() - started


def veteran(postgres: Postgres) -> Iterator[str]:
    """The hard case: every HIT that the veteran has answered still waits at the head of the queue."""
    with running_site(postgres) as site:
        values = {"paraphrases_per_input": 3, "validate": "end", "gold_min_seen": 0, "gold_rate": 0}
        url = crowd.launch(site, 2 * ANSWERS, **values)["worker_url"]
        old, new = crowd.Remote(site, url), crowd.Remote(site, url)
        for _ in range(ANSWERS + 1):
            old.step()
        new.step()
        old_times, new_times = zip(*((timed_step(old), timed_step(new)) for _ in range(TIMED)), strict=True)
        if len(old.acknowledged) != ANSWERS + TIMED:
            raise RuntimeError("The veteran ran out of work.")
    slow, fast = median(old_times) * 1000, median(new_times) * 1000
    yield f"A cycle after {ANSWERS:,} answers: {slow:.1f} ms; for a new worker: {fast:.1f} ms"
    yield f"Ratio: {slow / fast:.2f} (target: at most 1.2)"


def crowds(postgres: Postgres) -> Iterator[str]:
    cases = {
        "PostgreSQL, 300 workers, 10 s of think time": (postgres, load.Load(300, seconds=60, warm_up=190, think=10)),
        "SQLite, 50 workers, no think time": (None, load.Load(50, seconds=20, warm_up=10)),
    }
    for name, (database, people) in cases.items():
        with running_site(database) as site:
            result = load.run(crowd.launch(site, 100_000, **PRICED)["worker_url"], careful, people)
            crowd.assert_verified(site)
            locked = site.log().count("database is locked")
        yield (
            f"{name}: {result.rate:.0f} cycles/s, p95 {result.p95 * 1000:.0f} ms a request and "
            f"{result.cycle_p95 * 1000:.0f} ms a cycle, {result.errors.total()} errors, {locked} lock errors"
        )
