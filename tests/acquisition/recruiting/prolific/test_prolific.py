"""Everything here talks to the stand-in, on loopback."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F

from acquisition.background import work
from acquisition.recruiting import payments
from acquisition.recruiting.prolific import remote_study
from acquisition.studies import lifecycle
from hits.models import Payout
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import Prolific
from tests.acquisition.recruiting.people import (
    CENT,
    DOLLAR,
    Guest,
    fresh,
    recruited_campaign,
    whole_database,
)
from tests.support.axe import assert_accessible
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign
from tests.support.researchers import share_session, signed_in

PAGE = "/admin/campaigns/study/recruiting/prolific/"
SUBMISSIONS = PAGE + "submissions/"


@pytest.fixture(autouse=True)
def stand_in(prolific_server, monkeypatch):
    monkeypatch.setenv("RETOLD_PROLIFIC_URL", prolific_server.api_url)
    monkeypatch.setattr(
        "hits.recruiting.prolific.transport.time", type("Clock", (), {"sleep": staticmethod(lambda _: None)})
    )
    return prolific_server


@pytest.fixture
def draft(db, stand_in):
    campaign = recruited_campaign(prices={"paraphrase": 5 * CENT}, fee=Decimal("0.3334"))
    remote_study.set_token(campaign, stand_in.token, None)
    remote_study.create_draft(campaign, None, description="Rewrite.", places=30, minutes=5)
    return fresh(campaign)


@pytest.fixture
def campaign(draft):
    remote_study.publish(draft, 80 * DOLLAR, None)
    return fresh(draft)


@pytest.fixture
def submission(campaign, stand_in):
    """Of someone who has finished a sitting and is due 0.15 at piece rates."""
    submission = stand_in.take_place(campaign.recruiter.study_id)
    return stand_in.complete(submission["id"], Guest(campaign, submission["url"]).answer(3).texts["code"])


def pay(amount=15 * CENT):
    return signed_in().post(SUBMISSIONS, {"action": "bonuses", "amount": amount, "confirm": "on"}, follow=True).text


def test_from_draft_to_bonus_in_a_browser(live_server, settings, stand_in, new_page):
    settings.BASE_URL = live_server.url
    campaign = make_campaign(4, **NO_GOLD, budget=500 * DOLLAR, prices={"paraphrase": 5 * CENT}, fee=Decimal("0.3334"))
    admin, person = new_page(), new_page()
    share_session(signed_in(), admin, live_server)

    def press(name, role="button"):
        with admin.expect_navigation():
            admin.get_by_role(role, name=name, exact=True).click()

    admin.goto(f"{live_server.url}/admin/campaigns/study/recruiting/")
    press("Prolific", "link")
    press("Prolific, by hand", "link")
    admin.evaluate("document.querySelectorAll('.wb details').forEach((part) => (part.open = true))")
    admin.fill("[name=reward]", "2.00")
    admin.fill("[name=tasks]", "2")
    admin.fill("[name=finish_url]", stand_in.completion_url + "?cc={code}")
    press("Save")
    assert admin.inner_text("#places") == "4"
    assert_accessible(admin)
    press("Run it by hand", "link")
    admin.fill("[name=token]", stand_in.token)
    press("Check and store the token")
    admin.fill("[name=description]", "Say it in other words.")
    admin.fill("[name=countries]", "United Kingdom; United States")
    admin.fill("[name=languages]", "English")
    press("Create the draft")
    press("See the price and publish", "link")
    (study,) = stand_in.studies.values()
    assert (admin.inner_text("#price"), study["status"]) == ("10.67 USD", "UNPUBLISHED")
    assert (study["reward"], [f["selected_values"] for f in study["filters"]]) == (200, [["0", "1"], ["19"]])
    admin.check("[name=confirm]")
    press("Publish")
    assert admin.inner_text("#status") == "active"

    person.goto(stand_in.take_url(study["id"]))  # on another host name, so this is a link from another site
    assert_accessible(person)
    person.check("[name=consent]")
    with person.expect_navigation():
        person.get_by_role("button", name="Start").click()
    for number in range(2):
        person.fill("[name=text]", f"Traffic still crosses the river, take {number}.")
        with person.expect_navigation():
            person.get_by_role("button", name="Submit").click()
    code = person.inner_text('[data-text="code"]')
    assert_accessible(person)
    stand_in.fail("/submissions/complete", (200, {"Content-Type": "text/html"}, "Out of order"))
    with person.expect_navigation():
        person.click("#exit")
    person.go_back()
    assert person.inner_text('[data-text="code"]') == code
    person.click("#exit")
    assert person.inner_text("#status") == "AWAITING REVIEW"

    press("Submissions and bonuses", "link")
    press("Approve them")
    admin.check("[name=confirm]")
    press("Pay as bonuses")
    (submission,) = stand_in.submissions.values()
    assert (submission["status"], submission["entered_code"], submission["bonus_payments"]) == ("APPROVED", code, [10])
    press("Pay", "link")
    assert_accessible(admin)
    summary = payments.summary(fresh(campaign))
    assert (summary.paid, summary.due, campaign.sittings.get().verified) == (210 * CENT, 0, True)
    work.drain()
    assert_verified()


def test_the_token_is_in_no_page_log_or_table(campaign, stand_in, caplog, settings):
    caplog.set_level("DEBUG")
    client = signed_in()
    pages = [client.post(PAGE, {"action": "token", "token": stand_in.token}, follow=True).text]
    stand_in.fail("users/me", (401, {}, f'{{"detail": "{stand_in.token} is bad"}}'))
    pages.append(client.post(PAGE, {"action": "token", "token": stand_in.token}, follow=True).text)
    assert "does not accept the API token" in pages[1]
    assert stand_in.token not in "".join([*pages, caplog.text, whole_database()])
    settings.SECRET_KEY = "another"
    assert "Enter the token" in signed_in().get(SUBMISSIONS, follow=True).text


def test_publishing_needs_a_confirmation_of_the_true_price_and_room_in_the_budget(draft, stand_in):
    def publish(**fields):
        return signed_in().post(PAGE + "publish/", fields, follow=True).text

    assert "required" in publish(amount=80 * DOLLAR)
    assert "price has changed" in publish(amount=DOLLAR, confirm="on")
    lifecycle.update(draft, {"budget": 60 * DOLLAR}, None)
    assert "pays for 22 more sessions, not 30" in publish(amount=80 * DOLLAR, confirm="on")
    assert stand_in.studies[draft.recruiter.study_id]["status"] == "UNPUBLISHED"


def test_places_are_added_and_the_study_is_paused_and_resumed(campaign, stand_in):
    study, client = stand_in.studies[campaign.recruiter.study_id], signed_in()
    client.post(PAGE, {"action": "places", "places": 35})
    client.post(PAGE, {"action": "pause"})
    assert (study["total_available_places"], study["status"]) == (35, "PAUSED")
    client.post(PAGE, {"action": "resume"})
    assert study["status"] == "ACTIVE"


def test_an_arrival_that_prolific_denies_is_refused(campaign, stand_in):
    real = stand_in.take_place(campaign.recruiter.study_id)
    for name in ("participant", "id"):
        assert "does not know this visit" in Guest(campaign, real["url"].replace(real[name], "f" * 24)).page.markup
    assert not campaign.workers.exists()


@pytest.mark.parametrize("status", [401, 429, 500])
def test_trouble_at_prolific_strands_no_arrival(campaign, stand_in, status):
    stand_in.fail("submissions/", status)
    assert Guest(campaign, stand_in.take_place(campaign.recruiter.study_id)["url"]).page.kind == "paraphrase"
    assert not campaign.sittings.get().verified


def test_an_empty_list_says_so(campaign):
    assert "Nobody has taken a place yet" in signed_in().get(SUBMISSIONS).text


def test_approval_pages_past_twenty_and_leaves_strangers_to_a_person(campaign, stand_in):
    strangers = [stand_in.complete(stand_in.take_place(campaign.recruiter.study_id)["id"], "DONE") for _ in range(22)]
    last = stand_in.take_place(campaign.recruiter.study_id)
    stand_in.complete(last["id"], Guest(campaign, last["url"]).answer(3).texts["code"])
    stand_in.fail("page=2", 429, times=2)
    assert remote_study.approve(campaign, None) == (1, 0)
    assert last["status"] == "APPROVED"
    assert {stranger["status"] for stranger in strangers} == {"AWAITING REVIEW"}
    assert payments.make_payout(campaign, None).total == 15 * CENT  # the approved reward is not paid again


@pytest.mark.parametrize(("status", "words"), [(401, "Create a new one"), (429, "limiting"), (500, "HTTP 500")])
def test_a_failure_is_explained(campaign, stand_in, status, words):
    stand_in.fail("submissions/", status, times=10)
    assert words in signed_in().get(SUBMISSIONS, follow=True).text


def test_a_second_click_pays_nothing_more(submission):
    pay()
    assert "nothing was sent" in pay()
    assert submission["bonus_payments"] == [15]


def test_a_click_that_overtakes_another_pays_once(submission, monkeypatch):
    prepare = Prolific.prepare_bonuses

    def overtaken(*args):
        monkeypatch.setattr(Prolific, "prepare_bonuses", prepare)
        pay()
        return prepare(*args)

    monkeypatch.setattr(Prolific, "prepare_bonuses", overtaken)
    pay()
    assert submission["bonus_payments"] == [15]


@pytest.mark.parametrize("fault", ["timeout", 500])
def test_a_bonus_that_was_taken_without_an_answer_is_never_sent_again(
    campaign, submission, stand_in, monkeypatch, fault
):
    monkeypatch.setattr(account, "TIMEOUT", 2)
    stand_in.fail("/pay/", fault, after_acting=True)
    assert "It is not known whether Prolific paid" in pay()
    pay()
    payout = campaign.payouts.get()
    assert (payout.state, submission["bonus_payments"]) == ("unknown", [15])
    page = f"/admin/campaigns/study/pay/{payout.pk}/"
    assert 'received">0.15<' in "".join(signed_in().get(page + "?compare").text.split())
    signed_in().post(page, {"paid": "yes"})
    assert payments.summary(fresh(campaign)).paid == 15 * CENT
    assert_verified()


def test_a_bonus_that_a_person_finds_unpaid_is_due_again(campaign, submission, stand_in):
    stand_in.fail("/pay/", "hang up")
    pay()
    payments.settle(campaign.payouts.get(), None, paid=False)
    pay()
    assert submission["bonus_payments"] == [15]


@pytest.mark.parametrize("status", [401, 429])
def test_a_refused_bonus_is_not_retried_and_stays_due(campaign, submission, stand_in, status):
    stand_in.fail("/pay/", status)
    pay()
    assert (campaign.payouts.get().state, submission["bonus_payments"]) == ("cancelled", [])
    assert payments.summary(fresh(campaign)).due == 15 * CENT


def test_the_attempt_is_on_record_before_the_call_and_outlives_a_crash(campaign, submission, monkeypatch):
    seen = []
    monkeypatch.setattr(Prolific, "pay_bonuses", lambda *_: seen.append(campaign.payouts.get().state))
    monkeypatch.setattr("hits.pay.payouts.conclude", lambda *_: None)  # as if the process had died
    pay()
    assert seen == [Payout.State.SENDING]
    page = f"/admin/campaigns/study/pay/{campaign.payouts.get().pk}/"
    assert "Mark as paid" not in signed_in().get(page).text
    campaign.payouts.update(changed_at=F("changed_at") - timedelta(minutes=3))
    assert "Mark as paid" in signed_in().get(page).text
