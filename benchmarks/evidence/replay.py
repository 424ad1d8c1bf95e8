"""Run the paper's pipeline and ours on ASSET's replayed rewrites, with simulated judges, in a throwaway database."""

import argparse
import logging
import os
import tempfile
from collections.abc import Sequence
from typing import cast

import django

from benchmarks.evidence import asset_rewrites, data_folder, print_table
from scoring import meaning
from scoring.intervals import Interval, mean_interval

COLUMNS = {  # a title, and the scale and places of its figure
    "Paid tasks a source": (1, 1),
    "Accepted a source": (1, 2),
    "PINC": (1, 3),
    "Length kept, %": (100, 1),
    "PINC of the pick": (1, 3),
    "Length kept by the pick, %": (100, 1),
}


def _cell(values: Sequence[float], scale: int, places: int) -> str:
    mean, _, high = cast(Interval, mean_interval(value * scale for value in values))
    return f"{mean:.{places}f}" + ("" if high is None else f" ± {high - mean:.{places}f}")


def _compare(seeds: int, size: int, with_model: bool) -> None:
    from acquisition.management.base import migrate
    from benchmarks.evidence import pipelines

    migrate()
    sentences = asset_rewrites(data_folder())
    samples = [pipelines.draw(sentences, size, seed) for seed in range(seeds)]

    def row(name: str) -> list[str]:
        outcomes = [pipelines.run(pipelines.PIPELINES[name], sample, seed) for seed, sample in enumerate(samples)]
        figures = zip(zip(*outcomes, strict=True), COLUMNS.values(), strict=True)
        return [name, *(_cell(values, *form) for values, form in figures)]

    names = [name for name, values in pipelines.PIPELINES.items() if with_model or not values.get("meaning_check")]
    print(f"{seeds} seeds of {len(samples[0])} sources, with 95% intervals over seeds. The judges are simulated.\n")
    print_table(["Pipeline", *COLUMNS], map(row, names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sources", type=int, default=30, help="drawn for each seed")
    parser.add_argument("--no-model", action="store_true", help="leave out the pipeline with the meaning check")
    options = parser.parse_args()
    if options.seeds < 2 or options.sources < 5:
        parser.error("it takes at least 2 seeds and 5 sources")
    if not options.no_model:
        try:
            meaning.load()
        except meaning.MeaningUnavailable as error:
            raise SystemExit(f"{error} Or pass --no-model.") from error
    with tempfile.TemporaryDirectory(prefix="retold-replay-") as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(RETOLD_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="acquisition.config.settings")
        django.setup()
        logging.disable(logging.INFO)
        _compare(options.seeds, options.sources, not options.no_model)


if __name__ == "__main__":
    main()
