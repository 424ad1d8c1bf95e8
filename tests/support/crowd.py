"""People and campaigns on a real site, over HTTP."""

import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from acquisition.campaigns import starter
from acquisition.simulation.pages import parse

TRUTH = {(unit.text_a, unit.text_b or None): unit.answer for unit in starter.of_material("sentences", "gold")}
_numbers = itertools.count()


def sentence(number):
    return (
        f"The old stone bridge number {number} was built across the wide river in 1850 "
        "and still carries heavy traffic into the small town."
    )


def launch(site, texts, slug="study", **values):
    """A running campaign on these texts, or on so many made-up ones, as REST shows it."""
    api = site.api()
    api.post("campaigns/", json={"name": "A study", "slug": slug, **values}).raise_for_status()
    lines = map(sentence, range(texts)) if isinstance(texts, int) else texts
    api.post(f"campaigns/{slug}/sources/", files={"file": ("sources.txt", "\n".join(lines))}).raise_for_status()
    launched = api.post(f"campaigns/{slug}/launch/")
    launched.raise_for_status()
    return launched.json()


def export(site, name="corpus.jsonl?include=all", slug="study"):
    response = site.api().get(f"campaigns/{slug}/{name}")
    response.raise_for_status()
    return [json.loads(line) for line in response.content.splitlines()]


def assert_verified(site):
    done = site.command("verify")
    assert done.returncode == 0, done.stdout + done.stderr


def at_once(actions):
    """Run the functions on threads that all start together."""
    actions = list(actions)
    gate = threading.Barrier(len(actions))
    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(lambda action: (gate.wait(), action())[1], actions))


class Remote:
    """A careful worker with a browser of their own, which has opened the link."""

    def __init__(self, site, worker_url):
        self.root, self.session = site.url, requests.Session()
        self.session.trust_env = False
        self.acknowledged = {}  # task: the fields sent
        self.page = parse(self.session.get(worker_url, timeout=60).text)

    def post(self, page, fields):
        """The next page. It raises unless the whole exchange succeeded."""
        response = requests.post(
            self.root + page.action, page.hidden | fields, cookies=self.session.cookies, timeout=60
        )
        response.raise_for_status()
        if response.history and "task" in page.hidden:  # only a stored answer redirects
            self.acknowledged[int(page.hidden["task"])] = fields
        return parse(response.text)

    def fields(self):
        texts, fields = self.page.texts, {"consent": "yes"} if self.page.kind == "welcome" else {}
        if "input" in texts:
            fields["text"] = f"Rewrite number {next(_numbers)} says the same."
        if "a" in texts:
            fields["answer"] = "yes" if TRUTH.get((texts["a"], texts.get("b")), True) else "no"
        return fields

    def step(self):
        self.page = self.post(self.page, self.fields())
        return self.page

    def work(self, stop, pause=0.05):
        """Work until done. Like a person, send the same form again when the site fails."""
        while self.page.kind != "done" and not stop.is_set():
            fields = self.fields()
            while not stop.is_set():
                try:
                    self.page = self.post(self.page, fields)
                    break
                except requests.RequestException:
                    time.sleep(0.3)
            time.sleep(0.3 if self.page.kind == "wait" else pause)
