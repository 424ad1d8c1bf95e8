"""Throwaway PostgreSQL, Redis and Retold servers on loopback ports, for tests and benchmarks.

Each is a context manager: entering starts it, and leaving ends every process that it started.
In between it can be stopped, killed and started again on the same port with the same data.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Self
from urllib.parse import urljoin

import psycopg2
import redis
import requests

from tests.support import migrated
from tests.support.processes import Process, free_port, wait_until

__all__ = ["Api", "MissingProgram", "Pooler", "Postgres", "Redis", "Site", "answers", "free_port", "wait_until"]

ROOT = Path(__file__).resolve().parents[2]


class MissingProgram(RuntimeError):
    def __init__(self, program: str, hint: str) -> None:
        super().__init__(f"{program} is not installed: {hint}")
        self.program, self.hint = program, hint


def answers(url: str) -> bool:
    """Whether a GET of `url` gives 200."""
    try:
        return requests.get(url, timeout=5, allow_redirects=False).status_code == 200
    except requests.RequestException:
        return False


class _Server:
    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"retold-{type(self).__name__.lower()}-"))
        self._processes: dict[str, Process] = {}

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self._shut_down()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        """Shut down cleanly."""
        for process in self._processes.values():
            process.stop()

    def kill(self) -> None:
        """kill -9 every process."""
        for process in self._processes.values():
            process.kill()

    def log(self) -> str:
        """Everything that the processes have printed, across restarts."""
        logs = sorted(self.folder.glob("*.log"))
        return "\n".join(f"== {path.name}\n{path.read_text(errors='replace')}" for path in logs)

    def _shut_down(self) -> None:
        self.kill()

    def _spawn(self, name: str, args: list[object], **options: Any) -> Process:
        if previous := self._processes.get(name):
            if previous.running:
                raise RuntimeError(f"{name} is already running: stop or kill it first")
            previous.kill()
        self._processes[name] = Process(args, self.folder / f"{name}.log", **options)
        return self._processes[name]


class Postgres(_Server):
    """A cluster of its own. Commits survive `kill` either way; `durable` adds the cost of fsync."""

    def __init__(self, durable: bool = False) -> None:
        self._bin = self.find_programs()
        super().__init__()
        self._durable = durable
        self._data = self.folder / "data"
        self._options: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            try:
                user = pwd.getpwnam("postgres")
            except KeyError:
                user = pwd.getpwnam("nobody")
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self._options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}

    @staticmethod
    def find_programs() -> Path:
        debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        initdb = max(debian, key=lambda path: float(path.parts[-3]), default=None) or shutil.which("initdb")
        if not initdb:
            raise MissingProgram("PostgreSQL", "apt-get install postgresql")
        return Path(initdb).resolve().parent

    def start(self) -> None:
        if not self._data.exists():
            self._initialise()
        settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "max_connections": 200,
            "fsync": "on" if self._durable else "off",
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        server = self._spawn("postgres", [self._bin / "postgres", "-D", self._data, *flags], **self._options)
        server.wait_for(self._accepts_connections, "PostgreSQL to start")

    def stop(self) -> None:
        for process in self._processes.values():
            process.stop(signal.SIGINT)  # SIGTERM would wait for the clients to leave.

    def program(self, name: str) -> Path:
        return self._bin / name

    def create_database(self) -> str:
        """The URL of a new, empty database."""
        name = f"retold_{uuid.uuid4().hex[:12]}"
        with closing(psycopg2.connect(self._url("postgres"))) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _shut_down(self) -> None:
        for process in self._processes.values():
            process.stop(signal.SIGQUIT)  # At once, but unlike a kill it frees the shared memory.

    def _url(self, database: str) -> str:
        return f"postgresql://retold@127.0.0.1:{self.port}/{database}"

    def _initialise(self) -> None:
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        flags = ["--username=retold", "--auth=trust", "--encoding=UTF8", f"--locale={locale}", "--no-sync"]
        args = [str(self._bin / "initdb"), *flags, str(self._data)]
        done = subprocess.run(args, capture_output=True, text=True, **self._options)
        if done.returncode:
            raise RuntimeError(f"initdb failed: {done.stderr}")

    def _accepts_connections(self) -> bool:
        try:
            psycopg2.connect(self._url("postgres"), connect_timeout=5).close()
        except psycopg2.OperationalError:
            return False
        return True


def fill(database_url: str | None, data_dir: Path) -> None:
    """Spare a site's database its migrations, if it is empty."""
    if database_url:
        migrated.fill_postgres(database_url, Postgres.find_programs())
    else:
        migrated.fill_sqlite(data_dir / "retold.sqlite3")


class Pooler(_Server):
    """PgBouncer in transaction mode, in front of one database."""

    def __init__(self, postgres: Postgres) -> None:
        self._program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            raise MissingProgram("PgBouncer", "apt-get install pgbouncer")
        super().__init__()
        self._postgres = postgres
        self.url = postgres.create_database().replace(f":{postgres.port}/", f":{self.port}/")

    def start(self) -> None:
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port} user=retold\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        )
        options = self._postgres._options | {"cwd": self.folder}
        self._spawn("pgbouncer", [self._program, "pgbouncer.ini"], **options).wait_for(self._listens, "PgBouncer")

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(_Server):
    """A Redis that saves nothing, so a restart loses its queues."""

    def __init__(self) -> None:
        if not shutil.which("redis-server"):
            raise MissingProgram("Redis", "apt-get install redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self) -> None:
        args = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self._spawn("redis", args, cwd=self.folder).wait_for(self._pings, "Redis to start")

    def freeze(self) -> None:
        """Keep the port open but answer nothing."""
        self._processes["redis"].send(signal.SIGSTOP)

    def thaw(self) -> None:
        self._processes["redis"].send(signal.SIGCONT)

    def _pings(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=5) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


class Api(requests.Session):
    """A researcher's session, in which URLs are relative to the REST root."""

    def __init__(self, base: str, token: str) -> None:
        super().__init__()
        self.base, self.token = base, token
        self.trust_env = False
        self.headers["Authorization"] = f"Token {token}"
        self.headers["Connection"] = "close"  # or a request may meet the server as it closes an idle connection

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        options.setdefault("timeout", 120)
        return super().request(method, urljoin(self.base, url), *args, **options)


class Site(_Server):
    """`retold serve` and, given a Redis, `retold worker`. Without a database URL it uses SQLite.

    An empty database is given a copy of a migrated one, unless the site is to migrate `from_nothing`.
    """

    def __init__(
        self,
        data_dir: Path | str,
        database_url: str | None = None,
        redis_url: str | None = None,
        env: Mapping[str, str] | None = None,
        code: Path = ROOT,
        from_nothing: bool = False,
    ) -> None:
        super().__init__()
        self.code, self._from_nothing = code, from_nothing or code != ROOT
        self.data_dir, self.database_url, self.redis_url = Path(data_dir), database_url, redis_url
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        wanted = {
            **os.environ,
            "DJANGO_ALLOW_ASYNC_UNSAFE": None,
            "PYTHONUNBUFFERED": "1",
            "RETOLD_DATA_DIR": str(self.data_dir),
            "RETOLD_BASE_URL": self.url,
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            **(env or {}),
        }
        self.env = {name: value for name, value in wanted.items() if value is not None}
        self._apis: dict[str, Api] = {}

    @property
    def web(self) -> Process:
        return self._processes["web"]

    @property
    def worker(self) -> Process:
        return self._processes["worker"]

    def start(self) -> None:
        if not self._from_nothing:
            fill(self.database_url, self.data_dir)
        self.start_web()  # First, because it migrates.
        if self.redis_url:
            self.start_worker()

    def start_web(self) -> None:
        web = self._spawn("web", [*self._manage("serve", "--port", self.port)], cwd=self.code, env=self.env)
        web.wait_for(lambda: answers(f"{self.url}/healthz"), "the site to answer /healthz")

    def start_worker(self) -> None:
        """Returns at once: the worker finds what was queued while it was starting."""
        self._spawn("worker", [*self._manage("worker")], cwd=self.code, env=self.env)

    def kill_web(self) -> None:
        self.web.kill()

    def kill_worker(self) -> None:
        self.worker.kill()

    def command(self, *args: object, timeout: float = 300) -> subprocess.CompletedProcess[str]:
        """Run a `retold` command on this site's data. The caller checks the exit status."""
        return subprocess.run(
            self._manage(*args),
            cwd=self.code,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    def api(self, name: str = "researcher") -> Api:
        if name not in self._apis:
            done = self.command("token", name)
            if done.returncode:
                raise RuntimeError(f"retold token failed: {done.stderr}")
            self._apis[name] = Api(f"{self.url}/api/v1/", done.stdout.strip())
        return self._apis[name]

    def _shut_down(self) -> None:
        self.kill()
        for api in self._apis.values():
            api.close()

    def _manage(self, *args: object) -> list[str]:
        return [sys.executable, str(self.code / "manage.py"), *map(str, args)]
