"""How often the 95% intervals hold the truth, in simulated corpora whose paraphrases resemble their siblings.

python -m benchmarks.evidence.intervals
"""

import random
from collections.abc import Callable

from scoring.intervals import Interval, mean_over_sources, share_over_sources

SIZES: dict[str, Callable[[random.Random], int]] = {
    "4": lambda chance: 4,
    "1 to 8": lambda chance: chance.randint(1, 8),
    "1 to 30, skewed": lambda chance: min(1 + int(chance.expovariate(1 / 4)), 30),
}
Corpus = Callable[[random.Random, list[int], float], Interval | None]


def _level(chance: random.Random, mean: float, alike: float) -> float:
    """A source's own mean, such that two of its yes-or-no texts have the correlation `alike`."""
    weight = 1 / alike - 1
    return chance.betavariate(mean * weight, (1 - mean) * weight)


def _passes(chance: random.Random, texts: int, share: float, alike: float) -> int:
    level = _level(chance, share, alike)
    return sum(chance.random() < level for _ in range(texts))


def _mean(chance: random.Random, sizes: list[int], alike: float) -> Interval | None:
    """Scores around 0.4, with a standard deviation of 0.15."""
    totals = [
        n * chance.gauss(0.4, 0.15 * alike**0.5) + chance.gauss(0, 0.15 * (n * (1 - alike)) ** 0.5) for n in sizes
    ]
    return mean_over_sources(dict(enumerate(zip(totals, sizes, strict=True))))


def _share(truth: float) -> Corpus:
    return lambda chance, sizes, alike: share_over_sources(
        {source: (_passes(chance, n, truth, alike), n) for source, n in enumerate(sizes)}
    )


def _midway(chance: random.Random, sizes: list[int], alike: float) -> Interval | None:
    """80% are grammatical and 75% of those equivalent, but a third still wait for that verdict."""
    grammar = {source: (_passes(chance, n, 0.8, alike), n) for source, n in enumerate(sizes)}
    judged = {source: sum(chance.random() < 2 / 3 for _ in range(k)) for source, (k, _) in grammar.items()}
    return share_over_sources(grammar, {source: (_passes(chance, n, 0.75, alike), n) for source, n in judged.items()})


FIGURES: dict[str, tuple[float, Corpus]] = {
    "Mean": (0.4, _mean),
    "Share of 50%": (0.5, _share(0.5)),
    "Share of 80%": (0.8, _share(0.8)),
    "Share of 90%": (0.9, _share(0.9)),
    "Accepted, midway": (0.6, _midway),
}


def coverage(figure: str, sources: int, sizes: str, alike: float, corpora: int) -> float:
    (truth, corpus), chance, held = FIGURES[figure], random.Random(0), 0
    for _ in range(corpora):
        found = corpus(chance, [SIZES[sizes](chance) for _ in range(sources)], alike)
        if found and found.low is not None and found.high is not None:
            held += found.low <= truth <= found.high
    return held / corpora


def main(corpora: int = 2000) -> None:
    print(f"Percent of {corpora:,} simulated corpora whose interval holds the truth.\n")
    print(f"| Sources | Texts a source | Correlation | {' | '.join(FIGURES)} |\n|{'---|' * (3 + len(FIGURES))}")
    for sources in (20, 200):
        for sizes in SIZES:
            for alike in (0.2, 0.5, 0.8):
                cells = (f"{100 * coverage(figure, sources, sizes, alike, corpora):.1f}" for figure in FIGURES)
                print(f"| {sources} | {sizes} | {alike} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
