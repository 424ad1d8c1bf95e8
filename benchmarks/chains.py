"""What an answer costs in a short chain and in a long one, from its submit to the end of its reconciling."""

import itertools
from collections.abc import Iterator
from statistics import mean, median
from time import perf_counter

from benchmarks.measuring import in_site, running_site
from tests.support.servers import Postgres

SHAPES: dict[str, list[dict]] = {
    "Exhaustive, 510 against 4,094 paraphrases": [
        {"rounds": rounds, "keep": None, "validate": "end"} for rounds in (8, 11)
    ],
    "One advancing, 400 against 4,000 paraphrases": [
        {"rounds": rounds, "paraphrases_per_input": 5, "validate": "end"} for rounds in (80, 800)
    ],
}
TIMED = 200  # the last paraphrases of each chain, and then as many of its votes as there are


def measure(postgres: Postgres) -> Iterator[str]:
    with running_site(postgres) as site:
        site.stop()  # the script does the background work itself
        yield from in_site(site, "from benchmarks.chains import compare; compare()").splitlines()


def _answers(slug: str, values: dict) -> tuple[int, Iterator[float]]:
    """The number of paraphrases, and the seconds that each answer takes."""
    from acquisition.background import work
    from acquisition.campaigns import estimates
    from hits.work import answering, joining
    from tests.support.campaigns import make_campaign

    campaign = make_campaign(1, slug=slug, preset="pilot", **{"paraphrases_per_input": 2} | values)
    people = [joining.join(campaign, f"person {n}") for n in range(campaign.paraphrases_per_input)]

    def timed() -> Iterator[float]:
        idle = 0
        for number, person in enumerate(itertools.cycle(people)):
            started, task = perf_counter(), answering.ask(person)
            if (idle := 0 if task else idle + 1) > len(people):
                return
            if task:
                answering.submit(task, {"text": f"Wording {number} of the bridge.", "answer": True})
                work.drain()
                yield perf_counter() - started

    return sum(estimates.paraphrases_by_round(campaign)), timed()


def compare() -> None:
    """The two chains take turns, as the speed of a shared machine drifts."""
    for number, (shape, sizes) in enumerate(SHAPES.items()):
        chains = [_answers(f"chain-{number}-{values['rounds']}", values) for values in sizes]
        for paraphrases, answers in chains:
            list(itertools.islice(answers, paraphrases - TIMED))
        turns = itertools.islice(zip(*(answers for _, answers in chains), strict=False), 2 * TIMED)
        short, long = zip(*turns, strict=True)
        for name, average in {"median": median, "mean": mean}.items():
            cost, ratio = (
                f"{1000 * average(short):.1f} against {1000 * average(long):.1f} ms",
                average(long) / average(short),
            )
            print(f"{shape}: {name} {cost}, {ratio:.2f} times (target: at most 2)")
        print(f"{shape}: the slowest of {len(long)} took {1000 * max(long):.0f} ms")
