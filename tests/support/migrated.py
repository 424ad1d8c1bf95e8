"""Empty databases that are already migrated. Migrating takes several seconds, and copying the result takes none.

The originals are made by `retold migrate`, and kept in .pytest_cache until a migration or Django changes.
"""

import fcntl
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import django
import psycopg2

ROOT = Path(__file__).resolve().parents[2]


def fill_sqlite(file: Path) -> None:
    """Put a migrated database here, unless there is one."""

    def make(original: Path) -> None:
        _migrate(original.parent, "")
        with closing(sqlite3.connect(original.with_name("retold.sqlite3"))) as database:
            database.execute("VACUUM INTO ?", [str(original)])

    if not file.exists():
        shutil.copyfile(_kept("sqlite", make), file)


def fill_postgres(url: str, programs: Path) -> None:
    """Give this database its tables, unless it has some. `programs` is the folder of psql and pg_dump."""

    def make(original: Path) -> None:
        _migrate(original.parent, url)
        subprocess.run([programs / "pg_dump", "--no-owner", "--no-privileges", "--file", original, url], check=True)

    with closing(psycopg2.connect(url)) as connection:
        version = connection.server_version
    if _is_empty(url):
        dump = _kept(f"postgres-{version}", make)
        if _is_empty(url):  # or it was the original
            options = ["--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction"]
            subprocess.run([programs / "psql", *options, "--file", dump, url], check=True, stdout=subprocess.DEVNULL)


def _is_empty(url: str) -> bool:
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_tables WHERE schemaname = 'public'")
        return not cursor.rowcount


def _migrate(data_dir: Path, url: str) -> None:
    env = os.environ | {"RETOLD_DATA_DIR": str(data_dir), "DATABASE_URL": url}
    subprocess.run(
        [sys.executable, ROOT / "manage.py", "migrate", "--verbosity=0", "--skip-checks"], env=env, check=True
    )


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    """The file that `make` writes. One process makes it, and the others wait."""
    digest = hashlib.sha256(django.__version__.encode())
    for source in sorted(ROOT.glob("*/migrations/*.py")):
        digest.update(source.name.encode() + source.read_bytes())
    folder = ROOT / ".pytest_cache" / "migrated"
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}-{digest.hexdigest()[:16]}"
    with (folder / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not file.exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                make(Path(scratch, name))
                Path(scratch, name).rename(file)
    return file
