"""Rules of the platforms that Retold must follow. Prolific is driven by hand here, over REST."""

import pytest
from django.core.exceptions import ValidationError

from acquisition.recruiting import erasure, payments, ways_in
from acquisition.studies import lifecycle
from tests.acquisition.recruiting.people import CENT, DOLLAR, Guest, arrive, fresh, recruited_campaign, whole_database
from tests.acquisition.recruiting.piloted import PAGE, Piloted
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign
from tests.support.researchers import signed_in


@pytest.fixture
def draft(db, prolific_server, monkeypatch):
    """With two places."""
    return Piloted(prolific_server, monkeypatch, 3, prices={"paraphrase": 5 * CENT}, budget=90 * DOLLAR)


@pytest.fixture
def study(draft):
    draft.call("post", "prolific/publish/", price=draft.call("get", "prolific/price/")["price"])
    return draft


def test_from_draft_to_bonus_over_rest(draft):
    study = draft
    study.call("delete", "prolific/draft/", 204)
    assert study.call("get", "prolific/") == {"has_token": True, "study_id": "", "status": "", "places": 0}
    assert (
        "United Kingdom"
        in study.call("post", "prolific/draft/", 424, description="x", countries=["United Kingdon"])["detail"]
    )
    study.id = study.call("post", "prolific/draft/", 201, description="x", places=3, languages=["English"])["study_id"]
    assert "price has changed" in study.call("post", "prolific/publish/", 409, price="1.00")["detail"]
    assert study.call("post", "prolific/publish/", price="12.00")["status"] == "ACTIVE"
    submission = study.finish(study.arrive())
    study.stand_in.arrive(study.id)
    ours, stranger = study.call("get", "prolific/submissions/")["results"]
    assert (ours["end"], ours["approvable"], stranger["worker"], stranger["end"]) == ("complete", True, None, None)
    assert study.call("post", "prolific/approve/") == {"approved": 1, "left": 0}
    due = study.call("get", "prolific/bonuses/")
    payout = study.call("post", "prolific/bonuses/", 201, total=due["total"])
    study.call("post", "prolific/bonuses/", 409, total=due["total"])
    (line,) = study.call("get", f"payouts/{payout['id']}/received/")
    assert line["received"] == [line["ordered"]] == [due["total"]] and submission["status"] == "APPROVED"
    study.stand_in.fail("transition/", "hang up", after_acting=True)
    assert study.call("post", "prolific/pause/", 424)["outcome_unknown"]
    assert study.call("post", "prolific/refresh/")["status"] == "PAUSED"


def test_only_the_reward_counts_towards_prolifics_minimum(study):
    lifecycle.update(study.campaign, {"prices": dict.fromkeys(study.campaign.kinds, 2 * DOLLAR)}, None)
    guest = study.arrive()
    for _ in range(3):
        study.wait(minutes=9, seconds=0)
        guest.answer()
    pay = study.call("get", "pay/")
    assert float(pay["median_hourly"]) > 8 and (pay["reward_hourly"], pay["underpaid"]) == ("6.67", True)
    assert "bonuses do not count" in signed_in().get("/admin/campaigns/study/pay/").text


def test_a_draft_under_the_minimum_or_in_another_currency_is_refused(draft):
    draft.call("delete", "prolific/draft/", 204)
    assert "reward to 4.00" in draft.call("post", "prolific/draft/", 409, description="x", minutes=30)["detail"]
    draft.stand_in.currency = "GBP"  # while the account says USD
    assert "pays in GBP" in draft.call("post", "prolific/draft/", 409, description="x")["detail"]
    assert draft.call("get", "prolific/")["study_id"] == ""


def test_a_study_in_another_currency_is_neither_published_nor_piloted(draft):
    draft.remote["currency_code"] = "GBP"
    for path, body in {"publish": {"price": "8.00"}, "autopilot": {"cap": "50"}}.items():
        assert "pays in GBP" in draft.call("post", f"prolific/{path}/", 409, **body)["detail"]


def test_a_raised_reward_also_goes_to_earlier_sittings_as_far_as_the_budget_has_room(study):
    study.finish(study.arrive())
    study.call("post", "prolific/approve/")
    study.stand_in.raise_reward(study.id, 9000)
    assert 'id="over-budget"' in signed_in().get(PAGE + "submissions/").text
    assert study.campaign.spent == study.campaign.budget
    lifecycle.update(study.campaign, {"budget": 200 * DOLLAR}, None)
    assert "over-budget" not in signed_in().get(PAGE + "submissions/").text
    assert payments.summary(study.campaign).rewards == study.stand_in.paid(study.id) * CENT == 90 * DOLLAR
    assert_verified()


def test_someone_who_timed_out_and_then_finished_is_approved(study):
    guest = study.arrive()
    study.stand_in.time_out(guest.submission["id"])
    study.finish(guest)
    assert study.call("post", "prolific/approve/")["approved"] == 1
    assert guest.submission["status"] == "APPROVED"


@pytest.mark.parametrize("fails", [False, True])
def test_an_accepted_bonus_order_is_checked_later(study, fails):
    study.finish(study.arrive())
    for study.stand_in.bonuses_fail in (fails, False):  # the second, larger order must not hide the first
        study.call("post", "prolific/bonuses/", 201, total=study.call("get", "prolific/bonuses/")["total"])
        payments.grant_bonus(study.campaign, study.campaign.workers.get(), DOLLAR, None)
    states = study.campaign.payouts.order_by("id").values_list("state", flat=True)
    assert list(states) == ["paid", "paid"]
    study.wait(minutes=31)
    assert list(states.all()) == ["unknown" if fails else "paid", "paid"]
    assert ["has not paid 1 of its people" in message for _, message in study.events] == [True] * fails


def test_resume_is_offered_only_where_prolific_allows_it(study):
    def offered():
        study.call("post", "prolific/refresh/")
        return any('value="resume"' in signed_in().get(page).text for page in (PAGE, PAGE + "submissions/"))

    assert not offered() and study.call("post", "prolific/resume/")["status"] == "ACTIVE"
    study.call("post", "prolific/pause/")
    assert offered() and study.call("post", "prolific/resume/")["status"] == "ACTIVE"
    one, _ = (study.stand_in.complete(study.stand_in.take_place(study.id)["id"], "NOPE") for _ in range(2))
    assert study.remote["status"] == "AWAITING REVIEW" and study.stand_in.arrive(study.id) is None
    assert not offered() and "is full" in study.call("post", "prolific/resume/", 409)["detail"]
    study.stand_in.give_back(one["id"])
    assert offered() and not study.free
    signed_in().post(PAGE + "submissions/", {"action": "resume"})
    assert study.free == 1


def test_only_more_places_restart_a_completed_study(study):
    assert study.call("post", "prolific/stop/")["status"] == "COMPLETED"
    assert 'value="resume"' not in signed_in().get(PAGE).text
    assert "Add places" in study.call("post", "prolific/resume/", 409)["detail"]
    assert "only go up" in study.call("post", "prolific/places/", 409, places=1)["detail"]
    assert study.call("post", "prolific/places/", places=3)["status"] == "ACTIVE"


SONA = "https://school.example/webstudy_credit.aspx?experiment_id=1&survey_code="


@pytest.mark.parametrize(
    ("platform", "bad", "good"),
    [
        ("sona", {"finish_url": SONA + "XXXX"}, {"finish_url": SONA + "{id}"}),
        ("sona", {}, {"enabled": False}),
        ("connect", {}, {"code": "ABC"}),
        ("connect", {"finish_url": "https://connect.example/{code}"}, {"finish_url": "https://connect.example/ABC"}),
    ],
)
def test_settings_that_would_give_nobody_credit_are_refused(db, platform, bad, good):
    campaign, values = make_campaign(1, **NO_GOLD), {"platform": platform, "tasks": 3}
    with pytest.raises(ValidationError, match="nobody credit"):
        ways_in.set_recruiter(campaign, values | bad, None)
    assert ways_in.set_recruiter(campaign, values | good, None).pk


def test_an_erased_persons_link_earns_no_second_reward(db):
    campaign = recruited_campaign()
    guest = arrive(campaign, "person7", "visit77")
    guest.answer(3)
    erasure.erase(campaign, guest.worker, None)
    assert "visit77" not in whole_database()
    assert "has earned its reward already" in arrive(campaign, "person7", "visit77").page.markup
    assert fresh(campaign).committed == 2 * DOLLAR


def test_an_erased_person_is_still_approved(study):
    guest = study.arrive()
    submission = study.finish(guest)
    erasure.erase(study.campaign, guest.worker, None)
    study.call("post", "prolific/approve/")
    assert submission["status"] == "APPROVED"
    assert "has earned its reward" in Guest(study.campaign, submission["url"]).page.markup
