"""How blind later rounds are, and what junk costs, with a simulated crowd on a virtual clock."""

import argparse
import logging
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import django

from benchmarks.evidence import print_table

SOURCES, FAILING, WRONG_VOTES = 10, 0.2, 0.05


def _rows(seeds: int) -> Iterator[list[str]]:
    from tests.hits.work.timed_crowd import blind, questions, run
    from tests.support.campaigns import make_campaign

    cases: dict[str, tuple[Callable[..., Any], list[float]]] = {
        "The defaults, 12 people": (make_campaign, [FAILING] * 12),
        "`benchmark`, 12 people": (questions, [FAILING] * 12),
        "The defaults, 6 people": (make_campaign, [FAILING] * 6),
        "The defaults, 5 people and a junk writer": (make_campaign, [1] + [FAILING] * 5),
    }
    for number, (name, (make, junk)) in enumerate(cases.items()):
        shares, finished, most_junk, stopped = [], 0, 0, 0
        for seed in range(seeds):
            campaign = make(SOURCES, slug=f"study-{number}-{seed}")
            people = list(zip(run(campaign, junk, seed, errors=WRONG_VOTES), junk, strict=True))
            unseen, later = blind(campaign)
            shares.append(unseen / later)
            finished += campaign.state == "finished"
            most_junk = max([most_junk, *(worker.sentences.count() for worker, share in people if share == 1)])
            stopped += sum(not worker.may_write for worker, share in people if share < 1)
        span = f"{sum(shares) / seeds:.0%} ({min(shares):.0%} to {max(shares):.0%})"
        yield [name, span, f"{finished} of {seeds}", str(most_junk or "–"), str(stopped)]


def _stopped_careful(people: int, texts: int) -> int:
    """By the rule alone, and at any time: no hard source or lone judge excuses anything."""
    from acquisition.campaigns.writers import credit
    from hits.models import Worker

    chance = random.Random(0)
    records = ([-1 if chance.random() < FAILING else 1 for _ in range(texts)] for _ in range(people))
    return sum(min(credit(steps[:n]) for n in range(texts + 1)) <= Worker.STOPPING_CREDIT for steps in records)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evidence.blind", description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    with tempfile.TemporaryDirectory(prefix="retold-blind-") as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(RETOLD_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="acquisition.config.settings")
        django.setup()
        logging.disable(logging.INFO)
        from django.db import connection

        from acquisition.management.base import migrate

        connection.cursor().execute("PRAGMA synchronous=OFF")
        migrate()
        print(f"{SOURCES} sources. The crowd is simulated.\n")
        print_table(["Crowd", "Blind", "Finished", "Most texts of a junk writer", "Others stopped"], _rows(seeds))
        print(f"\nOf 1,000 careful writers with 30 texts each, {_stopped_careful(1000, 30)} were ever stopped.")


if __name__ == "__main__":
    main()
