"""Retold at /lab/retold/ on a host that is somebody else's, behind the lines of Caddyfile that the manual gives."""

import json
import os
import re
import runpy
import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.acquisition.notifications.receivers import Hook, Inbox
from tests.support import needs
from tests.support.driving import browser_session, launch_pilot
from tests.support.loopback import serving
from tests.support.processes import Process, wait_until
from tests.support.servers import ROOT, Api, Site, free_port

PATH = "/lab/retold/"
OLD, NEW = "a long pass phrase", "another long phrase"
CADDYFILE = """{
    admin off
    skip_install_trust
    default_bind 127.0.0.1
    http_port %d
}
%s {
    %s
    @elsewhere not path /lab/retold /lab/retold/*
    respond @elsewhere "The university's own site"
}
"""


def test_no_template_spells_out_an_address():
    spelt = re.compile(r"""\b(?:href|src|action)=["']/""")
    assert [path.name for path in (ROOT / "templates").rglob("*.html") if spelt.search(path.read_text())] == []


@pytest.mark.parametrize("rest", ["/lab/<int:x>", "/a b", "/lab/../x", "//lab", "/lab?x=1", "/lab?", "/lab#x", "/é"])
def test_a_path_that_could_be_misread_is_refused(monkeypatch, rest):
    monkeypatch.setenv("RETOLD_BASE_URL", f"https://example.org{rest}")
    with pytest.raises(ImproperlyConfigured, match="should look like"):
        runpy.run_path(str(ROOT / "acquisition/config/settings.py"))


def start_caddy(stack, folder, origin, port):
    """Gives the certificate that Caddy signs `localhost` with."""
    lines = re.search(r"```caddyfile\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    (folder / "Caddyfile").write_text(CADDYFILE % (free_port(), origin, lines.replace("8000", str(port))))
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    caddy = Process(["caddy", "run", "--config", "Caddyfile"], folder / "caddy.log", cwd=folder, env=env)
    stack.callback(caddy.kill)
    certificate = folder / ".local/share/caddy/pki/authorities/local/root.crt"

    def ready():
        try:
            return "ok" in browser_session(str(certificate)).get(f"{origin}{PATH}healthz").text
        except OSError:
            return False

    caddy.wait_for(ready, "the proxy")
    return str(certificate)


def send(page, button="form [type=submit], form button.primary", **fields):
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)
    with page.expect_navigation():
        page.locator(button).locator("visible=true").first.click()


def test_a_whole_campaign_with_a_reset_and_a_download_stays_under_the_path(tmp_path, new_page):
    if not shutil.which("caddy"):
        needs.missing("caddy", "apt-get install caddy")
    origin, hook, requested, failed, linked = f"https://localhost:{free_port()}", Hook(), [], [], set()
    base = origin + PATH

    def browser():
        page = new_page(ignore_https_errors=True)
        # The host's own site may be Django too.
        page.context.add_cookies([{"name": name, "value": "x" * 32, "url": origin} for name in theirs])
        page.context.on("request", lambda request: requested.append(request.url))
        page.context.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
        return page

    def note_links(page):
        found = "all => all.map(e => new URL(e.getAttribute('href') ?? e.getAttribute('action'), location).href)"
        linked.update(page.eval_on_selector_all("[href], [action]", found))

    theirs = {"sessionid", "csrftoken", "messages"}
    with ExitStack() as stack:
        inbox, hook_url = stack.enter_context(Inbox()), stack.enter_context(serving(hook.respond))
        env = {"RETOLD_BASE_URL": base, "EMAIL_URL": inbox.url, "RETOLD_OUTBOUND_ALLOW": urlsplit(hook_url).netloc}
        site = Site(tmp_path / "site", env=env)
        site.url += PATH.rstrip("/")
        stack.enter_context(site)
        certificate = start_caddy(stack, tmp_path, origin, site.port)
        assert f"Retold is starting at {base}\n" in site.log()

        page = browser()
        page.goto(re.search(r"works once\): (\S+)", site.log())[1])
        send(page, username="ada", password1=OLD, password2=OLD)
        page.goto(f"{base}admin/account/")
        send(page, "main.wb button.primary", email="ada@example.org", password=OLD)

        page = browser()
        assert "strict-transport-security" not in page.goto(base.rstrip("/")).headers
        send(page, "a[href*=password_reset]")
        send(page, email="ada@example.org")
        wait_until(lambda: inbox.messages, timeout=60, what="the reset's mail")
        page.goto(re.search(r"http\S+", inbox.messages[0].get_content())[0])
        send(page, new_password1=NEW, new_password2=NEW)
        page.goto(f"{base}admin/tokens/")
        send(page, username="ada", password=NEW)
        send(page, "main.wb button.primary")
        api = Api(f"{base}api/v1/", re.search(r'value="([0-9a-f]{48})"', page.content())[1])
        api.verify = certificate

        link = launch_pilot(api, sources=2, rounds=1)
        api.post("campaigns/pilot/webhooks/", json={"url": hook_url}).raise_for_status()
        assert api.get("campaigns/pilot/sources/?page_size=1").json()["next"].startswith(api.base)
        assert api.get("absent/").json()["detail"].startswith("There is nothing")
        assert all(path.startswith(PATH) for path in api.get("schema/?format=json").json()["paths"])
        worker, written = browser(), 0
        worker.goto(link)
        while (kind := worker.locator("main").get_attribute("data-page")) != "done":
            note_links(worker)
            if kind == "paraphrase":
                written += 1
                worker.fill("[name=text]", f"A bridge of stone, number {written}, has spanned the river since 1850.")
                worker.wait_for_function("() => localStorage.length")
                assert all(key.startswith("retold/lab/retold:") for key in worker.evaluate("Object.keys(localStorage)"))
            elif kind != "wait":
                worker.check("[name=consent], [name=answer][value=yes]")
            send(worker, "#task button.primary")

        wait_until(lambda: hook.calls and inbox.messages[1:], timeout=60, what="news of the end")
        for news in (hook.calls[0].body, inbox.messages[1].get_content()):
            assert f"{base}admin/campaigns/pilot/" in news
        recruiter = api.put(
            "campaigns/pilot/recruiter/", json={"platform": "prolific", "reward": "4.00", "tasks": 9}
        ).json()
        assert recruiter.get("study_url", "").startswith(f"{base}r/"), recruiter

        page.goto(f"{base}admin/campaigns/pilot/")
        for tab in page.eval_on_selector_all("nav a[href]", "all => [...new Set(all.map(a => a.href))]"):
            page.goto(tab)
            note_links(page)
        page.goto(f"{base}admin/campaigns/pilot/")
        with page.expect_navigation():
            page.get_by_role("navigation", name="Sections").get_by_role("link", name="Corpus").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="corpus.jsonl", exact=True).first.click()
        assert [json.loads(line)["status"] for line in download.value.path().read_text().splitlines()] == [
            "accepted"
        ] * 2

    assert [url for url in requested if not f"{url}/".startswith((base, "data:", "blob:"))] == failed == []
    assert len(linked) > 30 and [url for url in linked if url.startswith(origin) and not url.startswith(base)] == []
    cookies = page.context.cookies() + worker.context.cookies()
    assert {(each["path"], each["value"] == "x" * 32) for each in cookies} - {(PATH, True)} == {
        (PATH, False),
        ("/", True),
    }
    assert {"sessionid", "retold_worker"} <= {each["name"] for each in cookies if each["path"] == PATH}
