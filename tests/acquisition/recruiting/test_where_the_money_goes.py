import random
from datetime import timedelta
from decimal import Decimal

import pytest

from acquisition.recruiting import payments, ways_in
from acquisition.setup import launch_check
from acquisition.simulation import rehearsal_stage
from acquisition.studies import lifecycle
from hits.recruiting import waiting
from tests.acquisition.recruiting.people import DOLLAR, Guest, arrive, fresh, recruited_campaign
from tests.support.campaigns import api_client, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _invariants_hold(db):
    yield
    assert_verified()


PRICES = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 20_000}
TWENTY_MINUTES = {"tasks": None, "work_minutes": 20, "reward": 4 * DOLLAR}


def report():
    return api_client().get("/api/v1/campaigns/study/report/").json()


def uses():
    return {use: amount for use, amount in report()["cost"]["by_use"].items() if Decimal(amount)}


def test_a_sittings_reward_is_divided_by_the_time_of_what_it_held(monkeypatch):
    # Waiting is counted by the clock, so on a slow machine the moment on the wait page would take a share.
    monkeypatch.setattr(waiting, "_LONGEST_STEP", timedelta())
    campaign = recruited_campaign(2, recruiter=TWENTY_MINUTES, fee=Decimal("0.25"))
    assert arrive(campaign, "p1").answer(2).kind == "done"
    assert uses() == {"onboarding": "0.30", "writing": "0.746667", "unused": "2.953333", "fees": "1.00"}
    assert (report()["rounds"][0]["cost"], report()["cost"]["outside_rounds"]) == ("0.933333", "4.066667")


def test_piece_rates_tell_probation_from_work_and_from_work_that_no_longer_counts():
    campaign = make_campaign(4, preset="paid", prices=PRICES, checks="separate", check_writers=False)
    guests = [Guest(campaign, campaign.worker_url) for _ in range(2)]
    for guest in guests:
        for _ in range(5):
            guest.judge()
    guests[1].client.post(f"/work/{campaign.handle}/withdraw/")
    found = {use: Decimal(amount) for use, amount in uses().items()}
    assert (found["probation"], found["writing"]) == (Decimal("0.16"), Decimal("0.15"))
    assert found.get("discarded", 0) + found.get("gold", 0) == Decimal(guests[1].worker.earned) / DOLLAR - Decimal(
        "0.08"
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_uses_add_up_to_what_is_spent(seed, client):
    chance = random.Random(seed)
    terms = chance.choice([{"tasks": 9}, {"tasks": None, "work_minutes": 7}]) | {"reward": 1_370_000}
    values = {"gold_min_seen": 4, "gold_rate": 0.3, "prices": PRICES, "fee": Decimal("0.3334")}
    campaign = recruited_campaign(4, recruiter=terms, **values)
    guests = [arrive(campaign, f"p{n}") for n in range(3)] + [Guest(campaign, campaign.worker_url)]
    for guest in chance.choices(guests, k=36):
        if guest.page.kind != "done":
            guest.judge(chance.random() < 0.85)
    payments.grant_bonus(campaign, guests[0].worker, 333_333, None)
    lifecycle.close(campaign, None)
    assert sum(map(Decimal, uses().values())) * DOLLAR == fresh(campaign).spent > 3 * DOLLAR
    client.force_login(researcher())
    assert 'data-figure="use-onboarding"' in client.get("/admin/campaigns/study/").text


def test_the_launch_check_counts_sittings_and_suggests_their_terms():
    campaign = make_campaign(100, preset="paid", launch=False)
    found = api_client().get("/api/v1/campaigns/study/launch-check/").json()
    assert (found["sittings"], found["suggested_sitting"]) == (None, {"work_minutes": 20, "reward": "4.00"})
    ways_in.set_recruiter(campaign, {"platform": "prolific"} | TWENTY_MINUTES, None)
    check = launch_check.check(fresh(campaign), None)
    assert check.sittings.low < 125 < check.sittings.high  # what benchmarks.paid takes
    each = 5_712_000  # 4.00 with Prolific's higher public fee
    assert (check.cost.low, check.cost.high) == (each * check.sittings.low, each * check.sittings.high)
    assert not [warning for warning in check.warnings if "minimum" in warning or "longer" in warning]

    ways_in.set_recruiter(campaign, {"work_minutes": 9, "reward": DOLLAR}, None)
    warnings = " ".join(launch_check.check(fresh(campaign), None).warnings)
    assert "A fair one is 1.80 USD" in warnings
    assert "Make sessions longer" in warnings
    assert "The fee is set to 0" not in warnings
    unbilled = lifecycle.update(campaign, {"fee": Decimal(0)}, None)
    assert "The fee is set to 0" in " ".join(launch_check.check(unbilled, None).warnings)


def test_the_rehearsal_counts_the_rewards():
    campaign = make_campaign(2, preset="lab", launch=False, rounds=1, gold_min_seen=0, gold_rate=0.0)
    crowd = {"workers": 4, "quality": "careful", "seed": 0}
    result = rehearsal_stage.perform(campaign, lambda _: None, sources=200, recruiter=TWENTY_MINUTES, **crowd)
    # 400 paraphrases of 112 + 30 + 48 s, in sittings of 1,110 s, and four last ones that are cut short.
    assert (result["sittings"], result["cost"]) == (73, "292.00")


@pytest.mark.parametrize(
    ("values", "address", "expected"),
    [
        ({"prices": PRICES, "budget": 100 * DOLLAR}, "https://retold.example.org", ["cannot tell one person"]),
        ({}, "http://192.168.1.4:8000", ["inside your own network"]),
        ({}, "http://localhost:8000", ["only on this computer"]),
        ({"preset": "pilot"}, "http://localhost:8000", []),
        ({}, "https://retold.example.org", []),
    ],
)
def test_the_launch_check_warns_of_the_link(values, address, expected, settings):
    settings.BASE_URL = address
    warnings = launch_check.check(make_campaign(launch=False, **values), None).warnings
    assert len(warnings) == len(expected)
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))
