"""What the maker of stored data and its test share. All of it reaches Retold through HTTP and commands."""

import csv
import io
import json
import secrets
import socket
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet
import requests
import yaml

from tests.support import crowd
from tests.support.servers import ROOT, Site

RELEASES = Path(__file__).parent / "releases"
ORIGIN = "http://site"  # stands for the site's address, whose port differs from run to run
TASKS = ("paraphrase", "grammaticality", "equivalence", "rating", "collecting", "audit", "comparison", "alignment")


@contextmanager
def at_rest(data_dir, database_url, env, code=ROOT):
    """A site that does no background work: it leaves that to a Celery worker, and there is none."""
    with socket.socket() as no_redis:
        no_redis.bind(("127.0.0.1", 0))
        redis_url = f"redis://127.0.0.1:{no_redis.getsockname()[1]}/0"
        with Site(data_dir, database_url, env=env | {"REDIS_URL": redis_url}, code=code) as site:
            yield site


def run(site, *command):
    done = site.command(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def checked(response):
    assert response.ok, f"{response.request.method} {response.url}: {response.status_code} {response.text[:500]}"
    return response


def read(api, route):
    """What a route gives, as plain data. Lists and files become lists of rows."""
    response = checked(api.get(route))
    name = route.partition("?")[0]
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
            # The card and the paper are prose, which a release may reword.
            names = [name for name in archive.namelist() if name.endswith((".jsonl", "settings.json"))]
            return {name: _decode(name, archive.read(name)) for name in names}
    if name.endswith(".parquet"):
        return json.loads(json.dumps(pyarrow.parquet.read_table(io.BytesIO(response.content)).to_pylist(), default=str))
    found = _decode(name, response.content.replace(api.base.removesuffix("/api/v1/").encode(), ORIGIN.encode()))
    if isinstance(found, dict) and "results" in found:
        assert found["next"] is None, f"{route} has more than one page"
        return found["results"]
    return found


def _decode(name, content):
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in content.splitlines()]
    if name.endswith(".csv"):
        rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        return [{key: json.loads(cell) if cell[:1] in ("{", "[") else cell for key, cell in r.items()} for r in rows]
    if name.endswith(".yml"):
        return yaml.safe_load(content)
    if name.endswith(".conll"):
        return content.decode().splitlines()
    return json.loads(content)


class Admin(requests.Session):
    """A researcher's browser, in which URLs are relative to the admin."""

    def __init__(self, site):
        super().__init__()
        self.root, self.trust_env = f"{site.url}/admin/", False
        self.headers["Connection"] = "close"

    def open(self, path):
        return checked(self.get(self.root + path, timeout=60, allow_redirects=False))

    def submit(self, path, files=None, **fields):
        """Send the page's form. Returns where that leads."""
        self.open(path)
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        response = self.post(self.root + path, fields, files=files, timeout=60, allow_redirects=False)
        assert response.status_code == 302, f"the form of {path} was refused"
        return response.headers["Location"].removeprefix("/admin/")


def truth_of(api, study):
    """The right answers to a study's gold, by the texts shown."""
    units = read(api, f"{study}gold-units/")
    return {(unit["texts"].get("a"), unit["texts"].get("b")): unit["expected"]["answer"] for unit in units}


class Person(crowd.Remote):
    """A worker who can do every kind of task, and who may bring the cookies of an earlier visit."""

    def __init__(self, site, url, truth, cookies=None):
        self.root, self.truth, self.acknowledged = site.url, truth, {}
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.cookies.update(cookies or {})
        response = checked(self.session.get(url.replace(ORIGIN, site.url), timeout=60))
        self.address, self.page = response.url.replace(site.url, ORIGIN), crowd.parse(response.text)

    def shown(self):
        return {"kind": self.page.kind, "texts": self.page.texts, "task": self.page.hidden.get("task")}

    def sees_gold(self):
        return (self.page.texts.get("a"), self.page.texts.get("b")) in self.truth

    def fields(self):
        kind, texts = self.page.kind, self.page.texts
        if kind == "welcome":
            return {"consent": "yes", "declaration": "yes"}
        yes = self.truth.get((texts.get("a"), texts.get("b")), True)
        fields = {"answer": "yes" if yes else "no"}
        if kind in ("paraphrase", "collecting"):
            kept = texts.get("input", "The café shut.").split()[: 3 + secrets.randbelow(9)]
            kept += texts.get("keep", "").splitlines()
            fields["text"] = f"{' '.join(kept)}, or so says note № {secrets.token_hex(3)}."
            fields |= {"typed": 31, "pasted": 4, "pasted_input": 12, "tab_switches": 1}
        if kind in ("rating", "collecting"):
            score = (7 if yes else 0) + secrets.randbelow(4)
            fields |= {"score": score, "fluency": 9, "clarity": 6, "phenomenon": "length", "first": "The café shut."}
        if kind == "alignment":
            fields["alignment"] = json.dumps(_alignment(texts))
        return fields

    def answer(self, count=1, **fields):
        """Do so many tasks, going through whatever pages come before them."""
        wanted, deadline = len(self.acknowledged) + count, time.monotonic() + 60
        while len(self.acknowledged) < wanted:
            assert self.page.kind != "done" and time.monotonic() < deadline, f"no task, but:\n{self.page.markup}"
            if self.page.kind == "wait":
                time.sleep(0.05)
            self.page = self.post(self.page, self.fields() | (fields if self.page.kind in TASKS else {}))
        return self


def _alignment(texts):
    """The sentences are linked, and in each the first word is an event and its verb."""
    spans = []
    for side in "ab":
        whole, word = [[0, len(texts[side])]], [[0, texts[side].index(" ")]]
        spans += [
            {"id": side, "level": "sentence", "side": side, "ranges": whole},
            {"id": f"e{side}", "level": "event", "side": side, "ranges": word},
            {"id": f"v{side}", "level": "element", "side": side, "ranges": word, "role": "verb", "event": f"e{side}"},
        ]
    links = [{"source": f"{level}a", "target": f"{level}b", "label": "sure"} for level in ("", "e", "v")]
    return {"spans": spans, "links": links}
