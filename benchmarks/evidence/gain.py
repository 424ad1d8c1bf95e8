"""How often the 95% interval of a round's gain holds zero, in simulated campaigns whose rounds gain nothing.

    python -m benchmarks.evidence.gain

Every text of a source is drawn from one stock, and passes with one chance, whatever its round. Sources differ in
both. As in a campaign, a round without a survivor is repeated once, and then the chain ends.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import scoring
from scoring import set_diversity
from scoring.intervals import Sums, mean_from_sums
from scoring.round_gain import of_acceptance, of_diversity

ROUNDS = 3
FIGURES = ("PINC", "Lesk", "Diversity", "Accepted", "Accepted, by plain subtraction")


class Design(NamedTuple):
    texts: int  # of each input
    exhaustive: bool  # every survivor advances
    passing: float


DESIGNS = {
    "2 texts, the best advances, 75% pass": Design(2, False, 0.75),
    "2 texts, all advance, 60% pass": Design(2, True, 0.6),
    "4 texts, the best advances, 85% pass": Design(4, False, 0.85),
}


class Text(NamedTuple):
    pinc: float
    lesk: float
    grams: set_diversity.Grams


@cache
def _stock(source: int) -> list[Text]:
    """Rewrites of a made-up sentence, which has its own length and its own rate of changed words."""
    chance = random.Random(source)
    words, rate = [f"w{n}" for n in range(chance.randint(8, 25))], chance.uniform(0.1, 0.4)
    found = []
    for _ in range(30):
        changed = {chance.choice(words)} | {word for word in words if chance.random() < rate}
        tokens = [f"{word}x{chance.randrange(3)}" if word in changed else word for word in words]
        scores = scoring.divergence(" ".join(words), " ".join(tokens))
        found.append(Text(scores.pinc, scores.lesk_divergence, set_diversity.grams(tokens)))
    return found


def _chain(chance: random.Random, design: Design) -> Iterator[list[bool]]:
    """For each round that is written, which of its texts pass."""
    passing, inputs = chance.betavariate(4 * design.passing, 4 * (1 - design.passing)), 1
    for _ in range(ROUNDS):
        verdicts = [chance.random() < passing for _ in range(inputs * design.texts)]
        if not any(verdicts):
            verdicts += [chance.random() < passing for _ in verdicts]
        yield verdicts
        if not any(verdicts):
            return
        inputs = sum(verdicts) if design.exhaustive else 1


def _gains(chance: random.Random, design: Design, stocks: int) -> Iterator[tuple[int, str, float, float]]:
    """Of one source: the round, the figure, the gain times its weight, and the weight."""
    stock, verdicts = _stock(chance.randrange(stocks)), dict(enumerate(_chain(chance, design), 1))
    drawn = iter(chance.sample(stock, sum(map(sum, verdicts.values()))))  # no text is accepted twice
    accepted = {number: list(islice(drawn, sum(each))) for number, each in verdicts.items() if any(each)}
    for number in list(verdicts)[1:]:
        first, later = (sum(verdicts[n][: design.texts]) for n in (1, number))
        yield number, "Accepted", *of_acceptance(first, later, design.texts)
        yield number, FIGURES[-1], fmean(verdicts[number]) - fmean(verdicts[1]), 1
    for number in list(accepted)[1:]:
        yield number, "PINC", fmean(t.pinc for t in accepted[number]) - fmean(t.pinc for t in accepted[1]), 1
        yield number, "Lesk", fmean(t.lesk for t in accepted[number]) - fmean(t.lesk for t in accepted[1]), 1
    grams = {number: [text.grams for text in texts[:5]] for number, texts in accepted.items()}
    for number, gain in of_diversity(grams).items():
        yield number, "Diversity", gain, 1


def coverage(design: Design, sources: int, campaigns: int, stocks: int = 300) -> dict[str, float]:
    """By figure, the share of the intervals of rounds 2 and 3 that hold zero."""
    chance, held, given = random.Random(0), Counter[str](), Counter[str]()
    for _ in range(campaigns):
        sums = defaultdict(list)
        for _ in range(sources):
            for number, figure, total, weight in _gains(chance, design, stocks):
                if weight:
                    sums[number, figure].append(Sums(weight, 1, total, total**2))
        for (_, figure), parts in sums.items():
            if (found := mean_from_sums(parts)) and found.low is not None and found.high is not None:
                given[figure] += 1
                held[figure] += found.low <= 0 <= found.high
    return {figure: held[figure] / given[figure] for figure in FIGURES}


def main() -> None:
    print(f"| Design | Sources | Campaigns | {' | '.join(FIGURES)} |\n|{'---|' * (3 + len(FIGURES))}")
    for sources, campaigns in ((10, 2000), (30, 2000), (500, 600)):
        for name, design in DESIGNS.items():
            cells = (f"{100 * share:.1f}" for share in coverage(design, sources, campaigns).values())
            print(f"| {name} | {sources} | {campaigns:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
