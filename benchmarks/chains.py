"""What an answer costs in a short chain and in a long one, from asking for its task to the end of its reconciling."""

import itertools
import random
from collections.abc import Iterator
from statistics import mean, median
from time import perf_counter

from benchmarks.measuring import in_site, running_site
from tests.support.servers import Postgres

# Only votes and gold are cut down, so that the chains fill in minutes.
QUICK = {"vote_lead": 1, "max_votes": 1, "check_grammar": False, "gold_min_seen": 0, "gold_rate": 0.0}
SHAPES: dict[str, list[dict]] = {
    "Exhaustive, 510 against 4,094 paraphrases": [
        {"rounds": rounds, "keep": None, "validate": "end"} for rounds in (8, 11)
    ],
    "One advancing, 400 against 4,000 paraphrases": [
        {"rounds": rounds, "paraphrases_per_input": 5} for rounds in (80, 800)
    ],
    "Best first, 420 against 4,020 paraphrases": [
        {"rounds": rounds, "paraphrases_per_input": 20, "keep": keep, "validate": "best_first"}
        for rounds, keep in ((3, 10), (4, 90))
    ],
}
TIMED = 200  # the last paraphrases of each chain, with as many votes among and after them
PEOPLE = 24


def measure(postgres: Postgres, shapes: str = "") -> Iterator[str]:
    with running_site(postgres) as site:
        site.stop()  # the script does the background work itself
        yield from in_site(site, f"from benchmarks.chains import compare; compare({shapes!r})").splitlines()


def _answers(slug: str, values: dict) -> Iterator[float]:
    """The seconds that each answer takes, once all but the last paraphrases are written."""
    from acquisition.background import work
    from acquisition.campaigns import estimates
    from hits.work import answering, joining
    from tests.support.campaigns import make_campaign, sentence

    campaign, chance = make_campaign(1, slug=slug, **QUICK | values), random.Random(0)
    people = [joining.join(campaign, f"person {n}") for n in range(PEOPLE)]
    idle, untimed = 0, sum(estimates.paraphrases_by_round(campaign)) - TIMED
    in_turn = itertools.cycle(people)
    for number in itertools.count():
        held = campaign.assignments.filter(state="leased").first()  # or everyone else would ask in vain meanwhile
        person = held.worker if held else next(in_turn)
        text = " ".join([*chance.sample(sentence(0).split(), chance.randint(4, 20)), f"w{number}"])
        started, task = perf_counter(), answering.ask(person)
        if (idle := 0 if task else idle + 1) > len(people):
            return
        if task:
            answering.submit(task, {"text": text, "answer": True})
            work.drain()
            seconds = perf_counter() - started
            if (untimed := untimed - (task.hit.kind == "paraphrase")) < 0:
                yield seconds


def compare(only: str = "") -> None:
    """Under blind writing. The two chains take turns, as the speed of a shared machine drifts."""
    for number, (shape, sizes) in enumerate(SHAPES.items()):
        if not shape.startswith(only):
            continue
        chains = [_answers(f"chain-{number}-{values['rounds']}", values) for values in sizes]
        short, long = zip(*itertools.islice(zip(*chains, strict=False), 1, 2 * TIMED), strict=True)
        for name, average in {"median": median, "mean": mean}.items():
            cost, ratio = (
                f"{1000 * average(short):.1f} against {1000 * average(long):.1f} ms",
                average(long) / average(short),
            )
            print(f"{shape}: {name} {cost}, {ratio:.2f} times (target: at most 1.3)")
        print(f"{shape}: the slowest of {len(long)} took {1000 * max(long):.0f} ms")
