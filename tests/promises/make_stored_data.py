"""Have a release store some of everything, and keep it for `test_stored_data_opens.py`.

Once for each release, from the root of the repository, with a clean checkout of the released commit:

    git worktree add ../released COMMIT
    python -m tests.promises.make_stored_data ../released

The checkout's code runs the site, and this script uses it over HTTP. It writes to `releases/COMMIT/`:

    retold.backup    the installation, in mid-work
    sqlite.db.gz     its database, and
    postgres.sql.gz  a dump of the same rows in the schema that the release makes on PostgreSQL
    NAME.json        a campaign, as a file
    exports.json     what each REST route gave at the moment of the backup
    outside.json     what people held: a password, tokens, links, cookies and their files

Every secret in them is made up for the test. When a release stores something new, add it here first.
Never make a folder again or edit it: it stands for what users have.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from django.conf import settings

from tests.promises import databases, later_studies
from tests.promises.stored_data import RELEASES, TASKS, Admin, Person, at_rest, checked, read, run, truth_of
from tests.support import chat as chat_stand_in
from tests.support.prolific import StandIn
from tests.support.servers import Api, Site, wait_until

SECRET_KEY = "a-key-for-the-stored-data-test-and-for-nothing-else"
PASSWORD = "stored-data-test"
CAMPAIGN = "campaigns/bridges/"
PROLIFIC_STUDY = "5" * 24
UNSCORED = "Nobody has scored this yet: -5 °C, $40."

# Values differ from the defaults where they can, or one that fell back to its default would not be noticed.
SETTINGS = {
    "name": "Brücken & 橋",
    "slug": "bridges",
    "language": "en-GB",
    "licence": "cc0-1.0",
    "rounds": 2,
    "metric": "bleu",
    "measure_from": "parent",
    "max_votes": 3,
    "min_words": 5,
    "self_contained": False,
    "starter_gold": False,
    "gold_min_seen": 2,
    "gold_rate": 0.1,
    "gold_max_miss": 0.4,
    "crowd_size": 8,
    "lease_minutes": 12,
    "highlight": False,
    "no_ai_notice": True,
    "block_paste": True,
    "declaration": "I read English — fluently.",
    "prices": {"paraphrase": "0.125", "grammaticality": "0.010001", "equivalence": "0.03"},
    "fee": "0.3334",
    "budget": "90.50",
}
SOURCES = """id\ttext\ttopic
s1\tAt -5 degrees the ferry stops, and a ticket for the bus costs $40.\tweather
s2\tThe Øresund bridge joins Malmö to København, and a café 🌉 stands near it.\tgéographie
s3\t-5% was the change in tolls, though C++ users paid +3.5 € more on the “old” road.\t=money
s4\t東京 has a bridge called 日本橋, where five old roads once began.\t歴史
"""
GOLD = "kind\ttext_a\ttext_b\tanswer\texplanation\n" + "".join(
    f"grammaticality\tThe {thing} is open.\t\tyes\tIt is a whole sentence.\n"
    f"grammaticality\tThe {thing} are open is.\t\tno\tIt has two verbs — one too many.\n"
    f"equivalence\tThe {thing} costs $40.\tThe price of the {thing} is $40.\tyes\t\n"
    f"equivalence\tIt is -5 at the {thing}.\tIt is 5 at the {thing}.\tno\tThe sign differs.\n"
    for thing in ("café", "tunnel", "ferry")
)
PAIRS = """id,source,paraphrase,system,note
p1,It fell to -5 overnight.,Overnight it dropped to -5.,système A,naïve
p2,Pay $40 at the gate.,The gate takes $40.,system B,
p3,Walk to the café 🌉 today.,Go to the café on foot today.,system B,橋
"""
COMPARED = """source,paraphrase,other
The toll is $40.,It costs $40 to cross.,The toll is forty dollars.
It is -5 outside.,Outside it is -5.,It is five below zero.
The café is shut.,The café has closed.,The café is not open.
"""
RATING_GOLD = """source,paraphrase,answer
The gate is shut.,The gate is closed.,yes
The gate is shut.,The gate is open.,no
"""
JOBS = {
    "rating": {"fluency": True, "clarity": True, "collect": 2, "gold_min_seen": 2, "gold_max_miss": 0.4},
    "audit": {},
    "comparison": {},
    "alignment": {},
    # It asks for so many annotations that its figures are kept in a snapshot.
    "large": {"kind": "alignment", "raters": 50},
}
STUDY_ROUTES = ("", "report/", "pay/", "payouts/", "team/", "team-invitations/", "log/", "workers/", "gold-units/")
CAMPAIGN_ROUTES = (
    *("sources/", "corpus.jsonl?include=all", "corpus.csv", "votes.jsonl", "release.zip", "campaign.json"),
    *("review/", "stalls/?waiting=true", "rehearsals/", "recruiter/", "invitations.csv"),
)
JOB_ROUTES = ("pairs/", "results.jsonl", "results.csv")


class Maker:
    def __init__(self, prolific):
        self.prolific, self.tokens = prolific, {}
        self.people, self.pages, self.uploads = [], {}, {}

    def move_to(self, site):
        self.site = site
        self.tokens = self.tokens or {name: run(site, "token", name).strip() for name in ("owner", "editor", "viewer")}
        self.api, self.editor = (Api(f"{site.url}/api/v1/", self.tokens[name]) for name in ("owner", "editor"))
        self.admin = Admin(site)
        if link := re.search(r"/admin/(welcome/\S+)", site.log()):
            self.admin.submit(link[1], username="owner", password1=PASSWORD, password2=PASSWORD)
        else:
            self.admin.submit("login/", username="owner", password=PASSWORD)
        for _, person in self.people:
            person.root = site.url

    def send(self, route, method="POST", by=None, **body):
        response = checked((by or self.api).request(method, route, json=body))
        return response.json() if response.content else None

    def upload(self, route, name, text):
        found = checked(self.api.post(route, files={"file": (name, text)})).json()
        assert not found["skipped"], found
        self.uploads[route] = [name, text]

    def join(self, study, url=None):
        person = Person(self.site, url or read(self.api, study)["worker_url"], truth_of(self.api, study))
        self.people.append((study, person))
        return person

    def join_from_prolific(self):
        return self.join(CAMPAIGN, self.prolific.take_place(PROLIFIC_STUDY)["url"])

    def latest_worker(self):
        return f"{CAMPAIGN}workers/{read(self.api, f'{CAMPAIGN}workers/')[-1]['worker']}/"

    def corpus(self):
        return read(self.api, f"{CAMPAIGN}corpus.jsonl?include=all")

    def set_campaign_up(self):
        self.send("campaigns/", **SETTINGS)
        self.upload(f"{CAMPAIGN}sources/", "sources.tsv", SOURCES)
        self.upload(f"{CAMPAIGN}gold/", "gold.tsv", GOLD)
        for role in ("editor", "viewer"):
            self.send(f"{CAMPAIGN}team/", username=role, role=role)
        self.send(f"{CAMPAIGN}team-invitations/", role="viewer")
        self.send(f"{CAMPAIGN}rehearsals/", workers=5, quality="careful", seed=1)
        wait_until(lambda: read(self.api, f"{CAMPAIGN}rehearsals/")[0]["state"] == "done", 120, "the rehearsal")
        self.send(f"{CAMPAIGN}launch/")

        platform = {"platform": "prolific", "reward": "1.50", "tasks": 5, "minutes": 90, "study_id": PROLIFIC_STUDY}
        url = self.send(f"{CAMPAIGN}recruiter/", "PUT", **platform)["study_url"]
        study = {"id": PROLIFIC_STUDY, "status": "ACTIVE", "external_study_url": url, "total_available_places": 9}
        limits = {"max_submissions_per_participant": 1, "max_concurrent_submissions": -1}
        self.prolific.studies[PROLIFIC_STUDY] = study | {"submissions_config": limits, "reward": 150}
        self.admin.submit(f"{CAMPAIGN}recruiting/prolific/", action="token", token=self.prolific.token)

        self.send(f"{CAMPAIGN}clone/", name="A draft", slug="draft")
        self.admin.submit("campaigns/draft/setup/sources/", files={"file": ("later.tsv", SOURCES.encode("utf-16"))})

    def work_on_campaign(self):
        self.join(CAMPAIGN).answer(3)
        erased = self.latest_worker()
        assert self.join_from_prolific().answer(5).page.kind == "done"
        self.send(f"{self.latest_worker()}bonus/", amount="0.75")
        careless = self.join(CAMPAIGN)
        careless.truth = {texts: not answer for texts, answer in careless.truth.items()}
        assert careless.answer(2).page.kind == "done"

        invitation, _ = self.send(f"{CAMPAIGN}invitations/", labels=["invitée 1", "invitée 2"])
        self.regulars = [self.join(CAMPAIGN, invitation["url"]), self.join(CAMPAIGN), self.join(CAMPAIGN)]
        self.regulars[1].answer(2).answer(skip="yes")
        self.send(CAMPAIGN, "PATCH", by=self.editor, texts={"consent": "Thank you — **merci**, 谢谢."})
        self.regulars.append(self.join(CAMPAIGN).answer(2))
        self.send(f"{self.latest_worker()}reinstate/", reason="Known to the team.")
        dissenter = self.regulars[-1]
        unasked = {"grammaticality", "equivalence"}

        def enough():
            for person in self.regulars:
                if person is dissenter and person.page.kind in unasked and not person.sees_gold():
                    unasked.remove(person.page.kind)
                    person.answer(answer="no")
                else:
                    person.step()
            return not unasked and any(source["end"] for source in read(self.api, f"{CAMPAIGN}sources/"))

        wait_until(enough, 120, "a chain to finish")
        self.send(f"{erased}erase/")
        self.people.pop(0)
        ruled = [row for row in self.corpus() if row["status"] == "accepted" and not row["advanced"]][0]
        self.send(f"{CAMPAIGN}paraphrases/{ruled['id']}/ruling/", by=self.editor, kind="equivalence", answer=False)
        self.send(f"{CAMPAIGN}paraphrases/{ruled['id']}/ruling/", kind="grammaticality", answer=True)
        self.send(f"{CAMPAIGN}gold-units/{read(self.api, f'{CAMPAIGN}gold-units/')[-1]['id']}/retire/")
        self.send(f"{CAMPAIGN}payouts/{self.send(f'{CAMPAIGN}payouts/')['id']}/settle/", paid=True)

    def work_on_jobs(self):
        for slug, values in JOBS.items():
            job, values = f"jobs/{slug}/", {"kind": slug, "raters": 2} | values
            pay = {"currency": "EUR", "budget": "20", "prices": {values["kind"]: "0.07"}}
            self.send("jobs/", name=f"Tâche: {slug}", slug=slug, **values, **pay)
            if slug in ("audit", "comparison"):
                self.send(f"{job}draw/", campaign="bridges", size=3, seed=1)
            else:
                self.upload(f"{job}pairs/", "pairs.csv", PAIRS)
            if slug == "comparison":
                self.upload(f"{job}pairs/", "compared.csv", COMPARED)
            if slug == "rating":
                self.upload(f"{job}gold/", "gold.csv", RATING_GOLD)
            self.send(f"{job}launch/")
        writer = self.join("jobs/rating/")
        while writer.page.kind != "collecting":
            writer.answer()
        writer.answer()
        self.rater = self.join("jobs/rating/").answer(3)
        self.join("jobs/audit/").answer(answer="no", fault="wrong_synonym").answer()
        self.send("jobs/audit/pause/")
        self.join("jobs/comparison/").answer(answer="no").answer(2)
        for slug in ("alignment", "large"):
            self.join(f"jobs/{slug}/").answer()
        self.send("jobs/large/close/")
        wait_until(lambda: "were counted" in self.admin.open("jobs/large/").text, 60, "the snapshot")

    def describe(self, name):
        page = self.admin.submit("describe/", files={"file": (name, PAIRS)}, language="en")
        self.pages[page] = name
        return page.rpartition("=")[2]

    def finish_a_description(self):
        progress = f"describe/reports/{self.describe('décrit.csv')}/progress/"
        wait_until(lambda: self.admin.open(progress).json()["finished"], 120, "the description")

    def leave_work_pending(self):
        """With no background work, these answers stay unreconciled and these errands wait."""
        assert self.join(CAMPAIGN).step().kind == "practice"
        self.join_from_prolific().answer(2)
        for person in self.regulars * 20:
            if person.page.kind == "paraphrase":
                person.answer(text=UNSCORED)
                break
            person.step()
        else:
            sys.exit("By chance no writing task was left. Run this again.")
        self.rater.answer()
        self.send(f"{CAMPAIGN}payouts/")
        self.send(f"{CAMPAIGN}rehearsals/", workers=5, quality="careful", seed=2)
        self.describe("waiting.csv")

    def exports(self):
        routes = ["campaigns/draft/", "campaigns/draft/campaign.json"]
        routes += [CAMPAIGN + route for route in (*STUDY_ROUTES, *CAMPAIGN_ROUTES)]
        routes += [f"jobs/{slug}/{route}" for slug in JOBS for route in (*STUDY_ROUTES, *JOB_ROUTES)]
        routes += later_studies.ROUTES
        for listing, key, route in [
            ("sources/", "id", "chains/{}/"),
            ("workers/", "worker", "workers/{}/"),
            ("payouts/", "id", "payouts/{}/payout.csv"),
        ]:
            routes += [CAMPAIGN + route.format(row[key]) for row in read(self.api, CAMPAIGN + listing)]
        found = {route: read(self.api, route) for route in routes}
        for study in (CAMPAIGN, later_studies.INTENTS, later_studies.PILOTED):
            for on_the_clock in ("time_left", "warnings"):
                del found[f"{study}report/"][on_the_clock]
        return found

    def outside(self):
        workers = []
        for study, person in self.people:
            cookies = person.session.cookies.get_dict()
            again = Person(self.site, read(self.api, study)["worker_url"], {}, cookies)
            workers.append({"study": study, "url": again.address, "cookies": cookies, "page": again.shown()})
        assert any(worker["study"] == CAMPAIGN and worker["page"]["kind"] in TASKS for worker in workers)
        return {
            "secret_key": SECRET_KEY,
            "password": PASSWORD,
            "tokens": self.tokens,
            "prolific_token": self.prolific.token,
            "campaign": CAMPAIGN,
            "jobs": [f"jobs/{slug}/" for slug in JOBS],
            "workers": workers,
            "later": self.later,
            "unscored": [UNSCORED],
            "descriptions": self.pages,
            # An upload to an alignment job loads a parser, which would slow the test.
            "uploads": {route: file for route, file in self.uploads.items() if not re.search("alignment|large", route)},
        }


def write(path, mapping):
    """JSON with a line for each key."""
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in mapping.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main(checkout):
    def git(*args):
        return subprocess.check_output(["git", "-C", checkout, *args], text=True).strip()

    folder = RELEASES / git("rev-parse", "--short=7", "HEAD")
    if git("status", "--porcelain"):
        sys.exit(f"{checkout} has changes, so it is not the release.")
    if (folder / "retold.backup").exists():
        sys.exit(f"{folder} holds a backup already.")
    code = Path(checkout).resolve()
    with tempfile.TemporaryDirectory() as data_dir, StandIn() as prolific, chat_stand_in.running() as chat:
        env = {
            "RETOLD_SECRET_KEY": SECRET_KEY,
            "RETOLD_PROLIFIC_URL": prolific.api_url,
            "RETOLD_OUTBOUND_ALLOW": chat.place,
            "PYTHONPATH": str(code),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        maker = Maker(prolific)
        with Site(data_dir, env=env, code=code) as site:
            maker.move_to(site)
            maker.set_campaign_up()
            maker.work_on_campaign()
            maker.work_on_jobs()
            maker.finish_a_description()
            later_studies.work_on_intents(maker, chat)
            later_studies.work_with_the_autopilot(maker)
            old_url = site.url
        with at_rest(data_dir, None, env, code) as site:
            for study in prolific.studies.values():
                study["external_study_url"] = study["external_study_url"].replace(old_url, site.url)
            maker.move_to(site)
            maker.leave_work_pending()
            maker.later = later_studies.leave_work_pending(maker, chat)
            outside, exports = maker.outside(), maker.exports()
            run(site, "verify")
            folder.mkdir(parents=True, exist_ok=True)
            write(folder / "outside.json", outside)
            write(folder / "exports.json", exports)
            for name, study in {"campaign": CAMPAIGN, "intents": later_studies.INTENTS}.items():
                (folder / f"{name}.json").write_bytes(checked(maker.api.get(f"{study}campaign.json")).content)
            print(run(site, "backup", folder.resolve() / "retold.backup"), end="")
            databases.keep(site, folder)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    settings.configure()  # the stand-in for Prolific tells the time by Django's clock
    main(sys.argv[1])
