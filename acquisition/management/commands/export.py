import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from acquisition import release
from acquisition.campaigns import exports
from acquisition.management._files import replacing
from acquisition.management.base import DatabaseCommand, find_campaign

FORMATS = {"jsonl": "corpus.jsonl", "csv": "corpus.csv", "votes": "votes.jsonl", "release": "release.zip"}
FORMATS |= {"parquet": "corpus.parquet", "rasa": "nlu.yml", "conll": "corpus.conll", "benchmark": "benchmark.jsonl"}
ENDINGS = {"votes.jsonl": "votes", ".csv": "csv", ".zip": "release"}
ENDINGS |= {".parquet": "parquet", ".yml": "rasa", ".yaml": "rasa", ".conll": "conll"}
NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv")


def _format_of(output: Path | None) -> str:
    name = output.name.lower() if output else ""
    if name.endswith(NOT_WRITTEN):
        raise CommandError(f"Retold does not write files like {name}. A name that ends in .csv opens in a spreadsheet.")
    return next((chosen for ending, chosen in ENDINGS.items() if name.endswith(ending)), "jsonl")


class Command(DatabaseCommand):
    help = "Write a campaign's corpus, votes or release to standard output or a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("-o", "--output", type=Path, help="the file to write")
        parser.add_argument("--format", choices=FORMATS, help="default: from the file's ending, else jsonl")
        parser.add_argument("--include", choices=["accepted", "all"], default="accepted")
        parser.add_argument("--origin", choices=["people", "all"], default="people", help="all adds machines' rows")

    def handle(self, slug: str, output: Path | None, include: str, **options: Any) -> None:
        chosen = options["format"] or _format_of(output)
        campaign = find_campaign(slug)
        if chosen == "parquet" and output is None and sys.stdout.isatty():
            raise CommandError("Parquet is not text. Name a file with --output.")
        if chosen != "release":
            machines = options.get("origin") == "all"
            content = exports.campaign_file(campaign, FORMATS[chosen], everything=include == "all", machines=machines)
        elif output is None and sys.stdout.isatty():
            raise CommandError("A release is a zip file. Name it with --output.")
        else:
            content = release.build(campaign)
        if output is None:
            sys.stdout.buffer.writelines(content)
            return
        try:
            with replacing(output) as file:
                file.writelines(content)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from None
