"""Compare the meaning check with human judgements, and time it on one core. Exits 1 if a target is missed."""

import argparse
import csv
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.evidence import asset_rewrites, data_folder, print_table, read_tsv
from scoring import divergence, meaning, tokenize

Pair = tuple[str, str]
Scorer = Callable[[list[Pair]], list[float]]

PAWS_SAMPLE = 1000


class Labelled(NamedTuple):
    good: list[Pair]
    bad: list[Pair]


def table_2(folder: Path) -> Labelled:
    """The paper's good rows, against rows 10 to 14, which drop information."""
    rows = read_tsv(folder / "negri_table2.tsv")
    return Labelled(
        [(row["source"], row["paraphrase"]) for row in rows if row["expert_verdict"] == "GOOD"],
        [(row["source"], row["paraphrase"]) for row in rows if int(row["n"]) >= 10],
    )


def asset_ratings(folder: Path) -> Labelled:
    """System outputs with a mean meaning rating of 80 or more, against the rest."""
    ratings = defaultdict(list)
    with (folder / "asset/human_ratings.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["aspect"] == "meaning":
                ratings[row["original"], row["simplification"]].append(float(row["rating"]))
    good = [pair for pair, given in ratings.items() if fmean(given) >= 80]
    return Labelled(good, [pair for pair in ratings if pair not in good])


def sts(folder: Path) -> Labelled:
    """Similarity of 4.8 and above, against 3 to 4."""
    with (folder / "stsb/stsb-en-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = [((first, second), float(score)) for first, second, score in csv.reader(file)]
    return Labelled([pair for pair, score in rows if score >= 4.8], [pair for pair, score in rows if 3 <= score <= 4])


def paws(folder: Path) -> Labelled:
    rows = random.Random(0).sample(read_tsv(folder / "paws/dev.tsv"), PAWS_SAMPLE)
    return Labelled(
        *([(row["sentence1"], row["sentence2"]) for row in rows if row["label"] == label] for label in "10")
    )


def auc(good: list[float], bad: list[float]) -> float:
    """The chance that a good pair outscores a bad one. A tie counts half."""
    return fmean((high > low) + (high == low) / 2 for high in good for low in bad)


def jaccard(pairs: list[Pair]) -> list[float]:
    """The baseline that needs no model: shared words over all the words of a pair."""
    words = [(set(tokenize(source)), set(tokenize(paraphrase))) for source, paraphrase in pairs]
    return [len(first & second) / len(first | second) for first, second in words]


def pick(source: str, rewrites: list[str], scorer: Scorer | None = None) -> str:
    """The rewrite with the highest PINC. With a scorer, flagged rewrites rank behind the others."""
    ranked = sorted(rewrites, key=lambda rewrite: -divergence(source, rewrite).pinc)
    passing = (text for text in ranked if not scorer or scorer([(source, text)])[0] >= meaning.THRESHOLD)
    return next(passing, ranked[0])


def _flagged(scores: list[float]) -> int:
    return sum(score < meaning.THRESHOLD for score in scores)


def _judgement_rows(folder: Path, scorer: Scorer, missed: list[str]) -> Iterator[list[str]]:
    sets = {"The paper's Table 2": table_2, "ASSET meaning ratings": asset_ratings, "STS": sts, "PAWS": paws}
    for name, read in sets.items():
        labelled = read(folder)
        good, bad = map(scorer, labelled)
        area = auc(good, bad)
        if read is table_2 and (_flagged(good) or _flagged(bad) < len(bad)):
            missed.append("flag every omission in Table 2 and no good row")
        if read is asset_ratings and round(area, 3) < 0.875:
            missed.append("reach an AUC of 0.875 on the ASSET ratings")
        flags = [f"{_flagged(scores)} of {len(scores)}" for scores in (bad, good)]
        yield [name, *flags, f"{area:.3f}", f"{auc(*map(jaccard, labelled)):.3f}"]


def _selection_rows(sentences: list[tuple[str, list[str]]], scorer: Scorer) -> Iterator[list[str]]:
    choices = {
        "All rewrites": [(source, text) for source, rewrites in sentences for text in rewrites],
        "Highest PINC": [(source, pick(source, rewrites)) for source, rewrites in sentences],
        "Highest PINC, flagged rewrites last": [
            (source, pick(source, rewrites, scorer)) for source, rewrites in sentences
        ],
    }
    for name, pairs in choices.items():
        length = fmean(len(tokenize(text)) / len(tokenize(source)) for source, text in pairs)
        yield [name, f"{fmean(divergence(*pair).pinc for pair in pairs):.2f}", f"{length:.0%}"]


def _pairs_a_second(pairs: list[Pair], scorer: Scorer) -> float:
    started = time.process_time()
    scorer(pairs)
    return len(pairs) / (time.process_time() - started)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    folder = data_folder()
    try:
        model = meaning.load()
    except meaning.MeaningUnavailable as error:
        raise SystemExit(str(error)) from error
    import torch

    torch.set_num_threads(1)
    print(f"{model.signature}, flagged below {meaning.THRESHOLD}\n")
    missed: list[str] = []
    header = ["Data", "Bad pairs flagged", "Good pairs flagged", "AUC", "AUC of Jaccard"]
    print_table(header, _judgement_rows(folder, model.scores, missed))
    print()
    sentences = asset_rewrites(folder)
    print_table(["ASSET rewrites", "PINC", "Length kept"], _selection_rows(sentences, model.scores))
    speed = _pairs_a_second([(source, rewrites[0]) for source, rewrites in sentences[:100]], model.scores)
    print(f"\n{speed:.1f} ASSET pairs a second of CPU time, on one core")
    if speed < 5:
        missed.append("score 5 pairs a second")
    if missed:
        raise SystemExit(f"Missed: the check should {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
