"""Everything here that talks to Prolific talks to the stand-in, on loopback."""

import re
from decimal import Decimal

import pytest

from acquisition.recruiting import erasure, payments
from acquisition.recruiting.prolific import remote_study
from acquisition.studies import lifecycle
from hits.errors import Refused
from tests.acquisition.recruiting.people import CENT, DOLLAR, Guest, arrive, fresh, recruited_campaign
from tests.acquisition.recruiting.test_sittings import go_away
from tests.support.campaigns import api_client, assert_verified
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
API = "/api/v1/campaigns/study"
SUBMISSIONS = "/admin/campaigns/study/recruiting/prolific/submissions/"
FEE = Decimal("0.3334")


@pytest.fixture
def stand_in(prolific_server, monkeypatch):
    monkeypatch.setenv("RETOLD_PROLIFIC_URL", prolific_server.api_url)
    return prolific_server


def drafted(stand_in, **values):
    """Three places at 2.00, for which the stand-in charges 8.00."""
    campaign = recruited_campaign(**values)
    remote_study.set_token(campaign, stand_in.token, None)
    remote_study.create_draft(campaign, None, description="Rewrite.", places=3, minutes=5)
    return fresh(campaign)


def published(stand_in, **values):
    campaign = drafted(stand_in, **{"fee": FEE} | values)
    remote_study.publish(campaign, 8 * DOLLAR, None)
    return fresh(campaign)


def test_a_study_is_not_published_while_the_budget_would_miss_prolifics_fee(stand_in):
    campaign = drafted(stand_in, budget=6 * DOLLAR, recruiter={"tasks": 30})
    with pytest.raises(Refused, match=r"fee to 0\.3334"):
        remote_study.publish(campaign, 8 * DOLLAR, None)
    assert stand_in.studies[campaign.recruiter.study_id]["status"] == "UNPUBLISHED"
    campaign = lifecycle.update(campaign, {"fee": FEE, "budget": 9 * DOLLAR}, None)
    remote_study.publish(campaign, 8 * DOLLAR, None)
    assert stand_in.studies[campaign.recruiter.study_id]["status"] == "ACTIVE"


def test_no_places_are_added_while_the_budget_would_miss_prolifics_fee(stand_in):
    campaign = lifecycle.update(published(stand_in), {"fee": Decimal(0), "budget": 10 * DOLLAR}, None)
    with pytest.raises(Refused, match="fee"):
        remote_study.set_places(campaign, 5, None)
    assert stand_in.studies[campaign.recruiter.study_id]["total_available_places"] == 3


@pytest.mark.parametrize("lapsed_first", [True, False])
def test_an_unfinished_sitting_that_is_approved_on_prolific_counts_as_spent(stand_in, lapsed_first):
    campaign = published(stand_in)
    submission = stand_in.take_place(campaign.recruiter.study_id)
    guest = Guest(campaign, submission["url"])
    if lapsed_first:
        go_away(campaign, guest)
    submission["status"] = "APPROVED"
    for _ in range(2):
        signed_in().get(SUBMISSIONS)
    go_away(campaign, guest)
    summary = payments.summary(fresh(campaign))
    assert (summary.rewards, summary.paid, summary.due, summary.spent) == (2 * DOLLAR, 2 * DOLLAR, 0, 2_666_700)
    assert_verified()


def test_approvals_that_the_budget_does_not_hold_are_pointed_out(stand_in):
    campaign = published(stand_in)
    away, stranger = (stand_in.take_place(campaign.recruiter.study_id) for _ in range(2))
    go_away(campaign, Guest(campaign, away["url"]))
    lifecycle.update(campaign, {"budget": DOLLAR}, None)
    away["status"] = stranger["status"] = "APPROVED"
    assert 'id="over-budget">4.3334<' in signed_in().get(SUBMISSIONS).text
    lifecycle.update(campaign, {"budget": 9 * DOLLAR}, None)
    assert "over-budget" not in signed_in().get(SUBMISSIONS).text
    assert fresh(campaign).spent == stand_in.charged(campaign.recruiter.study_id) * DOLLAR == 5_333_400
    assert_verified()


def test_someone_who_finished_here_but_returned_their_submission_is_pointed_out(stand_in):
    campaign = published(stand_in)
    submission = stand_in.take_place(campaign.recruiter.study_id)
    Guest(campaign, submission["url"]).answer(3)
    assert 'id="unpaid"' not in signed_in().get(SUBMISSIONS).text
    submission["status"] = "RETURNED"
    assert 'id="unpaid">1<' in signed_in().get(SUBMISSIONS).text


@pytest.mark.parametrize("status", [403, 404])
def test_a_token_that_cannot_see_the_study_turns_nobody_away(stand_in, status):
    campaign = published(stand_in)
    submission = stand_in.take_place(campaign.recruiter.study_id)
    stand_in.fail("/api/", status, times=2)
    assert Guest(campaign, submission["url"]).page.kind == "paraphrase"
    assert not campaign.sittings.get().verified


def test_a_bonus_form_that_is_sent_twice_grants_one_bonus():
    campaign, client = recruited_campaign(), signed_in()
    guest = arrive(campaign, "p1")
    address = f"/admin/campaigns/study/workers/{guest.worker}/record/"
    for total in (5 * DOLLAR, 10 * DOLLAR):
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', client.get(address).text))
        for _ in range(2):
            client.post(address, hidden | {"amount": "5.00"})
        assert guest.worker.bonus == total


def test_an_erased_person_gets_no_bonus_as_nobody_could_pay_it():
    campaign = recruited_campaign()
    worker = arrive(campaign, "p1").worker
    erasure.erase(campaign, worker, None)
    assert api_client().post(f"{API}/workers/{worker}/bonus/", {"amount": "1"}).status_code == 409
    assert fresh(campaign).spent == 0


def test_settling_without_saying_how_does_not_make_a_payout_due_again():
    campaign = recruited_campaign(prices={"paraphrase": 5 * CENT})
    arrive(campaign, "p1").answer()
    payout = payments.make_payout(campaign, None)
    response = api_client().post(f"{API}/payouts/{payout.pk}/settle/", {}, format="multipart")
    assert (response.status_code, campaign.payouts.get().state) == (400, "ready")


def test_settings_sent_as_a_form_leave_the_platform_open():
    recruited_campaign(recruiter={"redirect": True})
    saved = api_client().put(f"{API}/recruiter/", {"platform": "prolific", "tasks": 5}).data
    assert (saved["tasks"], saved["enabled"], saved["redirect"], saved["code"]) == (5, True, True, "DONE")


@pytest.mark.parametrize("move", [None, lifecycle.close])
def test_someone_who_finished_gets_the_code_in_another_browser_without_working_again(move):
    campaign = recruited_campaign()
    first = arrive(campaign, "p1")
    first.answer(3)
    if move:
        move(campaign, None)
    second = arrive(campaign, "p1")
    assert second.page.texts == {"code": "DONE"}
    assert (second.worker.done, second.worker.earnings, fresh(campaign).committed) == (0, 0, 2 * DOLLAR)
    assert "code" not in arrive(campaign, "p2", "visitp1").page.texts
    assert_verified()


def test_another_browser_is_no_second_try_at_gold():
    campaign = recruited_campaign(gold_min_seen=4, gold_rate=0.1, recruiter={"tasks": 20})
    first = arrive(campaign, "p1")
    first.answer(4)  # always yes, on balanced gold
    assert not first.worker.counts
    assert arrive(campaign, "p1").page.texts == {"code": "DONE"}
    assert_verified()


def test_a_second_browser_with_a_new_submission_still_cannot_judge_ones_own_text():
    campaign = recruited_campaign(1, paraphrases_per_input=1)
    arrive(campaign, "p1", "s1").answer()
    assert "give your place back" in arrive(campaign, "p1", "s2").page.markup


def test_probation_cannot_grow_to_fill_the_whole_sitting():
    campaign = recruited_campaign(launch=False, recruiter={"tasks": 8})
    response = api_client().patch(f"{API}/", {"gold_min_seen": 8}, format="json")
    assert (response.status_code, list(response.data), fresh(campaign).gold_min_seen) == (400, ["gold_min_seen"], 0)
