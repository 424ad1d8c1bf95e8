"""The `retold` command."""

import gc
import os
import secrets
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

FILE_COMMANDS = {"score", "describe"}


def main() -> None:
    gc.set_threshold(20_000)  # at Python's 700, loading Django and migrating spend much of their time collecting
    os.environ["DJANGO_SETTINGS_MODULE"] = "acquisition.config.settings"
    if FILE_COMMANDS.intersection(sys.argv[1:2]):
        # These sign nothing, so they need no data folder to keep a key in.
        os.environ.setdefault("RETOLD_SECRET_KEY", secrets.token_urlsafe())
    try:
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Retold cannot start: {error}")
    execute_from_command_line(sys.argv)
