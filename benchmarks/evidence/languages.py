"""The meaning check in other languages, on the STS benchmark's machine translations."""

import argparse
import csv
from pathlib import Path

from benchmarks.evidence import data_folder, print_table
from benchmarks.evidence.meaning import Labelled, auc
from scoring import meaning

BAD_PAIRS = 30


def sts(folder: Path, language: str, rows: int | None) -> Labelled:
    """Similarity of 4.8 and above, against the first pairs of 3 to 4. Translation has made some pairs identical."""
    with (folder / f"stsb/stsb-{language}-dev.csv").open(encoding="utf-8", newline="") as file:
        found = [((a, b), float(score)) for a, b, score in list(csv.reader(file))[:rows] if a != b]
    bad = [pair for pair, score in found if 3 <= score <= 4]
    return Labelled([pair for pair, score in found if score >= 4.8], bad[:BAD_PAIRS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="LANGUAGE[:ROWS]", help="such as de, or de:200 for its first rows")
    table = []
    for language, _, rows in (given.partition(":") for given in parser.parse_args().sets):
        labelled = sts(data_folder(), language, int(rows) if rows else None)
        for name in (meaning.DEFAULT_MODEL, meaning.MULTILINGUAL):
            good, bad = map(meaning.load(name).scores, labelled)
            for below in dict.fromkeys([meaning.THRESHOLD, meaning.threshold(name)]):
                flags = [f"{sum(score < below for score in scores)} of {len(scores)}" for scores in (bad, good)]
                table.append([language, Path(name).name, f"{below:g}", *flags, f"{auc(good, bad):.2f}"])
    print_table(["Language", "Model", "Flagged below", "Bad pairs flagged", "Good pairs flagged", "AUC"], table)


if __name__ == "__main__":
    main()
