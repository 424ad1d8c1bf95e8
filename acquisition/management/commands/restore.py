import shutil
import sys
import tempfile
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from acquisition import backup
from acquisition.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Load a backup into an empty installation, on SQLite or PostgreSQL."
    migrates = False  # it first needs the schema that the backup had

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="what `retold backup` wrote, or - for standard input")

    def handle(self, file: str, **options: Any) -> None:
        try:
            with tempfile.TemporaryFile() if file == "-" else open(file, "rb") as content:
                if file == "-":
                    shutil.copyfileobj(sys.stdin.buffer, content)
                content.seek(0)
                restored = backup.restore(content)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from None
        self.stdout.write(f"Restored {restored.rows:,} rows, as they were on {restored.made_at:%d %B %Y at %H:%M} UTC.")
        self.stdout.write(
            "Work and downloads go on. Each study pays nobody and calls nobody until an editor confirms the restore on "
            "its page. Erasures, changes of password and removals of access since that date must be made again."
        )
        if not restored.same_key:
            self.stdout.write(
                "This installation has another secret key, so it cannot read stored Prolific tokens, writers' keys "
                "and webhooks' secrets, or tell who erased people were and whether Prolific has paid them. Set "
                "RETOLD_SECRET_KEY to the old key before you confirm. If it is lost, enter the secrets again."
            )
