"""Every fenced block of the user manual is run as it is printed, or loaded if it is a sample, against one real site.

A block that cannot be run has `<!-- not run: REASON -->` on the line before it. Blocks are known by what they say and
never by their page, so they may move. One that names a new file needs it in `desk.FILES`.
"""

import csv
import json
import os
import re

import pytest

from acquisition.reading import read_sources
from acquisition.reading.candidates import read_candidates
from hits.kinds.alignment_form import AlignmentForm
from tests.promises import manual
from tests.promises.desk import Desk
from tests.support import chat, needs, prolific
from tests.support.loopback import serving
from tests.support.servers import Site, wait_until

pytestmark = pytest.mark.xdist_group("manual")  # or every process would set up a site of its own
BLOCKS = [block for block in manual.blocks() if not block.why_not_run]
# The walk-through defines `api` and makes the campaign that the other examples use.
[WALK_THROUGH] = [block for block in BLOCKS if "api() {" in block.text]
CAMPAIGN = "campaigns/bridges/"
READERS = {"crowdkit", "datasets", "mlcroissant", "pandas"}
RUNNERS = {}


def runs(language):
    return lambda function: RUNNERS.setdefault(language, function)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder, received = tmp_path_factory.mktemp("manual"), []

    def receive(method, path, headers, body):
        received.append({"body": body, "headers": dict(headers)})
        return 200, {}, ""

    with prolific.StandIn() as platform, chat.running() as model, serving(receive) as receiver:
        allowed = f"{model.place},{receiver.removeprefix('http://')}"
        env = {"RETOLD_PROLIFIC_URL": platform.api_url, "RETOLD_OUTBOUND_ALLOW": allowed, "EMAIL_URL": None}
        with Site(folder / "site", env=env) as site:
            desk = Desk(folder, site, {"http://127.0.0.1:8080/v1": model.url, "https://example.org": receiver})
            desk.platform, desk.model, desk.receiver, desk.received = platform, model, receiver, received
            desk.walked_through = desk.shell(WALK_THROUGH.text)
            desk.prelude = f"TOKEN={desk.api.token}\n" + re.search(r"^api\(\) .*\n", WALK_THROUGH.text, re.M)[0]
            desk.download(CAMPAIGN)
            yield desk


@pytest.fixture(scope="module")
def message(desk):
    """A webhook's secret, and a real message that was signed with it."""
    study = desk.campaign("told")
    secret = desk.call("POST", f"{study}webhooks/", json={"url": f"{desk.receiver}/told"}).json()["secret"]
    desk.call("POST", f"{study}close/")
    told = lambda: [sent for sent in desk.received if json.loads(sent["body"])["data"]["study"] == "told"]  # noqa: E731
    wait_until(told, 120, "the webhook")
    return {"secret": secret, **told()[0]}


def test_the_walk_through_ends_with_a_corpus(desk):
    last = json.loads(desk.walked_through.splitlines()[-1])
    assert last["status"] == "accepted" and last["origin"] == "simulated"
    assert '"worker_url":"http' in desk.walked_through


@pytest.mark.parametrize("block", [block for block in BLOCKS if block != WALK_THROUGH], ids=lambda block: block.place)
def test_an_example(block, desk, request):
    assert block.language in RUNNERS, f"Give the block one of the languages {list(RUNNERS)}, or mark it as not run."
    RUNNERS[block.language](block.text, desk, request.getfixturevalue)


@runs("sh")
def shell(text, desk, fixture):
    if setting := re.fullmatch(r"([A-Z_]+)='?([^\s']+)'?\n", text):
        return desk.check_with({setting[1]: setting[2]})
    for slug in set(re.findall(r"^retold simulate (\S+)", text, re.M)) - {"bridges"}:
        desk.campaign(slug, rounds=1)
    if "postgresql://..." in text:
        desk.addresses["postgresql://..."] = fixture("postgres").create_database()
    if restored := re.search(r"campaigns/(\S+)/restore/ .*backup_made_at=(\S+)", text):
        _as_if_restored(desk, *restored.groups())
    first = json.loads((desk.folder / "corpus.jsonl").read_text().splitlines()[0])
    said = desk.shell(re.sub(r"/paraphrases/\d+/", f"/paraphrases/{first['id']}/", text))
    assert '"added":0' not in said, f"The import took nothing: {said}"
    if restored:
        assert re.findall(r'"waiting":(\w+)', said) == ["true", "false"]
    if "/writers/" in text:
        wait_until(lambda: desk.model.given, 120, "the writer to be called")


def _as_if_restored(desk, slug, date):
    done = desk.site.command(
        "shell",
        "-c",
        "from acquisition.models import Campaign; from hits.models.restore import Restore\n"
        f"Restore.objects.create(pool=Campaign.objects.get(slug={slug!r}), backup_made_at={date!r})",
    )
    assert done.returncode == 0, done.stderr


@runs("python")
def python(text, desk, fixture):
    for module in READERS.intersection(re.findall(r"\w+", text)):
        needs.need_module(module, "readers")
    if "standardwebhooks" in text:
        text = "".join(f"{name} = {value!r}\n" for name, value in fixture("message").items()) + text
    desk.python(text)


@runs("text")
def rest_calls(text, desk, fixture):
    """Lines of a method, a route under a launched campaign, and JSON."""
    study = desk.campaign(f"called-{os.urandom(4).hex()}", preset="paid")
    for line in desk.local(text).replace('"token": "..."', f'"token": "{prolific.TOKEN}"').splitlines():
        method, route, *body = line.split(maxsplit=2)
        desk.call(method, study + route, json=json.loads(*body) if body else None)
    if "prolific/autopilot/" in text:
        statuses = lambda: [remote["status"] for remote in desk.platform.studies.values()]  # noqa: E731
        wait_until(lambda: "ACTIVE" in statuses(), 120, "the autopilot to publish")


@runs("csv")
def sample_file(text, desk, fixture):
    header, *rows = csv.reader(text.splitlines())
    if "system" in header:
        assert len(read_candidates(text.encode())[0]) == len(rows)
    else:
        assert [row.text for row in read_sources(text.encode()).rows] == [row[header.index("text")] for row in rows]


@runs("json")
def sample_json(text, desk, fixture):
    sample = json.loads(text)
    if "format" in sample:
        slug = desk.call("POST", "campaign-files/", files={"file": ("campaign.json", text)}).json()["slug"]
        saved = desk.call("GET", f"campaigns/{slug}/campaign.json").json()
        for part in ("sources", "gold"):
            assert all(old.items() <= new.items() for old, new in zip(sample[part], saved[part], strict=True))
    elif "timestamp" in sample:
        real = json.loads(fixture("message")["body"])
        assert (real["type"], list(real), list(real["data"])) == (sample["type"], list(sample), list(sample["data"]))
    elif "spans" in sample:
        texts = {"a": "Mia fed it", "b": "Mia gave it food"}
        for side, whole in texts.items():  # which the sample leaves out
            sample["spans"].append({"id": side, "level": "sentence", "side": side, "ranges": [[0, len(whole)]]})
        form = AlignmentForm({"alignment": json.dumps(sample)}, payload=texts)
        assert form.is_valid(), form.errors


@pytest.mark.parametrize(
    "text",
    [
        "api campaigns/no-such-campaign/ | cat",
        'echo "$(api campaigns/bridges/ -X PATCH -d no_such_field=1)"',
        "no-such-program --version",
    ],
)
def test_a_failure_anywhere_in_a_block_is_noticed(desk, text):
    with pytest.raises(AssertionError, match="Failed"):
        desk.shell(text)


def test_an_address_without_a_stand_in_is_refused(desk):
    with pytest.raises(AssertionError, match="no stand-in"):
        desk.local("curl https://retold.invalid/")
