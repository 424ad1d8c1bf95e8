import os
import shutil
import signal
import subprocess
import threading
from contextlib import closing

import psycopg2
import pytest
import requests
from kombu import Connection

from acquisition.background.celery import _checking_certificates
from acquisition.simulation.pages import parse
from tests.support import crowd, needs
from tests.support.processes import Process, free_port
from tests.support.servers import Site, wait_until


def test_with_few_database_connections_the_work_still_drains(postgres, tmp_path):
    url = postgres.create_database()
    name = url.rsplit("/", 1)[1]
    with closing(psycopg2.connect(url)) as admin:
        admin.autocommit = True
        admin.cursor().execute(f"CREATE ROLE {name} LOGIN CONNECTION LIMIT 5; ALTER DATABASE {name} OWNER TO {name}")
        with Site(tmp_path, url.replace("retold@", f"{name}@")) as site:
            link = crowd.launch(site, 12, preset="pilot", rounds=1)["worker_url"]
            people, stop = [crowd.Remote(site, link) for _ in range(12)], threading.Event()
            # The background loses its connections, and must win new ones from a busy crowd.
            admin.cursor().execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", [name])
            timer = threading.Timer(90, stop.set)
            timer.start()
            crowd.at_once(lambda person=person: person.work(stop) for person in people)
            timer.cancel()
            assert len(crowd.export(site, "corpus.jsonl")) == 12


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "none", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root, on Linux")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_on_a_full_disk_the_site_says_so_and_keeps_what_was_typed(small_disk):
    with Site(small_disk / "data") as site:
        person = crowd.Remote(site, crowd.launch(site, 2, preset="pilot")["worker_url"])
        person.step()
        (small_disk / "corpus.csv").write_text("the last export")
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(40 * 2**20))

        assert requests.get(f"{site.url}/healthz").json() == {"disk": "full"}
        failed = site.command("export", "study", "-o", small_disk / "corpus.csv")
        assert failed.returncode and (small_disk / "corpus.csv").read_text() == "the last export"
        text = "A <b>bridge</b> & a river."
        refused = person.session.post(site.url + person.page.action, person.page.hidden | {"text": text})
        assert refused.status_code == 503 and "disk is full" in refused.text
        assert '<blockquote dir="auto">A &lt;b&gt;bridge&lt;/b&gt; &amp; a river.' in refused.text

        (small_disk / "filler").unlink()
        person.post(parse(refused.text), {})
        assert [row["paraphrase"] for row in wait_until(lambda: crowd.export(site))] == [text]
        wait_until(lambda: requests.get(f"{site.url}/healthz").ok)


def test_a_rehearsal_goes_on_after_its_process_is_killed(site):
    api = site.api()
    crowd.launch(site, 4, preset="pilot")
    address = f"campaigns/study/rehearsals/{api.post('campaigns/study/rehearsals/', json={'workers': 2}).json()['id']}/"
    wait_until(lambda: api.get(address).json()["state"] == "running", 60)
    (errands,) = [child for child in site.web.tree()[0].children() if "errand_process" in str(child.cmdline())]
    os.killpg(errands.pid, signal.SIGKILL)
    wait_until(lambda: api.get(address).json()["state"] == "done", 120)


def test_redis_over_tls_must_show_a_certificate_that_we_trust(tmp_path):
    if not shutil.which("redis-server"):
        needs.missing("Redis", "apt-get install redis-server")
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    openssl = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*openssl.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    redis = Process(["redis-server", "--bind", "127.0.0.1", "--port", 0, "--save", "", *tls], tmp_path / "log")

    def connects(address):
        with Connection(_checking_certificates(address)) as broker:
            try:
                return broker.channel().client.ping()
            except Exception as error:
                assert "certificate verify failed" in str(error)
                return False

    try:
        redis.wait_for(lambda: "Ready to accept" in (tmp_path / "log").read_text(), "Redis")
        assert not connects(f"rediss://localhost:{port}/0")
        assert connects(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}")
        assert not connects(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")  # it is for another name
        assert connects(f"rediss://localhost:{port}/0?ssl_cert_reqs=none")
    finally:
        redis.kill()
