"""No Docker engine is needed: the file's commands run as local processes, on loopback ports."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests
import yaml

from tests.support import needs, stalling
from tests.support.driving import browser_session, launch_pilot, work
from tests.support.processes import Process
from tests.support.servers import ROOT, Api, free_port

SECRETS = {"POSTGRES_PASSWORD": secrets.token_hex(), "RETOLD_SECRET_KEY": secrets.token_hex()}


def need(program, package):
    if not shutil.which(program):
        needs.missing(program, f"apt-get install {package}")


def compose_config(folder, env):
    need("docker-compose", "docker-compose")
    command = ["docker-compose", "--env-file", folder / ".env", "--profile", "https", "config"]
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in env.items()))
    return subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(tmp_path, name):
    done = compose_config(tmp_path, {other: value for other, value in SECRETS.items() if other != name})
    assert done.returncode and "set it in .env" in done.stderr


def test_the_extras_and_the_model_come_from_the_env_file(tmp_path):
    given = {"RETOLD_EXTRAS": "[meaning]", "RETOLD_MEANING_MODEL": "some/model"}
    services = yaml.safe_load(compose_config(tmp_path, SECRETS | given).stdout)["services"]
    for service in (services["web"], services["worker"]):
        assert service["build"]["args"] == {"EXTRAS": "[meaning]"}
        assert service["environment"]["RETOLD_MEANING_MODEL"] == "some/model"
        assert {"EMAIL_URL", "RETOLD_OUTBOUND_ALLOW"} <= service["environment"].keys()


class Stack(ExitStack):
    """The services of the compose file, with its host names, ports and paths swapped for local ones."""

    def __init__(self, folder, database_url):
        super().__init__()
        self.folder, self.url = folder, f"https://localhost:{free_port()}"
        done = compose_config(folder, SECRETS | {"RETOLD_BASE_URL": f"{self.url}/"})
        assert done.returncode == 0, done.stderr
        self.services = yaml.safe_load(done.stdout)["services"]
        self.swaps = {
            f"postgresql://retold:{SECRETS['POSTGRES_PASSWORD']}@postgres:5432/retold": database_url,
            "redis://redis:": "redis://127.0.0.1:",
            "web:": "127.0.0.1:",
            "0.0.0.0": "127.0.0.1",
            "/etc/caddy": str(folder),
            "/data": str(folder / "data"),
            "/tmp/heartbeat": str(folder / "heartbeat"),
            "6379": str(free_port()),
            "8000": str(free_port()),
        }
        self.programs = {
            "retold": [sys.executable, ROOT / "manage.py"],
            "python": [sys.executable],
        }

    def local(self, text):
        pattern = "|".join(rf"\b{old}\b" if old.isdigit() else re.escape(old) for old in self.swaps)
        return re.sub(pattern, lambda found: self.swaps[found[0]], text)

    def options(self, name, command):
        env = {key: self.local(value) for key, value in self.services[name].get("environment", {}).items()}
        env |= {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        program, *rest = command
        return [*self.programs.get(program, [program]), *map(self.local, rest)], {"env": env, "cwd": self.folder}

    def run(self, name, command):
        args, options = self.options(name, command)
        return subprocess.run(args, capture_output=True, text=True, **options)

    def healthy(self, name):
        return self.run(name, self.services[name]["healthcheck"]["test"][1:]).returncode == 0

    def start(self, name, *more):
        args, options = self.options(name, [*self.services[name].get("command", []), *more])
        process = Process(args, self.folder / f"{name}.log", **options)
        self.callback(process.kill)
        return process

    def start_proxy(self):
        """Returns the certificate that Caddy signs `localhost` with."""
        loopback = f"admin off\n\tdefault_bind 127.0.0.1\n\thttp_port {free_port()}"
        config = Path(self.services["proxy"]["volumes"][0].split(":")[0]).read_text()
        (self.folder / "Caddyfile").write_text(config.replace("admin off", loopback))
        root = self.folder / ".local/share/caddy/pki/authorities/local/root.crt"

        def ready():
            try:
                return root.exists() and "ok" in browser_session(str(root)).get(f"{self.url}/healthz").text
            except requests.ConnectionError:
                return False

        shutil.copy(ROOT / "deploy/caddy.sh", self.folder)
        self.start("proxy").wait_for(ready, "the proxy")
        return str(root)


def test_the_compose_files_commands_run_a_pilot_behind_https_on_another_port(tmp_path, postgres):
    need("redis-server", "redis-server")
    need("caddy", "caddy")
    with Stack(tmp_path, postgres.create_database()) as stack:
        assert not any(map(stack.healthy, ["redis", "web", "worker"]))
        stack.start("redis", "--bind", "127.0.0.1").wait_for(lambda: stack.healthy("redis"), "Redis")
        started = {name: stack.start(name) for name in ("web", "worker")}  # together, so both try to migrate
        for name, process in started.items():
            process.wait_for(lambda name=name: stack.healthy(name), name)
        assert list(tmp_path.glob("appendonly*"))
        certificate = stack.start_proxy()

        def send_form(session, url, **fields):
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', session.get(url).text)[1]
            return session.post(url, {"csrfmiddlewaretoken": token, **fields}, headers={"Origin": stack.url})

        link = re.search(r"https://\S+/welcome/\S+", (tmp_path / "web.log").read_text())[0]
        send_form(browser_session(certificate), link, username="ada", password1="7 bridges", password2="7 bridges")
        ada = browser_session(certificate)
        home = send_form(ada, f"{stack.url}/admin/login/", username="ada", password="7 bridges")
        assert home.url == f"{stack.url}/admin/" and "max-age" in home.headers["Strict-Transport-Security"]

        api = Api(
            f"{stack.url}/api/v1/", re.search(r'value="([0-9a-f]{48})"', send_form(ada, home.url + "tokens/").text)[1]
        )
        api.verify = certificate
        worker = browser_session(certificate)
        assert work(launch_pilot(api, sources=2, rounds=1), session=worker) == 6
        assert {cookie.secure for cookie in [*ada.cookies, *worker.cookies]} == {True}
        assert len(api.get("campaigns/pilot/corpus.jsonl").text.splitlines()) == 2
        assert api.get("campaigns/pilot/sources/?page_size=1").json()["next"].startswith(api.base)

        with ExitStack() as stalled:
            for _ in range(20):
                client = stalled.enter_context(stalling.through_tls(stack.url, certificate))
                head = stalling.head("POST", "/admin/login/", Content_Length=99, Cookie=f"csrftoken={'a' * 32}")
                client.sendall(head.replace(b"127.0.0.1", b"localhost") + b"a=")
            assert ada.get(home.url, timeout=20).ok and worker.get(f"{stack.url}/healthz", timeout=20).ok

        plain = browser_session().get(stack.local("http://127.0.0.1:8000/admin/"), allow_redirects=False)
        assert plain.headers["Location"] == home.url
