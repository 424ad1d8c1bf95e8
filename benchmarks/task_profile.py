"""Cross-validate the task classifier on five public tasks. Exits 1 below Gohsen et al.'s micro-F1 of 0.82.

    python -m benchmarks.task_profile [--per-task 2000] [--write FOLDER]

`--write` keeps the sample as one file a task, for `retold train_profile`.
"""

import argparse
import csv
import gzip
import json
import os
import random
import sys
import time
from pathlib import Path

from scoring.corpus.training import train

TARGET = 0.82
Pairs = list[tuple[str, str]]


def _lines(path: Path) -> list[str]:
    raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return raw.decode().strip("\n").split("\n")


def _aligned(sources: Path, rewrites: list[Path]) -> Pairs:
    return [pair for path in rewrites for pair in zip(_lines(sources), _lines(path), strict=True)]


def read_tasks(data: Path, per_task: int) -> dict[str, Pairs]:
    chance = random.Random(0)
    # The caption files are ordered by length, so each image gives two captions drawn at random.
    images = zip(*(_lines(data / f"captions/val.{n}.en.gz") for n in range(1, 6)), strict=True)
    captions = [(a, b) for a, b in (chance.sample(image, 2) for image in images)]
    with (data / "paradetox/paradetox.tsv").open(newline="", encoding="utf-8") as file:
        styles = [(row["toxic"], row["neutral1"]) for row in csv.DictReader(file, delimiter="\t")]
    premises = [json.loads(line) for name in ("dev", "test") for line in _lines(data / f"scitail/{name}.jsonl")]
    broadcast, news = data / "compression/bcn", data / "compression/google"
    tasks = {
        "captioning": captions,
        "compression": _aligned(broadcast / "input.txt", [broadcast / "gold.1.comp"])
        + _aligned(news / "input.txt", [news / "gold.txt"]),
        "entailment": [(row["sentence1"], row["sentence2"]) for row in premises if row["gold_label"] == "E"],
        "simplification": _aligned(data / "asset/asset.test.orig", sorted(data.glob("asset/*.simp.?"))),
        "style": styles,
    }
    return {task: chance.sample(pairs, min(per_task, len(pairs))) for task, pairs in tasks.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("RETOLD_TEST_DATA", "../shared/data"))
    parser.add_argument("--per-task", type=int, default=2_000)
    parser.add_argument("--write", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"no public data in {options.data}: point RETOLD_TEST_DATA at it")

    tasks = read_tasks(options.data, options.per_task)
    if options.write:
        options.write.mkdir(parents=True, exist_ok=True)
        for task, pairs in tasks.items():
            rows = (json.dumps({"source": a, "paraphrase": b}) + "\n" for a, b in pairs)
            (options.write / f"{task}.jsonl").write_text("".join(rows))
    _, evaluation = train(tasks)
    print(evaluation)
    print(f"At most {options.per_task:,} pairs a task. {time.process_time():.0f} CPU seconds. Target: {TARGET}.")
    return evaluation.micro_f1 < TARGET


if __name__ == "__main__":
    sys.exit(main())
