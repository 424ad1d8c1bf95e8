import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from acquisition.exports.formats import Format
from acquisition.management.base import DatabaseCommand, find_campaign
from acquisition.management.output_files import replacing
from acquisition.models import Sentence
from acquisition.release.formats import FORMATS

BY_SHORT_NAME = {each.short: each for each in FORMATS.values()}
NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv", ".gz")


def _format_of(output: Path | None, slug: str) -> Format:
    """By the name of a download, which may follow a prefix as in bridges-votes.jsonl, or else by its ending."""
    name = output.name.lower() if output else ""
    matches = [each for each in FORMATS.values() if name.endswith(each.file)]
    matches += [each for each in FORMATS.values() if name.endswith(each.endings)]
    if not matches and name.endswith(NOT_WRITTEN):
        raise CommandError(f"Retold does not write files like {name}. A name that ends in .csv opens in a spreadsheet.")
    if name.endswith("campaign.json"):
        raise CommandError("A campaign file comes from Set-up, or over REST. For the corpus, give --format jsonl.")
    found = matches[0] if matches else BY_SHORT_NAME["jsonl"]
    stem = Path(name).stem
    meant = [each.file for each in FORMATS.values() if Path(each.file).stem == stem]
    if meant and found.file not in meant and stem not in ("corpus", slug.lower()):  # such as votes.csv
        raise CommandError(f"{name} would hold {found.file}. Name it {meant[0]}, or give --format {found.short}.")
    return found


class Command(DatabaseCommand):
    help = "Write a campaign's corpus, votes or release to standard output or a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("-o", "--output", type=Path, help="the file to write")
        parser.add_argument("--format", choices=BY_SHORT_NAME, help="default: from the file's name, else jsonl")
        parser.add_argument("--include", choices=["accepted", "all"], default="accepted")
        parser.add_argument("--origin", choices=["people", "all"], default="", help="all adds machines' rows")
        parser.add_argument("--entry", choices=Sentence.Entry.values, help="only the paraphrases entered in this way")

    def handle(self, slug: str, output: Path | None, include: str, origin: str, **options: Any) -> None:
        chosen = BY_SHORT_NAME.get(options["format"]) or _format_of(output, slug)
        campaign = find_campaign(slug)
        if output is None and not chosen.is_text and sys.stdout.isatty():
            raise CommandError(f"{chosen.file} is not text. Name a file with --output.")
        content = chosen.write(campaign, include=include, origin=origin, entry=options["entry"] or "")
        if output is None:
            sys.stdout.buffer.writelines(content)
            return
        try:
            with replacing(output) as file:
                file.writelines(content)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from None
