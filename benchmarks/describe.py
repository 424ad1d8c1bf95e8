"""Time `retold describe` without the models, and watch its memory. Exits 1 if a target is missed.

    python -m benchmarks.describe [--pairs 100000 300000]

The pairs are MSRP's, repeated, with a new word in every copy so that none is a duplicate. Needs Unix.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from acquisition.describing.pairs import read_folder

SECONDS_PER_PAIR = 120 / 100_000
MAX_BYTES_PER_PAIR = 100  # Holding the texts would take over 300.


def _write(path: Path, msrp: Path, count: int) -> None:
    train, test = read_folder(msrp)
    with path.open("w") as file:
        for number, pair in zip(range(count), itertools.cycle([*train, *(test or ())]), strict=False):
            texts = {"source": f"{pair.source} w{number}", "paraphrase": f"{pair.paraphrase} w{number}"}
            print(json.dumps({**texts, "label": int(bool(pair.label))}), file=file)


def _measure(path: Path, count: int) -> tuple[float, int]:
    """The command's CPU seconds and peak resident bytes."""
    manage = Path(__file__).resolve().parent.parent / "manage.py"
    command = [sys.executable, str(manage), "describe", str(path), "--json", "--no-profile"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        report = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    assert report["pairs"] == count and report["baseline"], report["notes"]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("RETOLD_TEST_DATA", "../shared/data"))
    parser.add_argument("--pairs", type=int, nargs=2, default=[100_000, 300_000], metavar=("FEW", "MANY"))
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"no public data in {options.data}: point RETOLD_TEST_DATA at it")

    slow, peaks = False, []
    with tempfile.TemporaryDirectory() as folder:
        for count in options.pairs:
            path = Path(folder, "pairs.jsonl")
            _write(path, options.data / "msrp", count)
            seconds, peak = _measure(path, count)
            print(f"{count:,} pairs: {seconds:.0f} CPU seconds, peak memory {peak / 1e6:.0f} MB", flush=True)
            slow |= seconds > count * SECONDS_PER_PAIR
            peaks.append(peak)
    growth = (peaks[1] - peaks[0]) / (options.pairs[1] - options.pairs[0])
    print(f"Each further pair adds {growth:.0f} bytes. Targets: {MAX_BYTES_PER_PAIR} bytes, 120 s per 100,000.")
    return slow or growth > MAX_BYTES_PER_PAIR


if __name__ == "__main__":
    sys.exit(main())
