"""Cycles a second with 32 workers and no think time: the floor, and Retold at two sizes."""

import random
from collections.abc import Iterator
from contextlib import closing
from statistics import mean, median
from typing import NamedTuple

import psycopg2

from acquisition.config.gunicorn import THREADS, WORKERS
from benchmarks import load
from benchmarks.floor.measure import measure_floor
from benchmarks.measuring import PRICED, careful, running_site, sampling, web_megabytes
from tests.support import crowd
from tests.support.servers import Postgres, Site

LOAD = load.Load(clients=32, seconds=10, warm_up=6)  # the warm-up covers practice and probation
SMALL, LARGE = 1_000, 100_000
REPEATS = 9  # in turn, as the speed of a shared machine drifts


class Run(NamedTuple):
    result: load.Result
    megabytes: float
    backlog: list[int]  # pending Changes, twice a second


def under_load(site: Site, worker_url: str) -> Run:
    with closing(psycopg2.connect(site.database_url)) as database:
        database.autocommit = True

        def pending() -> int:
            with database.cursor() as cursor:
                cursor.execute("SELECT COUNT(*) FROM hits_change")
                return cursor.fetchall()[0][0]

        with sampling(pending, 0.5) as backlog:
            result = load.run(worker_url, careful, LOAD)
    return Run(result, web_megabytes(site), backlog[-2 * round(LOAD.seconds) :])


def _retold(postgres: Postgres, sources: int) -> Run:
    with running_site(postgres) as site:
        run = under_load(site, crowd.launch(site, sources, **PRICED)["worker_url"])
        if sources == SMALL:
            crowd.assert_verified(site)
        return run


def _rates(results: list[load.Result]) -> str:
    rates = [result.rate for result in results]
    errors = sum(result.errors.total() + result.finished_clients for result in results)
    return f"{median(rates):.0f} cycles/s ({min(rates):.0f} to {max(rates):.0f}), {errors} errors"


def describe(runs: list[Run]) -> str:
    half = min(len(run.backlog) for run in runs) // 2
    early, late = (mean(mean(run.backlog[part]) for run in runs) for part in (slice(half), slice(half, None)))
    memory = median(run.megabytes for run in runs)
    return f"{_rates([run.result for run in runs])}, web {memory:.0f} MB, backlog {early:.0f} then {late:.0f}"


def measure(postgres: Postgres) -> Iterator[str]:
    floors, runs, order = [], {SMALL: list[Run](), LARGE: list[Run]()}, random.Random(0)
    for _ in range(REPEATS):
        floors.append(measure_floor(postgres.create_database(), LARGE, workers=WORKERS, threads=THREADS, load=LOAD))
        # Shuffled, or the same case would always run while PostgreSQL tidies up after a large import.
        for sources in order.sample(list(runs), len(runs)):
            runs[sources].append(_retold(postgres, sources))
    floor = median(result.rate for result in floors)
    yield f"The floor, {LARGE:,} items: {_rates(floors)}"
    for sources, found in runs.items():
        share = median(run.result.rate for run in found) / floor
        yield f"Retold, {sources:,} sources: {describe(found)}; {share:.3f} of the floor (target: at least 0.6)"
    rate, small_rate = (median(run.result.rate for run in runs[size]) for size in (LARGE, SMALL))
    memory, small_memory = (median(run.megabytes for run in runs[size]) for size in (LARGE, SMALL))
    yield f"Against {SMALL:,} sources: {rate / small_rate:.2f} of the rate (at least 0.8)"
    yield f"Against {SMALL:,} sources: {memory / small_memory:.2f} of the memory (at most 1.2)"
