import pytest
from django.test import Client

from acquisition.recruiting import ways_in
from acquisition.simulation.visitor import Visitor
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from hits.recruiting import platforms
from tests.acquisition.recruiting.people import (
    DOLLAR,
    Guest,
    arrival_url,
    arrive,
    csv_rows,
    fresh,
    recruited_campaign,
    whole_database,
)
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def test_consent_is_recorded_only_for_the_text_that_was_shown():
    campaign = recruited_campaign()
    visitor = Visitor(campaign.worker_url)
    lifecycle.update(campaign, {"texts": {"consent": "New terms."}}, None)
    assert "New terms." in visitor.send(consent="yes").markup
    assert not campaign.workers.exists()
    assert visitor.send(consent="yes").kind == "paraphrase"


def test_an_excluded_person_cannot_start_afresh_in_another_browser():
    campaign = recruited_campaign()
    exclusions.rule(campaign, arrive(campaign, "p1").worker, "exclude", None)
    again = arrive(campaign, "p1", session="second")
    assert "no place" in again.page.markup and campaign.workers.count() == 1
    assert arrive(campaign, "p2").page.kind == "paraphrase"


def test_an_invitation_is_one_worker_in_any_browser():
    campaign = make_campaign(2, **NO_GOLD)
    api = api_client()
    assert api.post("/api/v1/campaigns/study/invitations/", {"labels": ["=Ada"], "count": 1}, format="json").data
    first, second = csv_rows(api.get("/api/v1/campaigns/study/invitations.csv"))
    assert (first["label"], second["label"]) == ("'=Ada", "")

    laptop = Guest(campaign, first["url"])
    phone = Visitor(first["url"])
    assert laptop.worker.platform_id == "=Ada"  # a preview of the link has taken nothing from the laptop
    assert phone.send().hidden["task"] == laptop.page.hidden["task"]
    assert campaign.workers.count() == 1


def test_two_invitations_on_a_shared_computer_are_two_workers():
    campaign = make_campaign(2, **NO_GOLD)
    ada, bob = ways_in.invite(campaign, ["Ada", "Bob"], None)
    browser = Guest(campaign, ada.url)
    browser.open(bob.url)
    browser.send(consent="yes")
    assert browser.worker.platform_id == "Bob"
    browser.open(ada.url)
    browser.send()
    assert browser.worker.platform_id == "Ada"


@pytest.mark.parametrize(
    "query",
    [
        "",
        "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID=study1&SESSION_ID=s1",
        "PROLIFIC_PID=p1&SESSION_ID=s1",
        "PROLIFIC_PID=p1&STUDY_ID=another&SESSION_ID=s1",
        "PROLIFIC_PID=p1&STUDY_ID=study1",
        "PROLIFIC_PID=p%00&STUDY_ID=study1&SESSION_ID=s1",
        f"PROLIFIC_PID={'p' * 200}&STUDY_ID=study1&SESSION_ID=s1",
    ],
)
def test_a_wrong_or_unfilled_id_is_refused_and_uses_no_seat(query):
    campaign = recruited_campaign(1, recruiter={"study_id": "study1"})
    response = Client(headers={"host": "localhost"}).post(f"/r/{campaign.recruiter.key}/?{query}", {"consent": "yes"})
    assert response.status_code == 400
    assert "open the study again" in response.text
    assert not campaign.workers.exists()
    assert fresh(campaign).committed == 0


def test_someone_who_returns_has_the_same_task():
    campaign = recruited_campaign()
    guest = arrive(campaign, "p1")
    task = guest.page.hidden["task"]
    assert guest.open(arrival_url(campaign, "p1")).hidden["task"] == task
    assert campaign.sittings.count() == 1


@pytest.mark.parametrize("second_id", ["p1", "p2"])
def test_two_people_with_one_submission_id_get_separate_records_and_one_reward(second_id):
    campaign = recruited_campaign()
    first, second = arrive(campaign, "p1", "s1"), arrive(campaign, second_id, "s1")
    assert first.worker != second.worker
    assert first.page.hidden["task"] != second.page.hidden["task"]
    assert second.answer(3).texts["code"] == first.answer(3).texts["code"] == "DONE"
    assert fresh(campaign).spent == first.worker.rewards + second.worker.rewards == 2 * DOLLAR
    assert_verified()


def test_a_second_browser_cannot_judge_ones_own_text():
    campaign = recruited_campaign(1, paraphrases_per_input=1)
    arrive(campaign, "p1").answer()
    assert arrive(campaign, "p1").page.kind == "done"
    assert arrive(campaign, "p2").page.kind == "grammaticality"


def test_another_id_in_the_same_browser_is_another_worker():
    campaign = recruited_campaign()
    browser = arrive(campaign, "p1")
    assert browser.open(arrival_url(campaign, "p2")).kind == "welcome"
    browser.send(consent="yes")
    assert (browser.worker.platform_id, campaign.workers.count()) == ("p2", 2)


def test_declining_has_its_own_exit_and_stores_nothing():
    campaign = recruited_campaign()
    page = Visitor(arrival_url(campaign, "shy-person")).send(decline="1")
    assert (page.kind, page.texts["code"]) == ("done", "NOPE")
    assert "complete?cc=NOPE" in page.markup
    assert "shy-person" not in whole_database()
    assert Visitor(campaign.worker_url).send(decline="1").texts == {}


def test_a_declaration_is_required_and_recorded_except_on_prolific():
    campaign = recruited_campaign()
    api_client().patch("/api/v1/campaigns/study/", {"declaration": "I live in Wales."}, format="json")
    visitor = Visitor(campaign.worker_url)
    assert visitor.send(consent="yes").kind == "welcome"
    assert visitor.send(consent="yes", declaration="yes").kind == "paraphrase"
    lifecycle.update(campaign, {"declaration": "Something else."}, None)
    worker = campaign.workers.get()
    record = signed_in().get(f"/admin/campaigns/study/workers/{worker}/record/").text
    assert "I live in Wales." in record
    assert "Version 1" in record
    assert arrive(campaign, "p1").page.kind == "paraphrase"


def test_sona_redirects_with_the_survey_code_and_leaves_the_code_on_the_page():
    campaign = make_campaign(3, **NO_GOLD)
    settings = {"platform": "sona", "tasks": 1, "finish_url": "https://sona.example/credit?survey_code={id}"}
    study_url = api_client().put("/api/v1/campaigns/study/recruiter/", settings, format="json").data["study_url"]
    guest = Guest(campaign, study_url.replace("%SURVEY_CODE%", "4711"))
    assert guest.answer().texts["code"] == guest.worker.code
    end = guest.client.get(f"/work/{campaign.handle}/")
    assert end["Refresh"] == "5; url=https://sona.example/credit?survey_code=4711"
    withdrawn = guest.client.post(f"/work/{campaign.handle}/withdraw/", follow=True)
    assert "Refresh" not in withdrawn and guest.worker.pseudonym in withdrawn.text and 'id="exit"' in withdrawn.text


def test_connect_takes_its_own_parameters():
    campaign = make_campaign(3, **NO_GOLD)
    recruiter = ways_in.set_recruiter(campaign, {"platform": "connect", "tasks": 1, "code": "C1"}, None)
    guest = Guest(campaign, platforms.study_url(recruiter) + "?participantId=ABC123&projectId=x")
    assert (guest.answer().texts["code"], guest.worker.platform_id) == ("C1", "ABC123")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({}, "tasks"),
        ({"tasks": 10}, "tasks"),
        ({"tasks": 30, "reward": "1.005"}, "reward"),
        ({"tasks": 30, "finish_url": "javascript:alert(1)"}, "finish_url"),
        ({"tasks": 30, "code": "A", "decline_code": "A"}, "decline_code"),
        ({"tasks": 30, "sealed_token": "x"}, "sealed_token"),
    ],
)
def test_bad_settings_name_their_field(given, field):
    make_campaign(launch=False)
    response = api_client().put("/api/v1/campaigns/study/recruiter/", {"platform": "prolific"} | given, format="json")
    assert (response.status_code, list(response.data)) == (400, [field])


def test_an_outdated_form_hands_the_text_back():
    person = Person(make_campaign(**NO_GOLD))
    person.client.handler.enforce_csrf_checks = True
    page = person.send(text="My careful sentence.", csrfmiddlewaretoken="x" * 64)
    assert (person.status, person.worker.done) == (403, 0)
    assert "My careful sentence.</textarea>" in page.markup
    person.send(text="My careful sentence.")
    assert person.worker.done == 1


@pytest.mark.parametrize("text", ["word " * 200_000, "😀" * 1_000_000], ids=["1 MB", "4 MB"])
def test_a_huge_text_is_refused_on_the_same_task(text):
    person = Person(make_campaign(**NO_GOLD))
    person.client.handler.enforce_csrf_checks = True
    task = person.page.hidden["task"]
    page = person.send(text=text)
    assert "Please keep it to 2000" in page.markup
    assert (page.hidden["task"], person.worker.done) == (task, 0)
