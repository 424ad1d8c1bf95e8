"""What users stored with any release opens, whole, in this one. `make_stored_data.py` made each release's folder.

Old values are compared on a site that does no background work, so the date does not matter to them. Only then may
leases run out and pending work be done. Retold is reached through commands and HTTP alone.
"""

import gzip
import itertools
import json
import math
import re
import time
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.promises import databases, later_studies, mended
from tests.promises.later_studies import INTENTS, PILOTED
from tests.promises.stored_data import ORIGIN, RELEASES, TASKS, Admin, Person, at_rest, checked, read, run, truth_of
from tests.support import chat as chat_stand_in
from tests.support import crowd
from tests.support.prolific import StandIn
from tests.support.servers import Api, Site, wait_until

# Tables, or "table.column", that a migration since some release rewrites, renames or drops on purpose.
# Their values are then checked through the exports alone. Django fills the first two by itself.
REWRITTEN = {"auth_permission", "django_content_type"}
# What further work may change in the rows of these exports. All else in them stays for good.
MOVING = {
    "corpus.jsonl?include=all": {"status", "advanced", "votes"},
    "votes.jsonl": set(),
    "sources/": {"round", "end"},
    "results.jsonl": {"n", "mean", "fluency", "clarity", "phenomenon", "label", "fault", "preferred"},
    "payouts/": set(),
    "payout.csv": set(),
    "log/": set(),
    "team/": set(),
}
NEWCOMERS = 4
PATIENCE = 600  # seconds; errands run at a low priority, so other tests can hold them up


class Release:
    def __init__(self, folder):
        self.folder, self.backup = folder, folder / "retold.backup"
        self.exports = json.loads((folder / "exports.json").read_bytes())
        self.outside = json.loads((folder / "outside.json").read_bytes())
        mended.mend(self.exports)
        self.campaign = self.outside["campaign"]
        self.later = self.outside.get("later")
        self.studies = [self.campaign, *self.outside["jobs"], *([INTENTS] if self.later else [])]

    def api(self, site, name="owner"):
        return Api(f"{site.url}/api/v1/", self.outside["tokens"][name])

    def admin(self, site):
        admin = Admin(site)
        admin.submit("login/", username="owner", password=self.outside["password"])
        return admin


@pytest.fixture(params=sorted(path.parent.name for path in RELEASES.glob("*/retold.backup")))
def release(request):
    return Release(RELEASES / request.param)


def losses(old, new, place, *, growing=False):
    """Where `new` does not hold `old`. It may have further keys and, if `growing`, further rows at a list's end."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{place}.{key}", growing=growing)
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(new) < len(old) or (len(new) > len(old) and not growing):
            yield f"{place} had {len(old)} rows, and has {len(new)}"
        else:
            for number, value in enumerate(old):
                yield from losses(value, new[number], f"{place}[{number}]", growing=growing)
    elif isinstance(old, float) and isinstance(new, float):
        if not math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12):  # each database sums in its own order
            yield f"{place} was {old!r}, and is {new!r}"
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{place} was {old!r}, and is {new!r}"


def assert_none(found):
    found = list(found)
    assert not found, f"Stored values lost: {len(found)}\n" + "\n".join(found[:40])


def tables_of(backup):
    tables = {}
    for item in map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()):
        if isinstance(item, dict) and "table" in item:
            table, columns = item["table"], item["columns"]
            tables[table] = []
        elif isinstance(item, list):
            row = zip(columns, item, strict=True)
            tables[table].append({column: value for column, value in row if f"{table}.{column}" not in REWRITTEN})
    return {table: rows for table, rows in tables.items() if rows and table not in REWRITTEN}


def exports_lost(release, api, restored):
    # An invitation to a team leaves its list when it expires. One that is about to may or may not be there.
    soon = datetime.now(UTC) + timedelta(hours=1)
    for route, old in release.exports.items():
        if route.endswith("team-invitations/") and any(datetime.fromisoformat(r["expires_at"]) < soon for r in old):
            continue
        if restored and route.endswith("prolific/autopilot/"):  # a backup leaves its confirmation out
            continue
        yield from losses(old, read(api, route), route)


def history_lost(release, api):
    for route, old in release.exports.items():
        for ending, moving in MOVING.items():
            if route.endswith(f"/{ending}"):
                kept = [{key: value for key, value in row.items() if key not in moving} for row in old]
                # A pair or a vote that was under way comes in among the old rows, which keep their order.
                new = iter(read(api, route))
                for row in kept:
                    if all(any(losses(row, other, route, growing=True)) for other in new):
                        yield f"{route} no longer has {row}"
                        break


def pages_lost(release, site):
    """Each worker's cookie opens the page that they left: the same task, or the same completion code."""
    for worker in release.outside["workers"]:
        shown = Person(site, worker["url"], {}, worker["cookies"]).shown()
        yield from losses(worker["page"], shown, f"a worker's page in {worker['study']}")


def check_researchers(release, site):
    for name in release.outside["tokens"]:
        checked(release.api(site, name).get(release.campaign))
    admin = release.admin(site)
    for study in release.studies:  # a large one shows its stored snapshot
        assert admin.open(study).status_code == 200
    for page, name in release.outside["descriptions"].items():
        assert name in admin.open(page).text


def check_files_are_known_again(release, api):
    """Texts are told from each other by stored keys, which must still fit the texts."""
    for route, (name, text) in release.outside["uploads"].items():
        assert checked(api.post(route, files={"file": (name, text)})).json()["added"] == 0, route


def come_back(release, site, api):
    """Whoever held a task does one more, whether or not their lease and their sitting have run out."""
    people = []
    for worker in release.outside["workers"]:
        study = worker["study"]
        if read(api, study)["state"] == "paused":
            checked(api.post(f"{study}resume/"))
        people.append(Person(site, worker["url"], truth_of(api, study), worker["cookies"]))
        if worker["page"]["kind"] in TASKS and release.exports[study]["reason"] != "closed":
            people[-1].answer()
    return people


def arrive_by_old_links(release, site, api, prolific):
    truth = truth_of(api, release.campaign)
    links = [row["url"] for row in release.exports[f"{release.campaign}invitations.csv"] if row["used"] == "false"]
    assert links
    links.append(prolific.arrive(release.exports[f"{release.campaign}recruiter/"]["study_id"]))

    def admitted(link):
        """A platform's people are turned away for as long as others hold every task."""
        person = Person(site, link, truth)
        return person.page.kind == "welcome" and person.step().kind == "practice" and person

    return [wait_until(partial(admitted, link), what="a place") for link in links]


def newcomers(site, api, study, link):
    truth = truth_of(api, study)
    return [Person(site, link, truth) for _ in range(NEWCOMERS)]


def finish(api, studies, people):
    deadline = time.monotonic() + PATIENCE
    while people := [person for person in people if person.page.kind != "done"]:
        assert time.monotonic() < deadline, {study: read(api, study)["state"] for study in studies}
        if {person.step().kind for person in people} == {"wait"}:
            time.sleep(0.2)
    assert {study: read(api, study)["state"] for study in studies} == dict.fromkeys(studies, "finished")


def check_chains_are_whole(api, campaign):
    assert {source["end"] for source in read(api, f"{campaign}sources/")} == {"finished"}
    assert "pending" not in {row["status"] for row in read(api, f"{campaign}corpus.jsonl?include=all")}


def check_errands_end(release, site, api):
    route, admin = f"{release.campaign}rehearsals/", release.admin(site)
    wait_until(lambda: all(row["state"] in ("done", "failed") for row in read(api, route)), PATIENCE, "the rehearsals")
    assert [(row["state"], row["error"]) for row in read(api, route)] == [("done", "")] * len(release.exports[route])
    for page in release.outside["descriptions"]:
        progress = f"describe/reports/{page.rpartition('=')[2]}/progress/"
        wait_until(lambda progress=progress: admin.open(progress).json()["finished"], PATIENCE, "a description")
        assert "Word overlap" in admin.open(page).text


def put_on_prolific(release, site, prolific):
    """The studies as Prolific would still hold them."""
    recruiter = release.exports[f"{release.campaign}recruiter/"]
    studies = [
        {
            "id": recruiter["study_id"],
            "status": "ACTIVE",
            "external_study_url": recruiter["study_url"],
            "total_available_places": 9,
            "reward": 150,
            "currency_code": "USD",
            "submissions_config": {"max_submissions_per_participant": 1, "max_concurrent_submissions": -1},
        }
    ]
    if release.later:
        studies.append(release.later["study"])
        prolific.submissions.update({row["id"]: row for row in release.later["submissions"]})
    for study in studies:
        study["external_study_url"] = study["external_study_url"].replace(ORIGIN, site.url)
        prolific.studies[study["id"]] = study
    prolific._numbers = itertools.count(1000)  # past the ids that the release stored


def confirm_the_restore(release, api):
    for study in [*release.studies, *([PILOTED] if release.later else [])]:
        made_at = read(api, f"{study}restore/")["backup_made_at"]
        checked(api.post(f"{study}restore/", json={"backup_made_at": made_at, "already_paid": False}))
    if release.later:
        checked(api.post(f"{PILOTED}prolific/autopilot/", json={"cap": "60"}))


def move_the_writers(api, chat):
    """Their old address is not allowed here, so until now nothing has been sent to it."""
    for writer in read(api, f"{INTENTS}writers/"):
        moved = {"base_url": chat.url, "api_key": later_studies.WRITER_KEY}
        checked(api.patch(f"{INTENTS}writers/{writer['id']}/", json=moved))


def check_the_autopilot_finishes(release, site, api, prolific):
    study = release.later["study"]["id"]
    while read(api, PILOTED)["state"] != "finished":
        wait_until(lambda: prolific.free_places(study) or read(api, PILOTED)["state"] == "finished", 90, "a place")
        if read(api, PILOTED)["state"] != "finished":
            later_studies.take_a_place(site, api, prolific, study)
    handed_in = [row for row in prolific.submissions.values() if row["study_id"] == study]
    wait_until(lambda: {row["status"] for row in handed_in} == {"APPROVED"}, 90, "the approvals")
    check_chains_are_whole(api, PILOTED)


@pytest.mark.parametrize(
    ("stored", "database", "then"),
    [
        ("backup", "postgres", "finish"),
        ("database", "sqlite", "finish"),
        # Once it is seen to hold the same rows, the work would repeat that of the cases above.
        ("backup", "sqlite", "stop"),
        ("database", "postgres", "stop"),
    ],
)
def test_what_was_stored_opens_whole_and_its_work_can_be_finished(release, stored, database, then, request, tmp_path):
    postgres = database_url = redis_url = None
    if database == "postgres":
        postgres = request.getfixturevalue("postgres")
        database_url, redis_url = postgres.create_database(), request.getfixturevalue("redis_server").url
    with StandIn() as prolific, chat_stand_in.running() as chat:
        env = {
            "RETOLD_SECRET_KEY": release.outside["secret_key"],
            "RETOLD_PROLIFIC_URL": prolific.api_url,
            "RETOLD_OUTBOUND_ALLOW": chat.place,
        }
        site = Site(tmp_path / "site", database_url, redis_url, env)
        request.addfinalizer(site.__exit__)
        put_on_prolific(release, site, prolific)
        if restored := stored == "backup":
            assert "another secret key" not in run(site, "restore", release.backup)
        else:
            databases.put_back(release.folder, site, postgres)
            run(site, "migrate")
        check_it_is_whole(release, site, env, restored, tmp_path / "again.backup")
        if then == "stop":
            return

        site.start()
        request.addfinalizer(lambda: print(site.log()[-20_000:]))  # pytest shows this when the test fails
        if restored:
            confirm_the_restore(release, release.api(site))
        finish_the_work(release, site, prolific, chat)


def check_it_is_whole(release, site, env, restored, backup):
    run(site, "backup", backup)  # it shows what no export does
    stored = mended.mend_tables(tables_of(release.backup), release.exports)
    assert_none(losses(stored, tables_of(backup), "backup", growing=True))
    crowd.assert_verified(site)
    with at_rest(site.data_dir, site.database_url, env) as resting:
        assert_none(exports_lost(release, release.api(resting), restored))
        assert_none(pages_lost(release, resting))
        check_researchers(release, resting)
        check_files_are_known_again(release, release.api(resting))


def finish_the_work(release, site, prolific, chat):
    api = release.api(site)
    read(api, f"{release.campaign}prolific/submissions/")  # the stored token is still good
    if release.later:
        move_the_writers(api, chat)
    people = arrive_by_old_links(release, site, api, prolific) + come_back(release, site, api)
    for study in release.studies:
        people += newcomers(site, api, study, release.exports[study]["worker_url"])
    finish(api, release.studies, people)

    if release.later:
        check_the_autopilot_finishes(release, site, api, prolific)
        check_chains_are_whole(api, INTENTS)
        rows = read(api, f"{INTENTS}corpus.jsonl?origin=all")
        assert {row["paraphrase"] for row in rows if row["system"] == "Late"} <= set(chat.given)
        assert {row["system"] for row in rows} == {None, "back-translation", "Tiny", "Late"}
    check_chains_are_whole(api, release.campaign)
    written = {row["paraphrase"] for row in read(api, f"{release.campaign}corpus.jsonl?include=all")}
    assert written >= set(release.outside["unscored"])
    for job in release.outside["jobs"]:
        if release.exports[job]["reason"] != "closed":
            report = read(api, f"{job}report/")
            assert report["complete"] == report["pairs"] >= release.exports[f"{job}report/"]["pairs"], job
    assert_none(history_lost(release, api))
    check_errands_end(release, site, api)
    crowd.assert_verified(site)


@pytest.mark.parametrize(
    "file",
    sorted([*RELEASES.glob("*/campaign.json"), *RELEASES.glob("*/intents.json")]),
    ids=lambda file: f"{file.parent.name}-{file.stem}",
)
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_campaign_file_loads_whole_and_runs_to_its_end(file, database, request, tmp_path):
    database_url = request.getfixturevalue("postgres").create_database() if database == "postgres" else None
    with (
        chat_stand_in.running() as chat,
        Site(tmp_path, database_url, env={"RETOLD_OUTBOUND_ALLOW": chat.place}) as site,
    ):
        # Its writers' address was a stand-in's, which now listens elsewhere.
        load_and_run(site, re.sub(rb"http://127\.0\.0\.1:\d+/v1", chat.url.encode(), file.read_bytes()))


def load_and_run(site, content):
    api, old = site.api("owner"), json.loads(content)
    loaded = checked(api.post("campaign-files/", files={"file": content})).json()
    campaign = f"campaigns/{loaded['slug']}/"
    assert_none(losses(old["settings"], read(api, campaign), "settings"))
    sources = [row | {"text": re.sub(r"\[(.*?)]\(\w+\)", r"\1", row["text"])} for row in old["sources"]]
    assert_none(losses(sources, read(api, f"{campaign}sources/"), "sources"))
    del old["version"]
    assert_none(losses(old, read(api, f"{campaign}campaign.json"), "campaign.json"))

    link = checked(api.post(f"{campaign}launch/")).json()["worker_url"]
    finish(api, [campaign], newcomers(site, api, campaign, link))
    check_chains_are_whole(api, campaign)
    assert {row["source"] for row in read(api, f"{campaign}corpus.jsonl")} == {row["text"] for row in sources}
    crowd.assert_verified(site)
