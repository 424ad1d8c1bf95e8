"""Replay the real crowd votes of Snow et al. (2008) under each vote rule. Exits 1 if a target is missed."""

import argparse
import importlib.util
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.evidence import data_folder, print_table, read_tsv
from scoring import verdict
from scoring.intervals import mean_interval

GOLD_MIN_SEEN = 10
GOLD_MAX_MISS = 0.3

Ballots = dict[str, list[tuple[str, bool]]]  # For each item, its workers and their votes.


class Rule(NamedTuple):
    lead: int | None
    max_votes: int
    gold: bool


class Outcome(NamedTuple):
    accuracy: float
    votes: float  # Counted votes for each item.


@dataclass(frozen=True)
class Trial:
    """The items left after gold was drawn, with their votes in order of arrival."""

    truth: dict[str, bool]
    ballots: Ballots
    untrusted: set[str]


MAJORITY_OF_3 = Rule(lead=None, max_votes=3, gold=True)
DEFAULT = Rule(lead=2, max_votes=5, gold=True)
RULES = {
    "One vote": Rule(None, 1, gold=False),
    "Majority of 3": Rule(None, 3, gold=False),
    "Majority of 5": Rule(None, 5, gold=False),
    "Lead of 2, at most 5": Rule(2, 5, gold=False),
    "One vote, with gold": Rule(None, 1, gold=True),
    "Majority of 3, with gold (`paper` preset)": MAJORITY_OF_3,
    "Majority of 5, with gold": Rule(None, 5, gold=True),
    "**Lead of 2, at most 5, with gold (default)**": DEFAULT,
    "Lead of 3, at most 7, with gold": Rule(3, 7, gold=True),
}


def read_snow(folder: Path) -> tuple[dict[str, bool], Ballots]:
    truth = {row["item"]: row["truth"] == "1" for row in read_tsv(folder / "snow_rte/items.tsv")}
    ballots: Ballots = defaultdict(list)
    for row in read_tsv(folder / "snow_rte/votes.tsv"):
        ballots[row["item"]].append((row["worker"], row["vote"] == "1"))
    return truth, ballots


def draw_trial(truth: dict[str, bool], ballots: Ballots, seed: int) -> Trial:
    """Make a random tenth of the items gold, grade the workers on them, and shuffle the other votes."""
    chance = random.Random(seed)
    gold = set(chance.sample(sorted(truth), len(truth) // 10))
    seen = Counter(worker for item in gold for worker, _ in ballots[item])
    missed = Counter(worker for item in gold for worker, vote in ballots[item] if vote != truth[item])
    real = sorted(truth.keys() - gold)
    return Trial(
        truth={item: truth[item] for item in real},
        ballots={item: chance.sample(ballots[item], len(ballots[item])) for item in real},
        untrusted={w for w, n in seen.items() if n >= GOLD_MIN_SEEN and missed[w] / n > GOLD_MAX_MISS},
    )


def replay(trial: Trial, rule: Rule) -> Outcome:
    """Take an item's votes until they decide. If they run out, the majority stands; a tie is wrong."""
    right = used = 0
    for item, ballot in trial.ballots.items():
        counted: list[bool] = []
        for worker, vote in ballot:
            if rule.gold and worker in trial.untrusted:
                continue
            counted.append(vote)
            if verdict(counted, rule.lead, rule.max_votes) is not None:
                break
        right += verdict(counted, lead=1) == trial.truth[item]
        used += len(counted)
    return Outcome(right / len(trial.ballots), used / len(trial.ballots))


def dawid_skene(trial: Trial, votes: int) -> Outcome:
    """Crowd-Kit's Dawid-Skene on the first `votes` votes of every item. It sees no gold."""
    import pandas
    from crowdkit.aggregation import DawidSkene

    rows = [(item, worker, int(vote)) for item, cast in trial.ballots.items() for worker, vote in cast[:votes]]
    labels = DawidSkene(n_iter=100).fit_predict(pandas.DataFrame(rows, columns=["task", "worker", "label"]))
    accuracy = fmean(labels[item] == answer for item, answer in trial.truth.items())
    return Outcome(accuracy, len(rows) / len(trial.ballots))


def mean_outcome(trials: list[Trial], rule: Rule) -> Outcome:
    return Outcome(*map(fmean, zip(*(replay(trial, rule) for trial in trials), strict=True)))


def _rows(trials: list[Trial]) -> Iterator[list[str]]:
    for name, rule in RULES.items():
        yield _row(name, [replay(trial, rule) for trial in trials])
    for votes in (3, 5, 10):
        yield _row(f"Dawid-Skene on {votes} votes", [dawid_skene(trial, votes) for trial in trials])


def _row(name: str, outcomes: list[Outcome]) -> list[str]:
    accuracy = mean_interval(outcome.accuracy for outcome in outcomes)
    assert accuracy
    votes = fmean(outcome.votes for outcome in outcomes)
    margin = "" if accuracy.high is None else f" ± {100 * (accuracy.high - accuracy.value):.1f}"
    return [name, f"{accuracy.value:.1%}{margin}", f"{votes:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="how many draws of gold and vote order")
    seeds = parser.parse_args().seeds
    if seeds < 2:
        parser.error("--seeds must be at least 2")
    if not importlib.util.find_spec("crowdkit"):
        raise SystemExit("The Dawid-Skene rows need Crowd-Kit: pip install crowd-kit")
    truth, ballots = read_snow(data_folder())
    trials = [draw_trial(truth, ballots, seed) for seed in range(seeds)]
    print_table(["Rule", "Accuracy", "Counted votes an item"], _rows(trials))
    ours, majority = mean_outcome(trials, DEFAULT), mean_outcome(trials, MAJORITY_OF_3)
    saved = 1 - ours.votes / majority.votes
    print(f"\nWorkers excluded by gold, on average: {fmean(len(trial.untrusted) for trial in trials):.1f}")
    gain = 100 * (ours.accuracy - majority.accuracy)
    print(f"Default against a majority of 3, both with gold: {gain:+.1f} points, {saved:.1%} fewer votes")
    if gain <= 0 or saved < 0.15:
        raise SystemExit("Missed: the default should be more accurate, with at least 15% fewer votes.")


if __name__ == "__main__":
    main()
