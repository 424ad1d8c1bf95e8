"""The diversity of real crowd paraphrases of ten intents, by how their prompts were chosen (Larson et al. 2019)."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import scoring
from benchmarks.evidence import data_folder, print_table

ROUNDS = ("same_0", "same_1", "same_2", "random_1", "random_2", "unique_1", "unique_2")


class Figures(NamedTuple):
    """But for `texts`, they are means within an intent."""

    texts: int
    ngram_distance: float
    self_bleu: float
    vocabulary: float


def measure(folder: Path, name: str) -> Figures:
    intents = defaultdict(list)
    for text, intent in json.loads((folder / f"intent_rounds/{name}.json").read_text("utf-8")).items():
        intents[intent].append(text)
    found = [vars(scoring.diversity(texts)) for texts in intents.values()]
    means = (fmean(each[figure] for each in found) for figure in Figures._fields[1:])
    return Figures(sum(map(len, intents.values())), *means)


def main() -> None:
    def row(name: str) -> list[str]:
        texts, distance, self_bleu, vocabulary = measure(data_folder(), name)
        return [f"`{name}`", f"{texts:,}", f"{distance:.3f}", f"{self_bleu:.3f}", f"{vocabulary:.0f}"]

    print_table(["File", "Texts", "N-gram distance", "Self-BLEU", "Vocabulary"], map(row, ROUNDS))


if __name__ == "__main__":
    main()
