"""Every form of the admin: where it is, what is entered, and what someone else might do while its page is open."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone

from acquisition.accounts import api_tokens, sign_in, teams
from acquisition.backup import hold
from acquisition.jobs import pairs
from acquisition.machines import systems
from acquisition.models import Campaign, Errand, Job
from acquisition.notifications import webhooks
from acquisition.recruiting import payments, ways_in
from acquisition.recruiting.prolific import autopilot, remote_study, start
from acquisition.release import publication
from acquisition.setup import campaign_file, uploads
from acquisition.simulation import rehearsal
from acquisition.steering import exclusions, rulings, top_ups
from acquisition.studies import lifecycle
from hits.trust import gold
from hits.work import answering
from tests.acquisition.campaigns.utterances.helpers import ALONE, written
from tests.acquisition.machines.helpers import candidates, table
from tests.acquisition.recruiting.people import CENT, DOLLAR, Guest, recruited_campaign
from tests.acquisition.setup.helpers import GOLD, PRICES, file
from tests.acquisition.steering.scenes import join, one_paraphrase
from tests.support.campaigns import add_sources, make_campaign, researcher, sentence
from tests.support.jobs import as_file, make_job, pair_rows, work_through

C, J = "/admin/campaigns/study/", "/admin/jobs/job/"
ELSEWHERE = "the same form, from another tab"
HOOK = "https://hooks.example/retold"  # never called
WRITER = {"name": "Tiny", "base_url": "https://models.example/v1", "model": "tiny", "api_key": "a-key"}  # nor this
MONEY = {"prices": PRICES, "budget": 500 * DOLLAR}
PASSWORDS = {"username": "newcomer", "password1": "a long enough phrase", "password2": "a long enough phrase"}


class Case(NamedTuple):
    form: str  # its template, and which of the template's forms it is
    scene: Callable  # builds what is needed, and gives the page's address
    button: str
    entered: dict | Callable = {}
    rival: Callable | str | None = None  # besides a colleague's change of settings, which every case meets


def campaign():
    return Campaign.objects.get(slug="study")


def closed():
    lifecycle.close(campaign(), None)


def job():
    return Job.objects.get()


def at(address, *steps):
    """`{…}` in the address is filled in from the campaign."""

    def scene(stand_in):
        for step in steps:
            step(stand_in) if step in (with_token, drafted, published, submitted) else step()
        study = Campaign.objects.filter(slug="study").first()
        parts = ("sentences", "chains", "workers", "payouts", "uploads", "systems")
        rows = {name: getattr(study, name).first() for name in parts} if study else {}
        return address.format(**rows, unit=study and gold.units(study.pk).first(), errand=Errand.objects.first())

    return scene


def reported():
    answering.skip(answering.ask(join(make_campaign(2, preset="pilot"))), "broken")


def topped_up():
    top_ups.start(campaign(), None, 3)


def restored():
    hold.hold(timezone.now())


def draft():
    make_campaign(2, launch=False, **MONEY)


def held_utterances():
    uploads.hold(campaign(), researcher(), "seeds.csv", b"text,intent\nfly to [Rome](city),fly\n")


def utterances():
    written(make_campaign(["fly to [Rome](city)"], preset="utterances", **ALONE), lambda shown: "Rome, by air")


def german_draft():
    make_campaign(launch=False, language="de", **MONEY)


def running():
    make_campaign(preset="pilot", **MONEY)


def paused():
    lifecycle.pause(campaign(), None)


def braked():
    Campaign.objects.update(brake="gold")


def judged():
    """With a close vote, which comes up for review."""
    one_paraphrase((True, True), (True, False, True), **MONEY)


def unjudged():
    one_paraphrase(**MONEY)


def with_gold():
    one_paraphrase(gold_rate=0.001, **MONEY)


def draft_job():
    make_job(2, launch=False)


def stalled_job():
    work_through(make_job(raters=2), lambda page: {"score": "7"})


def colleague():
    teams.add(campaign(), researcher("colleague").username, "viewer", researcher())


def recruited():
    recruited_campaign(fee=Decimal("0.3334"), **MONEY)


def with_token(stand_in):
    remote_study.set_token(campaign(), stand_in.token, None)


def drafted(stand_in):
    remote_study.create_draft(campaign(), None, description="Rewrite.", places=30, minutes=5)


def published(stand_in):
    remote_study.publish(campaign(), 80 * DOLLAR, None)


def with_audience():
    start.set_audience(campaign(), start.audience(campaign()), None)


def piloted():
    autopilot.confirm(campaign(), 90 * DOLLAR, None)


def submitted(stand_in):
    visit = stand_in.take_place(campaign().recruiter.study_id)
    stand_in.complete(visit["id"], Guest(campaign(), visit["url"]).answer(3).texts["code"])


def setting(**values):
    return lambda: lifecycle.update(campaign(), values, None)


def ruling(kind, answer):
    return lambda: rulings.rule(campaign(), campaign().sentences.get(), kind, answer, None)


def more_sources():
    add_sources(campaign(), [sentence(77)])


def more_pairs():
    pairs.upload(job(), as_file(pair_rows(5)), "pairs.jsonl", None)


def invited():
    ways_in.invite(campaign(), ["A"], None)


def rehearsing():
    rehearsal.request(campaign(), researcher(), workers=6, quality="careful")


def payout():
    payments.make_payout(campaign(), None)


def hooked():
    webhooks.add(campaign(), HOOK, researcher())


def with_writer():
    systems.add_writer(campaign(), WRITER, None)


def with_address():
    User.objects.filter(pk=researcher().pk).update(email="researcher@example.org")


def held():
    uploads.hold(campaign(), researcher(), "a.txt", sentence(50).encode())


def report():
    Errand.objects.create(user=researcher(), kind="describe", arguments={"name": "A corpus"})


def team_link():
    return teams.invite(campaign(), "viewer", researcher())[1]


def join_page(stand_in):
    running()
    link = team_link()
    User.objects.filter(username="researcher").update(username="owner")
    return link


def first_page(stand_in):
    return sign_in.first_link()


def saved_file(_):
    return {"file": file(b"".join(campaign_file.save(campaign())), "campaign.json")}


PROLIFIC = C + "recruiting/prolific/"
ON_PROLIFIC = (recruited, with_token, drafted, published)
CHAIN, WORKER = C + "chains/{chains.pk}/", C + "workers/{workers}/"
JOB_GOLD = [row | {"answer": answer} for row, answer in zip(pair_rows(2), ["yes", "no"], strict=True)]

TABLE = [
    Case("accounts/first_researcher#1", first_page, "Create the account", PASSWORDS, ELSEWHERE),
    Case("accounts/tokens#1", at("/admin/tokens/"), "Issue a token"),
    Case("accounts/tokens#2", at("/admin/tokens/", lambda: api_tokens.issue(researcher())), "Revoke", {}, ELSEWHERE),
    Case("base#1", at(C + "log/", running), "Pause", {}, ELSEWHERE),
    Case(
        "base#2", at(C + "log/", running, paused), "Resume", {}, lambda: (lifecycle.resume(campaign(), None), paused())
    ),
    Case("confirm_move#1", at(C + "do/rotate-link/", running), "Replace the link", {}, ELSEWHERE),
    Case("restore#1", at(C + "restore/", running, restored), "Confirm the restore", {}, ELSEWHERE),
    Case("release_brake#1", at(C, running, braked), "Release the brake", {}, ELSEWHERE),
    Case("confirm_move#1", at(C + "do/close/", running), "Close", {}, more_sources),
    Case("confirm_move#1", at(C + "delete/", draft), "Delete", {}, more_sources),
    # Setting a campaign up
    Case("setup/new#1", at("/admin/new-campaign/"), "Continue", {"name": "News", "pasted": sentence(1)}),
    Case("setup/new#2", at("/admin/new-campaign/", draft), "Load", saved_file),
    Case("setup/sources#1", at(C + "setup/sources/", draft), "Preview", {"pasted": sentence(50)}),
    Case("setup/sources#2", at(C + "setup/sources/", draft), "Remove all", {}, more_sources),
    Case("setup/import#1", at(C + "setup/sources/{uploads.pk}/", draft, held), "Import and continue", {}, ELSEWHERE),
    Case("setup/import#1", at(C + "setup/sources/{uploads.pk}/", draft, held_utterances), "Treat them as utterances"),
    Case("reports/diversity#1", at(C, utterances), "Measure meaning and syntax"),
    Case(
        "setup/texts#1",
        at(C + "setup/instructions/", draft),
        "Save and preview",
        {"consent": "Mine."},
        setting(texts={"consent": "Theirs."}),
    ),
    Case(
        "setup/pay#1",
        at(C + "setup/gold-and-pay/", draft),
        "Save",
        {"paraphrase": "0.3"},
        setting(prices=PRICES | {"paraphrase": CENT}),
    ),
    Case("setup/pay#1", at(C + "setup/gold-and-pay/", draft), "Upload gold", {"file": file(GOLD)}, ELSEWHERE),
    Case("setup/pay#1", at(C + "setup/gold-and-pay/", german_draft), "Run without gold", {}, ELSEWHERE),
    Case("setup/settings#1", at(C + "setup/settings/", draft), "Save", {"rounds": 2}, setting(rounds=4)),
    Case("setup/settings#1", at(C + "setup/settings/", draft), "Clone"),
    Case("setup/launch#1", at(C + "setup/launch/", draft), "Launch", {}, ELSEWHERE),
    Case("setup/savings#1", at(C + "setup/launch/", draft), "Apply", {}, ELSEWHERE),
    Case("setup/rehearsal#1", at(C + "setup/launch/", draft, rehearsing), "Cancel the rehearsal", {}, ELSEWHERE),
    Case("setup/rehearsal#2", at(C + "setup/launch/", draft), "Rehearse", {}, ELSEWHERE),
    # Teams
    Case(
        "setup/team#1",
        at(C + "team/", running, colleague),
        "Change role",
        {"role": "editor"},
        lambda: teams.change_role(campaign(), "colleague", "owner", researcher()),
    ),
    Case(
        "setup/team#2", at(C + "team/", running, lambda: researcher("other")), "Add", {"username": "other"}, ELSEWHERE
    ),
    Case("setup/team#3", at(C + "team/", running), "Make a link"),
    Case("setup/team#3", at(C + "team/", running, team_link), "Withdraw", {}, ELSEWHERE),
    Case("setup/invitation#1", join_page, "Join as researcher", {}, ELSEWHERE),
    # Notifications
    Case("accounts/account#1", at("/admin/account/"), "Save", {"wants_mail": None}, with_address),
    Case("notifications#1", at(C + "notifications/", running, with_address), "Mail me a test", {}, ELSEWHERE),
    Case("notifications#2", at(C + "notifications/", running, hooked), "Send a test", {}, ELSEWHERE),
    Case("notifications#3", at(C + "notifications/", running, hooked), "Delete", {}, ELSEWHERE),
    Case("notifications#4", at(C + "notifications/", running), "Add a webhook", {"url": HOOK}, ELSEWHERE),
    # Machines
    Case("machines/tab#1", at(C + "machines/", running, with_writer), "Drop", {}, ELSEWHERE),
    Case(
        "machines/upload#1",
        at(C + "machines/", running),
        "Upload",
        lambda _: {"file": table(candidates(1))},
        ELSEWHERE,
    ),
    Case("machines/tab#2", at(C + "machines/", running), "Add the writer", WRITER, ELSEWHERE),
    Case(
        "machines/writer#1",
        at(C + "machines/{systems.pk}/", draft, with_writer),
        "Save and try it",
        {"temperature": "0,7"},
        lambda: systems.change_writer(campaign(), campaign().systems.get().pk, {"prompt": "Reword."}, None),
    ),
    # Jobs
    Case("jobs/new#1", at("/admin/new-job/"), "Create the job", {"name": "Ratings"}),
    Case(
        "jobs/setup#1",
        at(J + "setup/", draft_job),
        "Save settings",
        {"raters": 2},
        lambda: lifecycle.update(job(), {"raters": 5}, None),
    ),
    Case("jobs/setup#1", at(J + "setup/", draft_job), "Upload pairs", {"file": as_file(pair_rows(4))}, ELSEWHERE),
    Case("jobs/setup#1", at(J + "setup/", draft_job), "Upload gold", {"gold-file": as_file(JOB_GOLD)}, ELSEWHERE),
    Case("jobs/setup#1", at(J + "setup/", judged, draft_job), "Draw pairs", {"campaign": "study"}, ELSEWHERE),
    Case("jobs/setup#1", at(J + "setup/", draft_job), "Launch", {}, ELSEWHERE),
    Case("jobs/pairs#1", at(J + "pairs/", draft_job), "Remove all", {}, more_pairs),
    Case("troubles#1", at(J, stalled_job), "Settle for the answers in hand", {}, ELSEWHERE),
    # Recruiting and paying
    Case("recruiting/tab#1", at(C + "recruiting/", running), "Make links", {"count": 3}),
    Case(
        "recruiting/tab#2",
        at(C + "recruiting/", running),
        "Save the statement",
        {"declaration": "Mine."},
        setting(declaration="Theirs."),
    ),
    Case(
        "recruiting/invitations#1",
        at(C + "recruiting/invitations/", running, invited),
        "Revoke all unused",
        {},
        invited,
    ),
    Case(
        "recruiting/platform#1",
        at(C + "recruiting/platform/prolific/", recruited),
        "Save",
        {"tasks": 9},
        lambda: ways_in.set_recruiter(campaign(), {"enabled": False}, None),
    ),
    Case("recruiting/pay#1", at(C + "pay/", running), "Save", {"fee": "0.2"}, setting(fee=Decimal("0.4"))),
    Case("recruiting/pay#2", at(C + "pay/", judged), "Make a payout file", {}, ELSEWHERE),
    Case(
        "recruiting/payout#1",
        at(C + "pay/{payouts.pk}/", judged, payout),
        "Mark as not paid",
        {},
        lambda: payments.settle(campaign().payouts.get(), None, paid=True),
    ),
    Case("recruiting/record#1", at(WORKER + "record/", judged), "Grant the bonus", {"amount": "1"}, ELSEWHERE),
    Case("recruiting/questions#1", at(C + "recruiting/questions/", running), "Age band", {}, ELSEWHERE),
    Case(
        "recruiting/question#1",
        at(C + "recruiting/new-question/", running),
        "Save",
        {"text": "Any pets?", "name": "pets"},
        ELSEWHERE,
    ),
    Case("recruiting/ending#1", at(C + "ending/", running, closed), "Anonymise", {"confirm": "study"}, ELSEWHERE),
    Case("recruiting/ending#2", at(C + "ending/", running, closed), "Delete", {"confirm": "study"}, ELSEWHERE),
    Case("recruiting/erase#1", at(WORKER + "erase/", judged), "Erase", {}, ELSEWHERE),
    Case(
        "recruiting/start#1",
        at(PROLIFIC + "start/", recruited, with_token, with_audience),
        "Start the autopilot",
        {"confirm": "on"},
        ELSEWHERE,
    ),
    Case(
        "recruiting/start#2",
        at(PROLIFIC + "start/", recruited, with_token),
        "Save and continue",
        {"hourly": "15", "cap": "500"},
        ELSEWHERE,
    ),
    Case("recruiting/prolific#1", at(PROLIFIC, *ON_PROLIFIC), "Pause on Prolific", {}, ELSEWHERE),
    Case(
        "recruiting/prolific#2",
        at(PROLIFIC, recruited, with_token, drafted),
        "Set the places",
        {"places": 40},
        lambda: remote_study.set_places(campaign(), 5, None),
    ),
    Case(
        "recruiting/prolific#3",
        at(PROLIFIC, recruited, with_token),
        "Create the draft",
        {"description": "Rewrite."},
        ELSEWHERE,
    ),
    Case(
        "recruiting/prolific#4",
        at(PROLIFIC, recruited),
        "Check and store the token",
        lambda stand_in: {"token": stand_in.token},
        ELSEWHERE,
    ),
    Case(
        "recruiting/publish#1",
        at(PROLIFIC + "publish/", recruited, with_token, drafted),
        "Publish",
        {"confirm": "on"},
        ELSEWHERE,
    ),
    Case(
        "recruiting/prolific_autopilot#1",
        at(PROLIFIC + "autopilot/", recruited, with_token, drafted),
        "Start the autopilot",
        {"confirm": "on"},
        lambda: autopilot.confirm(campaign(), 9 * DOLLAR, None),
    ),
    Case(
        "recruiting/prolific_autopilot#2",
        at(PROLIFIC + "autopilot/", recruited, with_token, drafted, piloted),
        "Switch it off",
        {},
        ELSEWHERE,
    ),
    Case(
        "recruiting/submissions#1",
        at(PROLIFIC + "submissions/", *ON_PROLIFIC, submitted),
        "Approve them",
        {},
        ELSEWHERE,
    ),
    Case(
        "recruiting/submissions#2",
        at(PROLIFIC + "submissions/", *ON_PROLIFIC, submitted),
        "Pay as bonuses",
        {"confirm": "on"},
        ELSEWHERE,
    ),
    # Describing
    Case(
        "exports#1",
        at(C + "corpus/", judged, lambda: publication.update(campaign(), {}, None)),
        "Save the details",
        {"creators": "A laboratory"},
        lambda: publication.update(campaign(), {"ethics": "Approved.", "licence": "mit"}, None),
    ),
    Case("exports#2", at(C + "corpus/", judged), "Describe this corpus"),
    Case("describing/describe#1", at("/admin/describe/", judged), "Describe it"),
    Case("describing/describe#2", at("/admin/describe/"), "Upload and describe", {"file": as_file(pair_rows(2))}),
    Case(
        "describing/delete_report#1", at("/admin/describe/reports/{errand.pk}/delete/", report), "Delete", {}, ELSEWHERE
    ),
    # Stepping in
    Case("steering/add_round#1", at(C + "add-round/", judged), "Add round 2", {}, ELSEWHERE),
    Case("steering/top_up#1", at(C + "top-up/", judged, topped_up), "Stop the top-up", {}, ELSEWHERE),
    Case("steering/top_up#2", at(C + "top-up/?target=3", judged), "Start the top-up", {}, ELSEWHERE),
    Case(
        "steering/correct#1",
        at(C + "paraphrases/{sentences.pk}/correction/", judged),
        "Save the correction",
        {"text": "Built in 1850, this bridge carries traffic yet."},
        ELSEWHERE,
    ),
    Case("steering/chain_actions#1", at(CHAIN, unjudged), "End the chain", {}, ELSEWHERE),
    Case(
        "steering/ruling_buttons#1",
        at(C + "paraphrases/{sentences.pk}/ruling/", judged),
        "No",
        {},
        ruling("equivalence", True),
    ),
    Case(
        "steering/make_gold#1",
        at(C + "paraphrases/{sentences.pk}/gold/", with_gold),
        "Make it gold",
        {"kind": "equivalence", "answer": "yes"},
        ruling("equivalence", False),
    ),
    Case("steering/retire#1", at(C + "gold/{unit.pk}/retire/", with_gold), "Retire and regrade", {}, ELSEWHERE),
    Case(
        "steering/review#1",
        at(C + "review/?start={sentences.pk}&ruled=equivalence", judged, ruling("equivalence", True)),
        "Undo the ruling U",
        {},
        ruling("equivalence", False),
    ),
    Case("steering/review#2", at(C + "review/", judged), "Yes Y", {}, ruling("equivalence", False)),
    Case("steering/reported#1", at(C + "reported/", reported), "Keep it", {}, ELSEWHERE),
    Case("steering/stalls#1", at(C + "stalls/", unjudged), "Leave unjudged", {}, ELSEWHERE),
    Case("steering/stalls#2", at(C + "stalls/", unjudged), "Rule yes", {}, ruling("grammaticality", False)),
    Case("steering/stalls#3", at(C + "stalls/", unjudged), "End it for good", {}, ELSEWHERE),
    Case(
        "steering/worker#1",
        at(WORKER, judged),
        "Exclude",
        {},
        lambda: exclusions.rule(campaign(), campaign().workers.first(), "reinstate", None),
    ),
    Case("steering/worker#2", at(WORKER, judged), "Stop their writing", {}, ELSEWHERE),
]

# These change nothing by themselves.
EXEMPT = {
    "recruiting/find#1": "a search",
    "accounts/reset#1": "nobody is signed in: see test_resetting_a_password.py",
    "accounts/resume#1": "it carries another form: see test_nothing_typed_is_lost.py",
}
