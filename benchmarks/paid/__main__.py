"""Run whole paid studies with a simulated crowd, through the real pages and the Prolific stand-in."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.evidence import print_table
from benchmarks.paid.child import Child

Figures = dict[str, Any]
CASES: dict[str, dict[str, Any]] = {
    "standard": {"preset": None, "returning": False},
    "paid": {"preset": "paid", "returning": False},
    "returning": {"preset": "paid", "returning": True},
}
PAID_SECONDS = 20 * 60  # of every sitting, however short


def study(**options: Any) -> Figures:
    with tempfile.TemporaryDirectory(prefix="retold-paid-") as folder:
        return Child(folder).run("study.run", **options)


def _row(name: str, runs: list[Figures]) -> list[str]:
    def total(key: str) -> float:
        return sum(run[key] for run in runs)

    each = [PAID_SECONDS * run["sittings"] / run["good"] for run in runs]
    costs, (low, high) = [run["cost"] for run in runs], runs[0]["estimate"]
    return [
        name,
        f"{PAID_SECONDS * total('sittings') / total('good'):.0f} ({min(each):.0f} to {max(each):.0f})",
        f"{1 - total('good') / total('accepted'):.1%}",
        f"{total('blind') / total('later_rounds'):.1%}",
        f"{max(run['longest'] for run in runs):.1f}",
        f"{total('returning') / len(runs):.0%}",
        f"{min(costs):.0f} to {max(costs):.0f}",
        f"{runs[0]['likely']:.0f} ({low:.0f} to {high:.0f})",
        f"{max((run['likely'] / run['cost'] - 1 for run in runs), key=abs):+.0%}",
        f"{sum(map(_went_well, runs))} of {len(runs)} ({total('killed')} killed)",
    ]


def _went_well(run: Figures) -> bool:
    low, high = run["estimate"]
    agree = abs(run["cost"] - float(run["cost_on_prolific"])) < 0.01
    return run["finished"] and not run["later_actions"] and agree and low <= run["cost"] <= high


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paid", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--seeds", type=int, default=5, help="the server is killed in every second one")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--texts", choices=["short", "long"], default="", help="and task times follow their length")
    parser.add_argument("--arrivals", type=int, default=10, help="seconds between two people who take a place")
    parser.add_argument("--sources", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1, help="studies at once")
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"there is no case {min(unknown)!r}")
    rows = []
    for name in options.cases or CASES:
        with ThreadPoolExecutor(options.jobs) as pool:
            started = [
                pool.submit(
                    study,
                    sources=options.sources,
                    seed=seed,
                    kill=seed % 2 == 1,
                    texts=options.texts,
                    arrivals=options.arrivals,
                    **CASES[name],
                )
                for seed in range(options.first_seed, options.first_seed + options.seeds)
            ]
        runs = [each.result() for each in started]
        for run in runs:
            print(name, json.dumps(run | {"ends": Counter(run["ends"])}), file=sys.stderr, flush=True)
        rows.append(_row(name, runs))
    print(f"{options.seeds} seeds of {options.sources} sources. The crowd is simulated.\n")
    columns = ["Settings", "Paid seconds a good paraphrase", "Faulty", "Blind", "Longest sitting, minutes", "Returning"]
    print_table(
        [*columns, "Cost, USD", "Launch check", "Worst error of the likely price", "Finished alone, within that range"],
        rows,
    )


if __name__ == "__main__":
    main()
