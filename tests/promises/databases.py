"""Keeping a release's database as files, and putting it back as it would be found before an upgrade."""

import gzip
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from tests.promises.stored_data import run
from tests.support.servers import Postgres, Site

_FILE = "retold.sqlite3"
# The release's own backup moves the rows to PostgreSQL, with none of the tables left out.
_WHOLE = "from acquisition.backup import layout; layout.LEFT_OUT.clear(); "
_COMMAND = "from django.core.management import call_command; call_command({!r}, {!r})"


def keep(site, folder):
    """`site` runs the release's code on SQLite."""
    with closing(sqlite3.connect(site.data_dir / _FILE)) as live, tempfile.TemporaryDirectory() as scratch:
        live.execute("VACUUM INTO ?", [f"{scratch}/copy"])
        (folder / "sqlite.db.gz").write_bytes(gzip.compress(Path(scratch, "copy").read_bytes()))
        run(site, "shell", "-c", _WHOLE + _COMMAND.format("backup", f"{scratch}/whole"))
        with Postgres() as postgres:
            url = postgres.create_database()
            other = Site(f"{scratch}/site", url, env=site.env | {"DATABASE_URL": url}, code=site.code)
            run(other, "shell", "-c", _WHOLE + _COMMAND.format("restore", f"{scratch}/whole"))
            dump = subprocess.check_output([postgres.program("pg_dump"), "--no-owner", "--no-privileges", url])
    # Only the newest versions of psql know the commands \restrict and \unrestrict.
    lines = (line for line in dump.splitlines(keepends=True) if not line.startswith((b"\\restrict", b"\\unrestrict")))
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(b"".join(lines)))


def put_back(folder, site, postgres):
    if site.database_url:
        command = [postgres.program("psql"), "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", site.database_url]
        dump = gzip.decompress((folder / "postgres.sql.gz").read_bytes())
        subprocess.run(command, input=dump, check=True, stdout=subprocess.DEVNULL)
    else:
        (site.data_dir / _FILE).write_bytes(gzip.decompress((folder / "sqlite.db.gz").read_bytes()))
