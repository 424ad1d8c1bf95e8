import random
from argparse import ArgumentParser
from dataclasses import fields
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from acquisition.management import reading_flags
from acquisition.management.base import DatabaseCommand, find_campaign
from acquisition.reading import read_options, read_pairs
from acquisition.simulation.crowd import Mix, simulate


class Command(DatabaseCommand):
    help = "Work through a campaign with a simulated crowd. What it writes is marked as simulated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--replay", metavar="FILE", help="pairs of source and human rewrite, to use before rules")
        reading_flags.add_flags(parser)
        for field in fields(Mix):
            flag = "--" + field.name.replace("_", "-")
            parser.add_argument(flag, type=int, default=field.default, metavar="N", help=field.metadata["help"])

    def handle(self, slug: str, seed: int, replay: str | None, **options: Any) -> None:
        rewrites: dict[str, list[str]] = {}
        if replay:
            for pair in read_pairs(replay, labelled=False, **read_options.given(options, read_options.PAIRS)):
                rewrites.setdefault(pair.source, []).append(pair.paraphrase)
        chance = random.Random(seed)
        for texts in rewrites.values():
            chance.shuffle(texts)
        mix = Mix(**{field.name: options[field.name] for field in fields(Mix)})
        outcome = simulate(find_campaign(slug), mix, seed=seed, rewrites=rewrites, drain=not settings.REDIS_URL)
        self.stdout.write(
            f"Simulated: {outcome.tasks} tasks by {outcome.workers} workers, {outcome.excluded} excluded."
        )
        if outcome.state == "running":
            raise CommandError("The campaign stalled: what is left needs other people. Run it again to bring more.")
        self.stdout.write(f"The campaign is {outcome.state}.")
