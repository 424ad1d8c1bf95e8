"""Measure the running site on throwaway servers. docs/internals/performance.md has the methods and figures."""

import argparse

from benchmarks import chains, deletion, latency, neighbours, sizes, throughput
from tests.support.servers import Postgres

BENCHMARKS = {
    "throughput": throughput.measure,
    "veteran": latency.veteran,
    "crowds": latency.crowds,
    "stalls": neighbours.stalls,
    "prolific": neighbours.prolific,
    "model": neighbours.model,
    "deletion": deletion.run,
    "chains": chains.measure,
    "imports": sizes.imports,
    "exports": sizes.exports,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)!r}")
    for name in names:
        print(f"# {name}", flush=True)
        with Postgres(durable=True) as postgres:
            for line in BENCHMARKS[name](postgres):
                print(line, flush=True)


if __name__ == "__main__":
    main()
