"""Questions for workers, screening by them, and the comment at the end."""

import json
from decimal import Decimal

import pytest

from acquisition.recruiting import erasure, payments, ways_in
from acquisition.simulation.visitor import Visitor
from acquisition.studies import lifecycle
from hits.pay import spending
from tests.acquisition.recruiting.people import CENT, Guest, arrive, fresh, recruited_campaign, whole_database
from tests.acquisition.recruiting.piloted import Piloted
from tests.support.campaigns import NO_GOLD, api_client, assert_verified, make_campaign
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
API, PAGE = "/api/v1/campaigns/study/", "/admin/campaigns/study/recruiting/"
LANGUAGE = {"name": "lang", "text": "First language?", "when": "before", "choices": ["English", "<Welsh>"]}
SCREEN = LANGUAGE | {"admit": ["English"]}
AFTER = {"name": "hard", "text": "What was hard?", "when": "after"}


def rows(address=API):
    return [json.loads(line) for line in api_client().get(f"{address}workers.jsonl").getvalue().splitlines()]


def comment(person, text):
    return person.client.post(f"/work/{person.study.handle}/", {"comment": text}, follow=True)


def test_without_questions_a_worker_sees_no_extra_page():
    person = Visitor(recruited_campaign().recruiter.url + "?PROLIFIC_PID=p&STUDY_ID=s&SESSION_ID=v")
    pages = [person.page.kind, person.send(consent="yes").kind]
    pages += [person.send(text=f"Wholly other words, number {n}.", answer="yes").kind for n in range(3)]
    assert pages == ["welcome", "paraphrase", "paraphrase", "paraphrase", "done"]


def test_each_person_is_asked_once_and_only_editors_read_the_answers():
    study = recruited_campaign(9, questions=[LANGUAGE | {"required": True}, AFTER], recruiter={"repeat": True})
    person = arrive(study, "p1")
    asked = person.page
    assert (asked.kind, study.assignments.count()) == ("questions", 0)
    assert "&lt;Welsh&gt;" in asked.markup
    assert "Please answer this question" in person.send().markup
    assert "Please choose one of the answers" in person.send(q_lang="French").markup
    assert person.send(q_lang="<Welsh>").kind == "paraphrase"
    assert person.send(asked, q_lang="English").kind == "paraphrase"  # by the Back button

    assert person.answer(3).kind == "questions"
    assert "far too long" in person.send(q_hard="x" * 2001).markup
    assert person.send(q_hard="The <long>\r\nones").texts["code"] == "DONE"
    assert "cannot be stored" in comment(person, "a\0b").text
    assert "Your comment is saved" in comment(person, "Nice <b>study</b>").text
    elsewhere = arrive(study, "p1", "second")
    assert elsewhere.page.kind != "questions"

    answers = {"lang": "<Welsh>", "hard": "The <long>\nones"}
    name = person.worker.pseudonym
    assert rows()[0] == {"worker": name, "answers": answers, "comment": "Nice <b>study</b>", "screened_out": False}
    for page in (f"{PAGE}questions/", f"/admin/campaigns/study/workers/{name}/record/"):
        assert "Nice &lt;b&gt;study" in signed_in().get(page).text
    assert signed_in(study, "viewer").get(f"{PAGE}questions/").status_code == 403
    assert api_client("viewer").get(f"{API}workers.jsonl").status_code == 403

    erasure.erase(study, person.worker, None)
    assert ("Nice <b>" in whole_database(), "The <long>" in whole_database(), rows()) == (False, False, [])
    assert_verified()


def test_someone_screened_out_gets_no_task_no_second_try_and_one_small_reward():
    study = recruited_campaign(questions=[SCREEN], fee=Decimal("0.5"), recruiter={"screen_out_code": "OUT"})
    welcome = Visitor(study.recruiter.url + "?PROLIFIC_PID=p&STUDY_ID=s&SESSION_ID=v").page.markup
    assert "you get 0.20 USD for your time" in " ".join(welcome.split())
    person, twin = arrive(study, "p1"), arrive(study, "p1")
    asked = twin.page

    page = person.send(q_lang="<Welsh>")
    assert (page.kind, page.texts["code"], "cc=OUT" in page.markup) == ("done", "OUT", True)
    assert "You did nothing wrong" in page.markup
    assert twin.send(asked, q_lang="English").texts["code"] == "OUT"
    assert arrive(study, "p1").page.texts["code"] == "OUT"
    assert "code" not in arrive(study, "p1", "another").page.texts

    study = fresh(study)
    assert (study.assignments.count(), study.spent, study.committed) == (0, 30 * CENT, 30 * CENT)
    assert (spending.by_use(study)["screening"], payments.summary(study).due) == (20 * CENT, 20 * CENT)
    assert_verified()


def test_a_job_screens_people_from_the_open_link():
    job = lifecycle.update(make_job(), {"questions": [SCREEN]}, None)
    out, let_in = Guest(job, job.worker_url), Guest(job, job.worker_url)
    assert (out.send(q_lang="<Welsh>").kind, out.page.texts) == ("done", {})
    assert out.open(job.worker_url).kind == "done"
    assert let_in.send(q_lang="English").kind == job.kind
    assert [row["screened_out"] for row in rows(f"/api/v1/jobs/{job.slug}/")] == [True, False]


def test_a_language_screen_runs_unattended_on_prolific(prolific_server, monkeypatch):
    """Three in four are screened out, which is more than the slots that the study was published with."""
    ready = [{"name": "first_language", "admit": ["English"]}]
    run = Piloted(prolific_server, monkeypatch, 2, {"screen_out_slots": 2}, questions=ready).confirm()
    screened = []
    for number in range(60):
        if not run.free and not run.wait().free:
            break
        guest = run.arrive()
        guest.send(q_first_language="English" if number % 4 == 3 else "Welsh")
        screened += [guest] * (number % 4 != 3)
        run.finish(guest)
    run.wait().wait()

    assert (run.campaign.state, run.pilot["failing"], run.pilot["to_review"]) == ("finished", False, 0)
    assert len(screened) > 2
    assert {(each.submission["status"], each.worker.assignments.count()) for each in screened} == {("SCREENED OUT", 0)}
    assert {each.worker.rewards for each in screened} == {20 * CENT}
    pay = run.call("get", "pay/")
    assert Decimal(pay["paid"]) * 100 == prolific_server.paid(run.id)
    assert abs(Decimal(pay["spent"]) - prolific_server.charged(run.id)) < Decimal("0.001")
    bought = run.pilot["bought"]
    run.call("delete", "prolific/autopilot/", 204)
    assert run.pilot["bought"] == bought != "0.00"
    assert_verified()


def test_screen_outs_stay_within_the_cap_and_are_never_paid_in_full(prolific_server, monkeypatch):
    run = Piloted(prolific_server, monkeypatch, 2, {"screen_out_slots": 2}, questions=[SCREEN]).confirm("5")
    cheat = run.arrive()
    cheat.send(q_lang="<Welsh>")
    prolific_server.complete(cheat.submission["id"], "DONE")
    assert (run.wait().pilot["to_review"], cheat.submission["status"]) == (1, "AWAITING REVIEW")
    prolific_server.reject(cheat.submission["id"])
    run.call("get", "prolific/submissions/")
    assert run.pilot["to_review"] == 0  # with no step in between

    for _ in range(9):
        if run.wait().free:
            guest = run.arrive()
            guest.send(q_lang="<Welsh>")
            run.finish(guest)
    assert "no further screen-out" in run.pilot["trouble"]
    assert prolific_server.paid(run.id) == 3 * 20  # 1.00 of the cap is left beside one place
    assert_verified()


def test_a_draft_on_prolific_follows_the_minutes_and_the_questions(prolific_server, monkeypatch):
    run = Piloted(prolific_server, monkeypatch)
    run.call("put", "recruiter/", platform="prolific", work_minutes=12)
    assert run.remote["estimated_completion_time"] == 12
    plain = Decimal(run.call("get", "prolific/price/")["price"])
    run.call("patch", "", questions=[SCREEN])
    price = run.call("get", "prolific/price/")["price"]
    assert Decimal(price) - plain == Decimal("2.67")
    run.call("post", "prolific/publish/", price=price)
    action = {"action": "FIXED_SCREEN_OUT_PAYMENT", "fixed_screen_out_reward": 20, "slots": 10}
    assert run.remote["completion_codes"][-1]["actions"] == [action]
    assert "cannot change" in str(run.call("put", "recruiter/", 400, platform="prolific", screen_out_reward="0.50"))
    assert 'id="worker-link"' not in signed_in().get("/admin/campaigns/study/pay/").text


def test_a_study_that_prolific_could_not_pay_for_screening_takes_no_screen(prolific_server, monkeypatch):
    run = Piloted(prolific_server, monkeypatch).confirm()
    assert "no screen-out code" in str(run.call("patch", "", 400, questions=[SCREEN]))
    assert ways_in.recruiter_of(run.campaign).screen_out_reward == 0


def test_faulty_questions_are_refused_with_their_cause():
    study, client = make_campaign(questions=[LANGUAGE], **NO_GOLD), api_client()
    Guest(study, study.worker_url).send(q_lang="English")
    for questions, cause in [
        ({"name": "a"}, "Give a list"),
        (["age"], "A question is an object"),
        ([{"name": "a"}], "text: This field is required"),
        ([AFTER | {"name": "a b"}], "letters, digits"),
        ([AFTER | {"text": "a\0"}], "Null characters"),
        ([AFTER | {"when": "during"}], "before or after"),
        ([AFTER | {"choises": []}], "no field 'choises'"),
        ([AFTER | {"choices": "ab"}], "Expected a list"),
        ([AFTER | {"choices": ["a", "a"]}], "each choice once"),
        ([AFTER, AFTER], "Two questions"),
        ([SCREEN | {"when": "after"}], "before the work"),
        ([{"name": "first_language", "admit": ["english"]}], "Did you mean “English”"),
        ([LANGUAGE | {"text": "Second language?"}], "People have answered"),
        ([LANGUAGE | {"choices": ["Welsh"]}], "People have answered"),
    ]:
        response = client.patch(API, {"questions": questions}, format="json")
        assert (response.status_code, cause in response.json()["questions"][0]) == (400, True), response.text
    assert client.get(API).json()["questions"] == [LANGUAGE]


def test_a_researcher_builds_the_questions_on_pages():
    study, client = make_campaign(language="de", launch=False), signed_in()
    for name in ("age_band", "country", "first_language", "country"):
        client.post(f"{PAGE}questions/", {"add": name})
    own = {"text": "Haustiere?", "name": "pets", "when": "before", "choices": "Ja\r\n\r\nNein ", "admit": "Jo"}
    assert "not one of the choices" in client.post(f"{PAGE}new-question/", own).text
    client.post(f"{PAGE}new-question/", own | {"admit": ""})
    client.post(f"{PAGE}questions/pets/", own | {"admit": "Ja"})
    client.post(f"{PAGE}questions/", {"up": "pets"})
    client.post(f"{PAGE}questions/", {"remove": "age_band"})

    country, pets, language = fresh(study).questions
    assert pets == {"name": "pets", "text": "Haustiere?", "when": "before", "choices": ["Ja", "Nein"], "admit": ["Ja"]}
    assert ("Österreich" in country["choices"], "Walisisch" in language["choices"]) == (True, True)
    assert country["choices"][-1] == language["choices"][-1] == "Keine Angabe"
