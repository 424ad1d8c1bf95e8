"""Measure the memory and CPU time of `retold export --format release` on PostgreSQL, at several sizes."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.servers import Postgres

_FILL = "from benchmarks.filling import fill; print(fill('large', {}).sentences.count())"
_MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]


def measure(sources: int, database: str, folder: Path) -> str:
    env = os.environ | {"DATABASE_URL": database, "RETOLD_DATA_DIR": str(folder), "REDIS_URL": ""}
    subprocess.run([*_MANAGE, "migrate", "-v0"], env=env, check=True)
    paraphrases = int(subprocess.check_output([*_MANAGE, "shell", "-v0", "-c", _FILL.format(sources)], env=env))
    # A process of its own, whose peak is the export's alone.
    export = os.posix_spawn(sys.executable, [*_MANAGE, "export", "large", "-o", str(folder / "release.zip")], env)
    _, status, usage = os.wait4(export, 0)
    if status:
        raise SystemExit("The export failed.")
    seconds = usage.ru_utime + usage.ru_stime
    return f"{paraphrases:,} paraphrases: {usage.ru_maxrss / 1024:.0f} MB at most, {seconds:.1f} s of CPU time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, nargs="+", default=[2_000, 20_000], help="multiples of 10")
    sizes = parser.parse_args().sources
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        for sources in sizes:
            print(measure(sources, postgres.create_database(), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
