import tempfile

import pytest

from acquisition.background import errands
from acquisition.models import Campaign, Errand
from acquisition.simulation import rehearsal
from acquisition.simulation.rehearsal_stage import perform
from hits.models import Worker
from tests.acquisition.setup.helpers import API, PRICES, SETUP
from tests.support.campaigns import NO_GOLD, api_client, make_campaign

pytestmark = pytest.mark.django_db


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_a_rehearsal_is_scaled_up_from_a_sample_and_leaves_nothing_behind(owner, scratch, monkeypatch):
    monkeypatch.setattr(rehearsal, "MOST_SOURCES", 2)
    make_campaign(
        20,
        preset="lab",
        rounds=1,
        launch=False,
        prices=PRICES,
        budget=10**6,
        gold_min_seen=2,
        gold_rate=0,
        check_writers=False,
    )
    api = api_client()
    asked = api.post(f"{API}rehearsals/", {"workers": 4, "quality": "careful"})
    assert asked.status_code == 202 and "Waiting for the background worker" in owner.get(SETUP).text
    assert api.post(f"{API}rehearsals/", {"workers": 4}).status_code == 409
    errands.run_next()
    done = api.get(f"{API}rehearsals/{asked.json()['id']}/").json()
    assert done["state"] == "done", done["error"]
    result = done["result"]
    probation = 4 * 2
    assert result["tasks"] == 20 * 2 * (1 + 2 + 2) + probation
    assert 6.4 + probation * 0.01 <= float(result["cost"]) <= 6.4 + probation * 0.02
    assert (result["accepted"], result["chains_finished"], result["chains_stalled"]) == (40, 2, 0)
    page = owner.get(SETUP).text
    assert all(part in page for part in ("Simulated result", "first 2 of 20 sources", "over the budget of 1.00"))
    assert (Campaign.objects.get().state, Worker.objects.count(), list(scratch.iterdir())) == ("draft", 0, [])


def test_too_small_a_crowd_stalls_and_is_told_how_many_it_needs():
    steps = []
    result = perform(
        make_campaign(2, launch=False, **NO_GOLD), steps.append, sources=2, workers=2, quality="careful", seed=0
    )
    assert (result["chains_stalled"], result["stalled_hits"]) == (2, {"grammaticality": 4})
    assert "need 6" in result["notes"][0]
    assert steps == sorted(steps) and 0 < steps[-1] < 1


def test_a_poor_crowd_loses_workers():
    copy = make_campaign(1, launch=False, rounds=1, meaning_check=True, declaration="I am 18.")
    result = perform(copy, lambda share: None, sources=1, workers=10, quality="poor", seed=0)
    assert result["excluded_workers"] >= 2
    assert "meaning check was left out" in result["notes"][-1]


def test_a_rehearsal_that_overruns_is_stopped(owner, scratch, monkeypatch):
    monkeypatch.setattr(rehearsal, "MOST_SECONDS", 0.05)
    make_campaign(1, launch=False)
    owner.post(f"{SETUP}rehearse/", {"workers": 6, "quality": "mixed"})
    errands.run_next()
    assert "The rehearsal was stopped" in owner.get(SETUP).text
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(("sources", "crowd", "status"), [(0, {"workers": 5}, 409), (1, {"workers": 201}, 400)])
def test_an_impossible_rehearsal_is_refused_at_once(sources, crowd, status):
    make_campaign(sources, launch=False)
    assert api_client().post(f"{API}rehearsals/", crowd).status_code == status
    assert not Errand.objects.exists()
