import os
import subprocess
import sys

import pytest

from tests.support.servers import ROOT, fill


def run(name, data_dir, database_url):
    fill(database_url, data_dir)
    env = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "acquisition.config.settings",
        "RETOLD_DATA_DIR": str(data_dir),
        "DATABASE_URL": database_url,
    }
    command = [sys.executable, "-m", "tests.system.races", name]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-5000:]


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_submit_against_expiry_and_distrust_two_reconcilers_and_the_last_seat(database, request, tmp_path):
    run(
        "with_the_lock",
        tmp_path,
        request.getfixturevalue("postgres").create_database() if database == "postgres" else "",
    )


def test_control_without_the_lock_two_people_get_the_last_seat(postgres, tmp_path):
    run("without_the_lock", tmp_path, postgres.create_database())
