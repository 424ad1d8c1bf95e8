"""How long a worker waits beside bad connections, a Prolific that hangs, and other studies' slow work."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import quantiles
from time import perf_counter

from benchmarks.latency import timed_step
from benchmarks.measuring import in_site, running_site
from tests.support import crowd, stalling
from tests.support.prolific import StandIn
from tests.support.servers import Postgres, Site, wait_until

SECONDS = 15
STACKS = ("PostgreSQL and Celery", "SQLite")


def _bystander(site: Site) -> crowd.Remote:
    person = crowd.Remote(site, crowd.launch(site, 2000, "other", preset="pilot")["worker_url"])
    for _ in range(20):
        person.step()
    return person


def _watch(measure: Callable[[], float], pause: float = 0.1) -> str:
    until, waits = perf_counter() + SECONDS, []
    while perf_counter() < until:
        waits.append(measure())
        time.sleep(pause)
    return f"p95 {quantiles(waits, n=20, method='inclusive')[-1]:.2f} s, slowest {max(waits):.2f} s, of {len(waits)}"


def stalls(postgres: Postgres) -> Iterator[str]:
    """The clients connect while the cycles are being timed."""
    for stack, database in zip(STACKS, (postgres, None), strict=True):
        with running_site(database) as site, ExitStack() as clients, ThreadPoolExecutor() as thread:
            in_site(site, "from benchmarks.filling import fill; fill('study', 5000)")
            person = _bystander(site)
            watching = thread.submit(_watch, partial(timed_step, person))
            for _ in range(50):
                clients.enter_context(stalling.post_all_but(site, person, {"text": "Never whole"}, 3))
            for _ in range(20):
                clients.enter_context(stalling.download_nothing(site, "campaigns/study/corpus.jsonl"))
            yield f"{stack}, 50 stalled posts and 20 stalled downloads: a cycle's {watching.result()} (target: 1 s)"


def prolific(postgres: Postgres) -> Iterator[str]:
    for stack, database in zip(STACKS, (postgres, None), strict=True):
        with StandIn() as stand_in, running_site(database, env={"RETOLD_PROLIFIC_URL": stand_in.api_url}) as site:
            person = _bystander(site)
            crowd.launch(site, 100, preset="pilot")
            given = {"platform": "prolific", "reward": "1.00", "tasks": 5, "study_id": "study1"}
            url = site.api().put("campaigns/study/recruiter/", json=given).json()["study_url"].split("?")[0]
            token = f"sealing.seal({stand_in.token!r})"
            in_site(site, f"from hits.db import sealing; Recruiter.objects.update(sealed_token={token})")
            stand_in.fail("/api/", "timeout", times=10_000)
            comers = [crowd.Remote(site, f"{url}?PROLIFIC_PID=p{n}&STUDY_ID=study1&SESSION_ID=s{n}") for n in range(50)]
            with ThreadPoolExecutor() as thread:
                watching = thread.submit(_watch, partial(timed_step, person))
                arrivals = crowd.at_once(partial(timed_step, comer) for comer in comers)
            let_in = sum(comer.page.kind == "paraphrase" for comer in comers)
            yield f"{stack}, a hanging Prolific: {let_in} of 50 came in, the last after {max(arrivals):.1f} s"
            yield f"{stack}, beside them: a cycle's {watching.result()} (target: 1 s)"


def _until_reconciled(person: crowd.Remote) -> float:
    """From sending an answer until the task that follows from it is on the page. The person is alone, on one chain."""
    started = perf_counter()
    person.step()
    while person.page.kind == "wait":
        time.sleep(0.02)
        person.step()
    return perf_counter() - started


def model(postgres: Postgres) -> Iterator[str]:
    """With the real model, from before it is loaded. It needs retold[meaning]."""
    chance = random.Random(0)

    def long_text(number: int) -> str:
        return " ".join(chance.choices(crowd.sentence(number).split(), k=330))[:1990]

    for stack, database in zip(STACKS, (postgres, None), strict=True):
        with running_site(database) as site:
            alone = crowd.Remote(site, crowd.launch(site, 1, "other", preset="pilot", rounds=500)["worker_url"])
            for _ in range(10):
                _until_reconciled(alone)
            values = {"preset": "pilot", "meaning_check": True, "self_contained": False}
            writer = crowd.Remote(site, crowd.launch(site, map(long_text, range(150)), **values)["worker_url"])
            writer.step()
            for number in range(100):
                writer.page = writer.post(writer.page, {"text": long_text(number), "answer": "yes"})
            for phase in ("as the model loads", "as it scores"):
                found = _watch(lambda alone=alone: _until_reconciled(alone))  # type: ignore[misc]
                waiting = 100 - len(wait_until(lambda: crowd.export(site), 300))
                yield f"{stack}, {phase}: an answer is reconciled in {found} (target: 1 s); {waiting} texts still wait"
