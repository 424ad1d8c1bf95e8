from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from acquisition.background import errands
from acquisition.models import Errand
from acquisition.recruiting import ways_in
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from scoring import meaning
from tests.acquisition.setup.helpers import API, PRICES, SETUP
from tests.support.campaigns import NO_GOLD, api_client, make_campaign

pytestmark = pytest.mark.django_db


def check():
    return api_client().get(f"{API}launch-check/").json()


def test_the_papers_settings_give_the_papers_counts():
    make_campaign(100, preset="paper", launch=False, prices=PRICES, fee=Decimal("0.5"), **NO_GOLD)
    found = check()
    assert (found["paraphrases"], found["smallest_crowd"], found["obstacles"]) == (1400, 4, [])
    assert found["tasks"] == {"low": 1400 + 2 * 3 * 800, "high": 6200}
    assert found["cost"] == {"low": "318.00", "high": "318.00"}
    assert found["task_seconds"] == {"paraphrase": 112, "grammaticality": 15, "equivalence": 24}  # for 23 words
    assert (found["hours"]["low"], found["likely"]["cost"]) == (69.56, "318.00")


@pytest.mark.parametrize("values", [{}, {"validate": "best_first"}, {"independence": "fresh_eyes"}])
def test_the_smallest_careful_crowd_finishes_within_the_range(values):
    campaign = make_campaign(1, preset="lab", rounds=2, gold_min_seen=2, launch=False, prices=PRICES, **values)
    found = check()
    campaign = lifecycle.launch(campaign, None)
    outcome = simulate(campaign, Mix(careful=found["smallest_crowd"]))
    assert outcome.state == "finished"
    assert found["tasks"]["low"] <= outcome.tasks <= found["tasks"]["high"]
    assert Decimal(found["cost"]["low"]) <= Decimal(campaign.spent) / 10**6 <= Decimal(found["cost"]["high"])


@pytest.mark.parametrize(
    ("budget", "warning"),
    [(1, "cannot finish one chain"), (5, "about 3 of the 10 chains"), (12, "within the cost range"), (99, None)],
)
def test_a_short_budget_is_warned_of(owner, budget, warning):
    make_campaign(10, launch=False, prices=PRICES, budget=budget * 10**6)
    assert [warning in found for found in check()["warnings"] if "budget" in found] == ([True] if warning else [])
    assert (warning or "Ready to launch") in owner.get(SETUP).text


def test_a_platforms_rewards_count_towards_the_cost():
    campaign = make_campaign(10, preset="pilot", launch=False, budget=10**6, fee=Decimal("0.5"))
    ways_in.set_recruiter(campaign, {"platform": "prolific", "reward": 2 * 10**6, "tasks": 9}, None)
    found = check()  # a chain takes 9 tasks
    assert (found["sittings"], found["cost"]) == ({"low": 10, "high": 20}, {"low": "30.00", "high": "60.00"})
    assert ["that needs 3.00 USD" in warning for warning in found["warnings"] if "budget" in warning] == [True]


def test_obstacles_are_listed(owner):
    make_campaign(0, launch=False, task="information_disguise", crowd_size=2)
    page = owner.get(f"{SETUP}launch/").text
    assert all(part in page for part in ("Not ready", "no sources", "too little gold", "at least 6 people"))


def test_a_meaning_model_that_cannot_load_stops_the_launch_until_it_loads(owner, monkeypatch):
    class Model:
        signature = "nli|test"

    def unreachable(name):
        raise meaning.MeaningUnavailable("The meaning model could not be loaded: no connection.")

    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setattr(meaning, "load", unreachable)
    make_campaign(1, launch=False, meaning_check=True)
    assert [check()["meaning_model"], check()["meaning_model"], Errand.objects.count()] == ["loading", "loading", 1]
    errands.run_next()
    assert "no connection" in owner.get(SETUP).text
    assert "no connection" in api_client().post(f"{API}launch/").json()["detail"]

    monkeypatch.setattr(meaning, "load", lambda name: Model())
    Errand.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert check()["obstacles"]
    retrying = " ".join(owner.get(f"{SETUP}launch/").text.split())
    assert "The last try failed." in retrying and "is loading the meaning model" in retrying
    errands.run_next()
    assert check()["meaning_model"] == "ready"
    assert api_client().post(f"{API}launch/").status_code == 200
