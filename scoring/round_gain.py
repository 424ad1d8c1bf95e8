"""One source's gain on its round 1, for the two figures where a plain subtraction would mislead."""

from collections.abc import Mapping, Sequence
from math import comb

from scoring.set_diversity import Grams, distance


def of_acceptance(first: int, later: int, texts: int) -> tuple[float, int]:
    """The gain in the share accepted, times its weight, and that weight. Of `texts` in each round, so many passed.

    A source goes on only because a text of round 1 passed, which would flatter round 1. So each text that passed
    is left out in turn, and the others of round 1 give its share.

    >>> of_acceptance(first=1, later=1, texts=2), of_acceptance(first=2, later=1, texts=2)
    ((0.5, 1), (-1.0, 2))
    """
    return (first * (later / texts - (first - 1) / (texts - 1)), first) if texts > 1 else (0.0, 0)


def of_diversity(by_round: Mapping[int, Sequence[Grams]]) -> dict[int, float]:
    """By round: the mean distance between two of the texts so far, less that between two of round 1.

    Unlike a vocabulary, a mean over pairs does not grow with the number of texts.
    """
    if len(by_round.get(1, ())) < 2:
        return {}
    texts: list[Grams] = []
    total, means = 0.0, {}
    for number in sorted(by_round):
        for text in by_round[number]:
            total += sum(distance(text, earlier) for earlier in texts)
            texts.append(text)
        means[number] = total / comb(len(texts), 2)
    return {number: mean - means[1] for number, mean in means.items() if number > 1}
