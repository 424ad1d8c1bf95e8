import os
import re
import signal
import socket
import sys

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from acquisition.models import Campaign
from acquisition.simulation import demo
from tests.support.axe import assert_accessible
from tests.support.campaigns import make_campaign
from tests.support.driving import browser_session, launch_pilot, work
from tests.support.fixtures import _installed
from tests.support.processes import Process, is_alive
from tests.support.servers import ROOT, Postgres, Site, answers, free_port, wait_until


@pytest.fixture
def demo_site(tmp_path):
    """The process, and the two links that it printed."""
    port, log = free_port(), tmp_path / "serve.log"
    command = [sys.executable, "manage.py", "serve", "--demo", "--port", port, "--workers", 1, "--threads", 2]
    process = Process(command, log, cwd=ROOT, env=os.environ | {"RETOLD_DATA_DIR": str(tmp_path / "data")})
    process.wait_for(lambda: answers(f"http://127.0.0.1:{port}/healthz"), "the site")
    yield process, *re.findall(r"http://\S+/(?:welcome|w)/\S+", log.read_text())
    process.kill()


def test_the_demo_leads_from_two_printed_links_to_two_finished_campaigns_and_leaves_no_orphan(page, demo_site):
    process, first_link, worker_link = demo_site
    page.goto(first_link)
    assert_accessible(page)
    for name, value in {"username": "ada", "password1": "seven bridges", "password2": "seven bridges"}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Create the account").click()
    page.get_by_role("link", name="Demo: try it yourself").wait_for()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("button", name="Issue a token").click()
    api = browser_session()
    api.headers["Authorization"] = "Token " + page.input_value("#new-token")
    campaigns = first_link.split("admin/")[0] + "api/v1/campaigns/"

    def states():
        return [campaign["state"] for campaign in api.get(campaigns).json()["results"]]

    wait_until(lambda: states() == ["finished", "running", "finished"], 240, "the simulated crowd")
    assert float(api.get(f"{campaigns}{demo.SIMULATED}/").json()["spent"]) > 0
    corpus = api.get(f"{campaigns}{demo.SIMULATED}/corpus.jsonl").text
    assert corpus.count('"origin": "simulated"') == len(corpus.splitlines()) > 48
    assert work(worker_link) == 27
    assert states() == ["finished"] * 3

    family = process.tree()
    assert len(family) == 3  # the command, gunicorn and its one worker
    process.send(signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, family)), 30, "gunicorn to follow")


@pytest.mark.django_db(transaction=True)
def test_preparing_the_demo_again_adds_nothing_and_spares_a_researchers_own_campaign():
    own = make_campaign(slug=demo.SIMULATED, preset="pilot")
    root = User.objects.create_superuser("root")
    assert demo.prepare().worker_url == demo.prepare().worker_url
    demo.play()
    assert Campaign.objects.count() == 3 and not own.workers.exists()
    pilot = Campaign.objects.get(members__user=root, state="running")
    assert (pilot.slug, pilot.chains.count()) == (demo.PILOT, demo.PILOT_SOURCES)
    utterances = Campaign.objects.get(members__user=root, state="finished")
    assert utterances.material == "utterances" and utterances.sentences.filter(status="accepted").count() > 27


@pytest.mark.django_db
def test_a_busy_port_and_bad_numbers_are_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="is in use.*--port"):
        call_command("serve", port=taken.getsockname()[1])
    for options in ({"port": 70000}, {"workers": 0}):
        with pytest.raises(CommandError, match="must be"):
            call_command("serve", **options)


@pytest.mark.django_db
@pytest.mark.parametrize(("host", "hinted"), [("0.0.0.0", True), ("127.0.0.1", False)])
def test_a_public_host_without_a_base_url_gets_a_hint(monkeypatch, settings, capsys, host, hinted):
    settings.REDIS_URL, settings.BASE_URL = "redis://unused", ""
    monkeypatch.setenv("RETOLD_BASE_URL", "")
    monkeypatch.setattr("acquisition.management.commands.serve._check_free", lambda *_: None)
    monkeypatch.setattr(os, "execv", lambda *_: sys.exit())  # nothing is to listen on a public address
    with pytest.raises(SystemExit):
        call_command("serve", host=host, port=8123)
    out, err = capsys.readouterr()
    assert "http://127.0.0.1:8123/admin/welcome/" in out
    assert "Its data is kept in " in out and f"folder is {settings.DATA_DIR} " in out
    assert ("RETOLD_BASE_URL is not set" in err) == hinted


def test_the_site_says_when_postgresql_is_away_and_fails_no_request_once_it_is_back(tmp_path):
    with _installed(Postgres) as postgres, Site(tmp_path, postgres.create_database()) as site:
        link, visitor = launch_pilot(site.api()), browser_session()
        assert {visitor.get(link).status_code for _ in range(12)} == {200}
        postgres.kill()
        postgres.start()
        assert {visitor.get(link).status_code for _ in range(12)} == {200}
        postgres.stop()
        assert visitor.get(f"{site.url}/healthz").status_code == 503
        assert "database is not answering" in visitor.get(link).text
        postgres.start()
        assert work(link) == 9
