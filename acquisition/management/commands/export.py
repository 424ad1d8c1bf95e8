import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from acquisition import exports
from acquisition.management.base import DatabaseCommand, find_campaign

FORMATS = {"jsonl": "corpus.jsonl", "csv": "corpus.csv", "votes": "votes.jsonl"}


class Command(DatabaseCommand):
    help = "Write a campaign's corpus to standard output or a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("-o", "--output", type=Path, help="the file to write")
        parser.add_argument("--format", choices=FORMATS, help="default: from the file's ending, else jsonl")
        parser.add_argument("--include", choices=["accepted", "all"], default="accepted")

    def handle(self, slug: str, output: Path | None, include: str, **options: Any) -> None:
        chosen = options["format"] or (output.suffix[1:].lower() if output else "")
        name = FORMATS.get(chosen, "corpus.jsonl")
        content = exports.campaign_file(find_campaign(slug), name, everything=include == "all")
        if output is None:
            sys.stdout.buffer.writelines(content)
            return
        try:
            with output.open("wb") as file:
                file.writelines(content)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from None
