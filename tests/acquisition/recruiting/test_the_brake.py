import random

import pytest

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.simulation.visitor import Visitor
from acquisition.troubles.listing import troubles
from tests.acquisition.recruiting.people import DOLLAR, Guest, arrive, fresh, recruited_campaign
from tests.support.campaigns import api_client, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _invariants_hold(db):
    yield
    assert_verified()


PRICES = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 30_000}


def says_yes_and_clears_cookies(campaign):
    while (guest := Guest(campaign, campaign.worker_url)).page.kind != "wait":
        while guest.page.kind not in ("done", "wait"):
            guest.answer()


@pytest.mark.parametrize(("preset", "budget"), [(None, 20), ("paid", 20), (None, 4)])
def test_one_person_who_says_yes_and_clears_cookies_gets_at_most_a_quarter(preset, budget):
    campaign = make_campaign(40, preset=preset, prices=PRICES, budget=budget * DOLLAR)
    says_yes_and_clears_cookies(campaign)
    campaign = fresh(campaign)
    assert (campaign.brake, campaign.spent <= campaign.budget / 4) == ("gold", True)
    (trouble,) = [each for each in troubles(campaign) if each.code in ("brake", "budget")]
    assert "failed gold" in trouble.cause
    assert "Raise the budget" not in trouble.remedy
    assert campaign.events.filter(kind="braked").count() == 1


def test_made_up_ids_that_withdraw_get_at_most_a_quarter():
    campaign = recruited_campaign(40, budget=100 * DOLLAR, recruiter={"reward": 4 * DOLLAR, "tasks": 30})
    for number in range(30):
        if (guest := arrive(campaign, f"p{number}")).page.kind == "wait":
            break
        guest.answer(2)
        guest.client.post(f"/work/{campaign.handle}/withdraw/")
    campaign = fresh(campaign)
    assert (campaign.brake, campaign.spent <= 25 * DOLLAR) == ("withdrawals", True)
    assert ways_in.places(campaign, campaign.recruiter).now == 0


def test_an_honest_class_of_thirty_never_trips_it_however_fast():
    campaign, chance = make_campaign(40, prices=PRICES, budget=20 * DOLLAR), random.Random(0)
    pupils = [(Guest(campaign, campaign.worker_url), 0.95 if n % 4 else 0.8) for n in range(30)]
    for _ in range(12):
        for pupil, accuracy in pupils:
            if pupil.page.kind not in ("done", "wait"):
                pupil.judge(chance.random() < accuracy)
        work.tidy(campaign.pk)
        assert not fresh(campaign).brake
    assert fresh(campaign).spent > campaign.budget / 4


def test_those_inside_and_the_invited_go_on_and_a_release_admits_newcomers_again():
    campaign = make_campaign(40, prices=PRICES, budget=4 * DOLLAR)
    inside = Guest(campaign, campaign.worker_url)
    says_yes_and_clears_cookies(campaign)
    assert "not taking new people" in Visitor(campaign.worker_url).page.markup
    assert inside.judge().kind in campaign.kinds
    (invitation,) = ways_in.invite(campaign, ["a"], None)
    assert Guest(campaign, invitation.url).page.kind in campaign.kinds

    api = api_client()
    assert api.post("/api/v1/campaigns/study/release-brake/").json()["brake"] == ""
    assert api.post("/api/v1/campaigns/study/release-brake/").status_code in (400, 409)
    work.tidy(campaign.pk)
    assert Visitor(campaign.worker_url).page.kind == "welcome"


def test_unpaid_work_never_trips_it():
    campaign = make_campaign(40, check_writers=False)
    for _ in range(9):
        guest = Guest(campaign, campaign.worker_url)
        while guest.page.kind != "done":
            guest.judge(False)
    work.tidy(campaign.pk)
    assert not fresh(campaign).brake
