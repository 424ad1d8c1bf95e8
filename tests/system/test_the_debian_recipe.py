"""Runs the blocks of docs/public-server.md, with its paths and ports moved into a folder and onto loopback.

PostgreSQL, Redis, Caddy, git and pip are real. What would change this machine is a stand-in: see `STAND_INS`.
"""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
import requests

from tests.support import needs
from tests.support.driving import browser_session, launch_pilot, work
from tests.support.fixtures import _installed
from tests.support.processes import Process, free_port
from tests.support.servers import ROOT, Api, Postgres, wait_until

SETTINGS, PROGRAMS, ACCOUNTS, SERVICES, LINK, CHECK = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs/public-server.md").read_text(), re.DOTALL
)
FOLDERS = "/opt/retold /var/lib/retold /var/backups/retold /etc/retold /etc/systemd /usr/local/bin"
STAND_INS = {
    "apt-get": '[ "$1" = update ] || { shift 2; dpkg --status "$@" >/dev/null; }',
    "python3": 'mkdir -p "$3/bin"; cp "$SANDBOX/bin/pip" "$SANDBOX/bin/installed" "$3/bin"',
    # The libraries come from the environment of the tests, so that nothing is downloaded.
    "pip": f'{sys.executable} -m pip "$@" -q --no-deps --no-index --no-build-isolation --no-compile -t "$SANDBOX/lib"\n'
    'mv "$(dirname "$0")/installed" "$(dirname "$0")/retold"',
    "installed": f'PYTHONPATH="$SANDBOX/lib" exec {sys.executable} "$SANDBOX/lib/bin/retold" "$@"',
    "useradd": 'mkdir -p "$4"',
    "install": 'exec /usr/bin/install $(echo "$@" | sed -E "s/-[og] retold//")',
    "runuser": 'export PGUSER="$2"; shift 3; exec "$@"',
    "systemctl": 'echo "$@" >> "$SANDBOX/systemctl"',
    "journalctl": 'cat "$SANDBOX/$2.log"',
}


class Machine(ExitStack):
    def __init__(self, folder, postgres, redis):
        super().__init__()
        self.folder, self.url = folder, f"https://localhost:{free_port()}"
        self.swaps = {path: f"{folder}{path}" for path in FOLDERS.split()}
        self.swaps |= {":6379": f":{redis.port}", "8000": str(free_port())}
        for path in ("bin", "etc/systemd/system", "usr/local/bin"):
            (folder / path).mkdir(parents=True)
        for name, script in STAND_INS.items():
            (folder / "bin" / name).write_text(f"#!/bin/sh -e\n{script}\n")
            (folder / "bin" / name).chmod(0o755)
        self.env = {
            "PATH": f"{folder}/bin:{folder}/usr/local/bin:{os.environ['PATH']}",
            **{"HOME": str(folder), "SANDBOX": str(folder), "HOST": self.url.removeprefix("https://") + "/"},
            **{"SOURCE": str(ROOT), "PGHOST": "127.0.0.1", "PGPORT": str(postgres.port), "PGUSER": "retold"},
        }

    def local(self, text):
        """So that a later edit of the recipe cannot reach this machine's own files unnoticed."""
        assert not re.search(r"(?<![\w/])/(etc|opt|srv|usr|var)/", re.sub("|".join(self.swaps), "moved", text))
        return re.sub("|".join(self.swaps), lambda found: self.swaps[found[0]], text)

    def paste(self, block):
        command = ["bash", "-euc", self.local(block)]
        done = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self, name):
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(self.folder / f"{name}.service")
        service = unit["Service"]
        with open(service["EnvironmentFile"]) as file:
            lines = [*file.read().split(), *service.get("Environment", "").split()]
        env = self.env | dict(line.split("=", 1) for line in lines)
        command = shlex.split(service["ExecStart"].replace("$$", "$").replace("%%", "%"))
        process = Process(command, self.folder / f"{name}.log", env=env, cwd="/")
        self.callback(process.kill)
        return process


def test_the_recipe_gives_a_site_behind_https_with_a_backup(tmp_path, redis_server):
    for program in ("caddy", "createdb", "dpkg", "systemd-analyze"):
        if not shutil.which(program):
            needs.missing(program, "the recipe is for Debian, and .ci/run lists the packages")
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    with _installed(Postgres) as postgres, Machine(tmp_path, postgres, redis_server) as machine:
        # As on Debian, the administrator is postgres and there is no role retold yet.
        machine.paste("createuser --superuser postgres; psql -U postgres -c 'ALTER ROLE retold RENAME TO first'")
        assert re.findall(r"^(\w+)=", SETTINGS, re.MULTILINE) == ["HOST", "SOURCE"]
        machine.paste(PROGRAMS + ACCOUNTS + SERVICES)
        secrets = (tmp_path / "etc/retold.env").read_text()
        machine.paste(f"set +e\n{ACCOUNTS}")  # a second time, as after an error
        assert (tmp_path / "etc/retold.env").read_text() == secrets

        for unit in (tmp_path / "etc/systemd/system").iterdir():
            (tmp_path / unit.name).write_text(machine.local(unit.read_text()))
        assert "retold" not in machine.paste("systemd-analyze verify ./*.service ./*.timer 2>&1")

        caddyfile = tmp_path / "opt/retold/source/deploy/Caddyfile"
        loopback = f"admin off\n\tdefault_bind 127.0.0.1\n\thttp_port {free_port()}"
        caddyfile.write_text(caddyfile.read_text().replace("admin off", loopback))
        *services, timer = (tmp_path / "systemctl").read_text().split("enable --now ")[1].split()
        web, *_ = [machine.start(name) for name in services]
        certificate = tmp_path / ".local/share/caddy/pki/authorities/local/root.crt"

        def health():
            try:
                return certificate.exists() and browser_session(str(certificate)).get(f"{machine.url}/healthz").text
            except requests.ConnectionError:
                return None

        web.wait_for(lambda: health() == '{"database": "ok"}', "the site, although its address ends in a slash")
        assert f"{machine.url}/admin/welcome/" in machine.paste(LINK)
        api = Api(f"{machine.url}/api/v1/", machine.paste("retold token researcher").strip())
        api.verify = str(certificate)
        assert work(launch_pilot(api, rounds=1), session=browser_session(str(certificate))) == 3

        backup = machine.start(timer.removesuffix(".timer"))
        wait_until(lambda: not backup.running, 60)
        assert re.search(r"\w{3}\.backup\nAll invariants hold", machine.paste(CHECK))
