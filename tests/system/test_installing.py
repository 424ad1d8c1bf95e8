import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import needs
from tests.support.driving import browser_session, launch_pilot, work
from tests.support.processes import Process
from tests.support.servers import ROOT, Api, answers, free_port

# The libraries come from the environment of the tests, so that nothing is downloaded.
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", *args, *OFFLINE], check=True)


def built_wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("retold-*.whl"))


def repository(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    return f"git+file://{ROOT}"


@pytest.mark.parametrize("source", [built_wheel, repository])
def test_an_installed_copy_runs_a_pilot_outside_the_checkout(tmp_path, source):
    needs.need_module("hatchling", "test")
    installed, port = tmp_path / "installed", free_port()
    pip("install", source(tmp_path), "--no-compile", "--target", installed)
    assert {path.parent.name for path in installed.glob("*/__init__.py")} == {"acquisition", "hits", "scoring"}
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed), "RETOLD_DATA_DIR": "data"}}
    retold, url = [sys.executable, installed / "bin" / "retold"], f"http://127.0.0.1:{port}"
    site = Process([*retold, "serve", "--port", port, "--workers", 1], tmp_path / "log", **options)
    try:
        site.wait_for(lambda: answers(f"{url}/healthz"), "the installed site")
        api = Api(f"{url}/api/v1/", subprocess.check_output([*retold, "token", "ada"], text=True, **options).strip())
        assert work(launch_pilot(api)) == 9
        assert len(api.get("campaigns/pilot/corpus.jsonl").text.splitlines()) == 3
        for path in ("/static/hits/worker.css", "/static/acquisition/admin.css", "/admin/login/"):
            assert browser_session().get(url + path).status_code == 200
    finally:
        site.kill()


def test_the_lock_meets_every_range_and_names_no_registry():
    lock = (ROOT / "requirements.txt").read_text()
    pins = [Requirement(line) for line in lock.splitlines() if line[:1].isalnum()]
    versions = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in pins}
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier, "run `make lock`"
    assert "://" not in lock and "torch" not in versions
