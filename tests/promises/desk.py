"""What a reader of the manual has at hand: a running site, a terminal, and the files that the examples name.

The terminal has only the programs in `PROGRAMS`, and an example's addresses are replaced before it runs. So an example
that would install software or reach outside fails, until its page marks it as not run.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

from tests.acquisition.reading.test_webanno_import import FULL, zipped
from tests.promises.manual import ROOT
from tests.support import needs
from tests.support.crowd import sentence

PROGRAMS = {
    "retold": [sys.executable, str(ROOT / "manage.py")],
    "curl": ["curl", "--disable", "--fail-with-body", "--noproxy", "*", "--max-time", "120"],
    **{name: [name] for name in ("cat", "grep", "head", "ls")},
}
SOURCES = [sentence(number) for number in range(3)]
PAIRS = [
    ("The ferry leaves the harbour at noon.", "At noon the ferry sails from the harbour.", 1),
    ("The mill was sold to a baker last year.", "A baker bought the mill last year.", 1),
    ("The road is closed until the spring.", "The school opens a new library in May.", 0),
    ("Her train was late because of the snow.", "The snow has covered all the gardens.", 0),
]


def _table(header, rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


_REWRITES = [(source, f"It is said that {source[0].lower()}{source[1:]}") for source in SOURCES]
_LABELLED = _table(["source", "paraphrase", "label"], PAIRS)
_MSRP = _table(
    ["Quality", "#1 ID", "#2 ID", "#1 String", "#2 String"],
    [(label, 2 * number, 2 * number + 1, a, b) for number, (a, b, label) in enumerate(PAIRS)],
)
FILES = {
    "sentences.txt": "\n".join(SOURCES),
    "sources.txt": "\n".join(pair[0] for pair in PAIRS),
    "rewrites.txt": "\n".join(pair[1] for pair in PAIRS),
    "rewrites.csv": _table(["source", "paraphrase"], [map(json.dumps, row) for row in _REWRITES], ","),
    "outputs.csv": _table(["source", "paraphrase", "system"], [map(json.dumps, (*r, "rules")) for r in _REWRITES], ","),
    "pairs.csv": _table(["source", "paraphrase", "label"], PAIRS, ","),
    **dict.fromkeys(["pairs.tsv", "train.tsv", "test.tsv"], _LABELLED),
    **dict.fromkeys(["msr_paraphrase_train.txt", "msrp/msr_paraphrase_train.txt"], _MSRP),
    "msrp/msr_paraphrase_test.txt": _MSRP,
    "paws/dev.tsv": _table(["id", "sentence1", "sentence2", "label"], [(n, *row) for n, row in enumerate(PAIRS)]),
}
DOWNLOADS = ["corpus.jsonl", "corpus.parquet", "votes.jsonl", "release.zip"]


class Desk:
    def __init__(self, folder, site, addresses):
        """`addresses` maps those in the manual to stand-ins."""
        self.site, self.api, self.folder = site, site.api("me"), folder / "files"
        self.addresses = addresses | {"http://127.0.0.1:8000": site.url}
        self.prelude = ""  # what the reader has already typed into the terminal
        self._failures = folder / "failures"
        (folder / "bin").mkdir()
        for name, (program, *options) in PROGRAMS.items():
            command = shlex.join([shutil.which(program) or needs.missing(program, f"apt-get install {name}"), *options])
            # Even `set -e` overlooks a failure before `&&`, or in an argument's `$(...)`.
            script = f'#!/bin/sh\n{command} "$@" || {{ echo {name} "$@" >> "$FAILURES"; exit 1; }}\n'
            (folder / "bin" / name).write_text(script)
            (folder / "bin" / name).chmod(0o755)
        self.env = site.env | {"PATH": str(folder / "bin"), "FAILURES": str(self._failures), "PYTHONPATH": str(ROOT)}
        self.env |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder / "models")}
        self.env["WNSEARCHDIR"] = str(folder)  # no WordNet, which each `describe` would take seconds to load
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        for name, text in FILES.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        (self.folder / "samesame.zip").write_bytes(zipped(FULL, FULL.replace(b'"kim"', b'"lee"')))

    def call(self, method, route, **options):
        answer = self.api.request(method, route, **options)
        assert answer.ok, f"{method} {route}: {answer.status_code} {answer.text}"
        return answer

    def campaign(self, slug, **settings):
        """The route of a new, running campaign of one source."""
        self.call("POST", "campaigns/", json={"name": slug, "slug": slug, **settings})
        self.call("POST", f"campaigns/{slug}/sources/", files={"file": ("one.txt", SOURCES[0])})
        self.call("POST", f"campaigns/{slug}/launch/")
        return f"campaigns/{slug}/"

    def download(self, campaign):
        for name in DOWNLOADS:
            (self.folder / name).write_bytes(self.call("GET", campaign + name).content)
        with zipfile.ZipFile(self.folder / "release.zip") as release:
            release.extractall(self.folder / "release")

    def local(self, text):
        text = re.sub("|".join(map(re.escape, self.addresses)), lambda found: self.addresses[found[0]], text)
        ours = {urlsplit(address).netloc for address in self.addresses.values()}
        outside = set(re.findall(r"\w://([^/\s\"']+)", text)) - ours
        assert not outside, f"{outside} has no stand-in. Add one, or mark the block as not run."
        return text

    def shell(self, text):
        return self._run(shutil.which("bash"), "-euo", "pipefail", "-c", self.local(self.prelude + text))

    def python(self, text):
        *runner, name = ["-m", "doctest", "example.txt"] if text.startswith(">>>") else ["example.py"]
        (self.folder / name).write_text(self.local(text))
        return self._run(sys.executable, *runner, name)

    def check_with(self, variables):
        """Whether Retold starts with these in its environment. It reads an address there, and calls nobody."""
        self._run("retold", "check", **variables)

    def _run(self, *command, **variables):
        self._failures.write_text("")
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": 600}
        done = subprocess.run(command, cwd=self.folder, env=self.env | variables, **options)
        failed = self._failures.read_text()
        assert not done.returncode and not failed, f"Failed: {failed}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        return done.stdout
