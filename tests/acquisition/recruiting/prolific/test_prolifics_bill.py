"""The fee, and that `spent` comes to exactly what Prolific charges."""

import importlib
import random
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from hits.models import Pool, Recruiter
from tests.acquisition.recruiting.people import CENT, DOLLAR, fresh, recruited_campaign
from tests.acquisition.recruiting.piloted import Piloted
from tests.support.campaigns import assert_verified, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
PUBLIC = Decimal("0.428")


@pytest.fixture
def make(prolific_server, monkeypatch):
    return lambda texts=1, **values: Piloted(prolific_server, monkeypatch, texts, **{"fee": Decimal(0)} | values)


def assert_agrees(study):
    spent = Decimal(study.call("get", "")["spent"])
    assert spent == study.stand_in.charged(study.id) > 0
    pay = study.call("get", "pay/")
    assert sum(Decimal(pay[part]) for part in ("piece_rates", "rewards", "bonuses", "fees")) == spent
    assert sum(map(Decimal, study.call("get", "report/")["cost"]["by_use"].values())) == spent
    assert_verified()


def test_choosing_prolific_sets_the_higher_public_fee_and_leaving_it_takes_that_back():
    campaign = recruited_campaign(prices={"paraphrase": 10 * CENT}, fee=Decimal(0))
    with_fee = campaign.topic_cost
    assert campaign.fee == PUBLIC
    ways_in.set_recruiter(campaign, {"platform": "other", "tasks": 3}, None)
    assert fresh(campaign).fee == 0 and fresh(campaign).topic_cost * PUBLIC == with_fee - fresh(campaign).topic_cost


def test_the_fee_is_the_studys_own_and_not_the_accounts(make, prolific_server):
    prolific_server.account_fee, prolific_server.vat = Fraction(1, 4), Fraction(1, 5)
    study = make()
    assert study.logged("fee_read_from_prolific") == [{"fee": "0.3000"}, {"fee": "0.4000"}]
    assert (study.campaign.fee, study.call("get", "prolific/price/")["price"]) == (Decimal("0.4"), "4.20")


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_researchers_fee_stays(make, when):
    study = make(fee=Decimal("0.5")) if when == "before" else make()
    study.call("patch", "", fee="0.5")
    assert study.confirm().campaign.fee == Decimal("0.5")


def test_a_stored_draft_gets_the_fee_and_a_launched_study_keeps_its_own_and_says_so():
    launched, draft = recruited_campaign(), make_campaign(2, slug="draft", launch=False)
    ways_in.set_recruiter(draft, {"platform": "prolific", "reward": DOLLAR, "tasks": 30}, None)
    Pool.objects.update(fee=0)
    Recruiter.objects.update(sets_fee=False)
    migration = importlib.import_module("hits.migrations.0011_fee_of_drafts_on_prolific")
    migration.set_fee(apps, SimpleNamespace(connection=connection))
    assert (fresh(draft).fee, fresh(launched).fee) == (PUBLIC, 0)
    assert "counts a fee of 0" in signed_in().get("/admin/campaigns/study/").text
    lifecycle.update(launched, {"fee": Decimal("0.3334")}, None)
    assert "counts a fee of 0" not in signed_in().get("/admin/campaigns/study/").text


def test_a_study_that_counts_no_fee_is_billed_none(make):
    study = make()
    study.call("patch", "", fee="0")
    assert study.confirm().run().campaign.spent == study.stand_in.paid(study.id) * CENT > 0


@pytest.mark.parametrize("seed", range(3))
def test_spent_is_what_prolific_charged_whatever_the_prices_and_the_fee(make, prolific_server, seed):
    chance = random.Random(seed)
    prolific_server.fee, prolific_server.vat = (
        chance.choice([Fraction(1, 3), Fraction("0.428")]),
        seed * Fraction(1, 10),
    )
    prices = {kind: chance.randrange(1, 90_000) for kind in ("paraphrase", "grammaticality", "equivalence")}
    study = make(prices=prices, budget=90 * DOLLAR, recruiter={"reward": chance.randrange(100, 500) * CENT})
    study.confirm("90").run().wait()
    assert (study.call("get", "pay/")["due"], study.call("get", "report/")["warnings"]) == ("0.00", [])
    assert study.campaign.committed == study.campaign.spent
    assert_agrees(study)


def test_a_decliner_is_reserved_until_prolific_pays_them_and_the_researcher_is_told(make):
    study = make(budget=90 * DOLLAR).confirm()
    study.stand_in.complete(study.stand_in.take_place(study.id)["id"], "NOPE")
    assert study.run().call("get", "pay/")["reserved"] == "4.00"
    assert_agrees(study)
    told = "1 submission earned no reward here, as after declining consent. Prolific pays it after 21 days"
    assert told in dict(study.events)["finished"] and told in signed_in().get("/admin/campaigns/study/").text
    before = study.campaign.spent
    assert study.wait(days=21).campaign.spent == study.campaign.committed == before + 4 * DOLLAR
    assert study.call("get", "report/")["warnings"] == []
    assert_agrees(study)


def test_a_decliners_place_is_not_bought_again_beyond_the_budget(make):
    study = make(budget=8 * DOLLAR + CENT, recruiter={"tasks": 50}).confirm()
    for _ in range(3):
        while study.free:
            study.stand_in.complete(study.stand_in.take_place(study.id)["id"], "NOPE")
        study.wait()
    study.wait(days=21)
    assert study.stand_in.charged(study.id) == 8
    assert_agrees(study)


def test_a_rejected_sitting_costs_nothing_unless_the_rejection_is_taken_back(make):
    study = make().confirm()
    rejected = study.stand_in.reject(study.finish(study.arrive())["id"])
    assert_agrees(study.run())
    rejected["status"] = "APPROVED"
    study.call("get", "prolific/submissions/")
    assert study.campaign.sittings.earliest("id").reward == 3 * DOLLAR
    assert_agrees(study)


def test_a_bonus_paid_on_prolifics_own_site_counts_as_far_as_the_budget_goes(make):
    study = make(budget=12 * DOLLAR).confirm().run()
    study.stand_in.pay_bonus(next(iter(study.stand_in.submissions)), 600)
    study.call("get", "prolific/submissions/")
    (warning,) = study.call("get", "report/")["warnings"]
    assert (study.campaign.spent, warning["cause"]) == (12 * DOLLAR, "Prolific charges 4.00 USD beyond the budget.")
    study.call("patch", "", budget="20")
    assert study.wait().call("get", "pay/")["bonuses"] == "6.00"
    assert_agrees(study)
