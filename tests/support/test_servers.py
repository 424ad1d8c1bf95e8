import os
import sys
from contextlib import closing

import psycopg2
import pytest
import redis
from django.db import connection

from tests.support.processes import Process, is_alive, wait_until
from tests.support.servers import Postgres


def query(url, sql):
    with closing(psycopg2.connect(url)) as link, link, link.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


@pytest.mark.usefixtures("postgres")
def test_postgres_keeps_commits_across_a_kill_and_leaves_no_files():
    with Postgres() as server:
        url = server.create_database()
        query(url, "CREATE TABLE t (word text); INSERT INTO t VALUES ('żółw') RETURNING word")
        with closing(psycopg2.connect(url)) as open_link:
            server.kill()
            with pytest.raises(psycopg2.OperationalError):
                open_link.cursor().execute("SELECT 1")
        server.start()
        assert query(url, "SELECT upper(word) FROM t") == [("ŻÓŁW",)]
        assert "automatic recovery" in server.log()
    assert not server.folder.exists()


def test_redis_is_silent_while_frozen_and_forgets_when_killed(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        client.set("key", "value")
        redis_server.freeze()
        with pytest.raises(redis.TimeoutError):
            redis.Redis.from_url(redis_server.url, socket_timeout=0.1).ping()
        redis_server.thaw()
        assert client.get("key") == b"value"
    redis_server.kill()
    redis_server.start()
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.get("key") is None


@pytest.mark.parametrize("end", [Process.stop, Process.kill])
def test_ending_a_process_ends_a_child_that_left_its_group(tmp_path, end):
    script = "import subprocess; subprocess.run(['sleep', '60'], start_new_session=True)"
    process = Process([sys.executable, "-c", script], tmp_path / "log")
    wait_until(lambda: [member for member in process.tree() if member.name() == "sleep"])
    members = process.tree()
    end(process)
    assert not any(map(is_alive, members))


def test_a_program_that_exits_while_starting_shows_its_log(tmp_path):
    process = Process([sys.executable, "-c", "raise SystemExit('port taken')"], tmp_path / "log")
    with pytest.raises(RuntimeError, match="(?s)exit status 1.*port taken"):
        process.wait_for(lambda: False, "the server")


@pytest.mark.django_db
def test_the_test_database_is_the_one_asked_for():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    wanted = "postgresql" if os.environ.get("RETOLD_TEST_DATABASE") == "postgres" else "sqlite"
    assert connection.vendor == wanted
