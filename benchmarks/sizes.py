"""Large imports and exports."""

from collections.abc import Iterator
from statistics import mean
from time import perf_counter

from benchmarks import throughput
from benchmarks.latency import timed_step
from benchmarks.measuring import PRICED, in_site, running_site, sampling, web_megabytes
from tests.support import crowd
from tests.support.servers import Postgres, Site


def imports(postgres: Postgres) -> Iterator[str]:
    for database in (postgres, None):
        seconds = {}
        for sources in (10_000, 100_000):
            with running_site(database) as site:
                other = crowd.Remote(site, crowd.launch(site, 5000, "other", preset="pilot")["worker_url"])
                for _ in range(20):
                    other.step()
                with sampling(lambda person=other: timed_step(person), 0.25) as waits:  # type: ignore[misc]
                    started = perf_counter()
                    crowd.launch(site, sources, **PRICED)
                    seconds[sources] = perf_counter() - started
            yield (
                f"{'PostgreSQL' if database else 'SQLite'}: {sources:,} sources imported and launched in "
                f"{seconds[sources]:.1f} s; the slowest cycle in another campaign took {max(waits):.2f} s"
            )
        yield f"Ten times the size took {seconds[100_000] / seconds[10_000]:.1f} times as long (target: at most 12)"


def _fill(site: Site, sources: int) -> int:
    """Returns the number of paraphrases."""
    script = f"from benchmarks.filling import fill; print(fill('study', {sources}, unstarted=5000).sentences.count())"
    return int(in_site(site, script))


def _download(site: Site, name: str) -> tuple[int, float, float]:
    """Lines, seconds, and the most megabytes that the web processes gained."""
    before, started = web_megabytes(site), perf_counter()
    with sampling(lambda: web_megabytes(site), 0.5) as megabytes:
        response = site.api().get(f"campaigns/study/{name}?include=all", stream=True)
        response.raise_for_status()
        lines = sum(chunk.count(b"\n") for chunk in response.iter_content(1 << 16))
    return lines, perf_counter() - started, max(megabytes, default=before) - before


def exports(postgres: Postgres) -> Iterator[str]:
    """The small file is fetched before and after the large one, as the speed of a shared machine drifts."""
    with running_site(postgres) as small, running_site(postgres) as large:
        paraphrases = {large: _fill(large, 170_000), small: _fill(small, 17_000)}
        for name, header in (("corpus.csv", 1), ("corpus.jsonl", 0)):
            runs = [(site, *_download(site, name)) for site in [small] * 3 + [large] + [small] * 3]
            seconds = {}
            for site in (small, large):
                _, lines, took, gained = zip(*(run for run in runs if run[0] is site), strict=True)
                seconds[site] = mean(took)
                whole = f"{min(lines) - header:,} of {paraphrases[site]:,} paraphrases"
                yield f"{name}: {whole} in {seconds[site]:.1f} s, {max(gained):+.0f} MB"
            yield f"Ten times the size took {seconds[large] / seconds[small]:.1f} times as long (target: at most 12)"
        run = throughput.under_load(large, large.api().get("campaigns/study/").json()["worker_url"])
        yield f"32 workers after 170,000 finished chains: {throughput.describe([run])}"
