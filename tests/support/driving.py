"""Working on a real site over HTTP."""

import secrets
import time
from urllib.parse import urljoin

import requests

from acquisition.simulation.pages import parse
from tests.support.campaigns import sentence


def launch_pilot(api, slug="pilot", sources=1, **values):
    """The worker link of a new campaign that one person can finish."""
    created = api.post("campaigns/", json={"name": "A pilot", "slug": slug, "preset": "pilot", **values})
    assert created.status_code == 201, created.text
    table = "text\tnote\n" + "".join(f"{sentence(number)}\tné 😀 {number}\n" for number in range(sources))
    assert api.post(f"campaigns/{slug}/sources/", files={"file": ("a.tsv", table)}).json()["added"] == sources
    return api.post(f"campaigns/{slug}/launch/").json()["worker_url"]


def browser_session(verify=True):
    session = requests.Session()
    session.trust_env, session.verify = False, verify
    return session


def work(link, *, until=lambda done: False, session=None, seconds=120):
    """Agree and answer, up to the end page or until `until(tasks done)`. Returns that number."""
    session, done, deadline = session or browser_session(), 0, time.monotonic() + seconds
    response = session.get(link, timeout=60)
    while (page := parse(response.text)).kind != "done" and not until(done):
        assert response.status_code == 200, response.text
        assert time.monotonic() < deadline, f"still on {page.kind} after {done} tasks"
        if page.kind == "wait":
            time.sleep(0.05)
        text = f"A bridge called {secrets.token_hex(4)} has carried traffic over the river since 1850."
        fields = page.hidden | {"consent": "yes", "answer": "yes", "text": text}
        response = session.post(urljoin(link, page.action), fields, headers={"Referer": response.url}, timeout=60)
        done += bool(page.texts)
    return done
