import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection

from acquisition import backup
from acquisition.backup import file_format
from acquisition.management.base import DatabaseCommand
from acquisition.management.output_files import replacing


class Command(DatabaseCommand):
    help = "Write the whole installation, but for its secret key, to one file. Safe while the site runs."
    migrates = False  # a backup is taken before an upgrade, and changes nothing

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="where to write it, or - for standard output")

    def handle(self, file: str, **options: Any) -> None:
        try:
            if file == "-":
                backup.save(sys.stdout.buffer)
            else:
                rows, database = _save_as(Path(file).resolve()), connection.settings_dict["NAME"]
                self.stdout.write(f"Saved {rows:,} rows of the database {database} to {file}.")
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None


def _save_as(path: Path) -> int:
    if path.exists() and not _replaceable(path):
        raise CommandError(f"{path} exists and is not a backup, so it is left alone. Choose another name.")
    with replacing(path, 0o600) as file:
        return backup.save(file)


def _replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not path.stat().st_size or file_format.read_header(file) is not None
