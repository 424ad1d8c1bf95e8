import importlib
from types import SimpleNamespace

import pytest
from django.apps import apps

from acquisition.background import errands, work
from acquisition.models import Campaign
from acquisition.setup import launch_check
from scoring import meaning
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import api_client, make_campaign, researcher

pytestmark = pytest.mark.django_db
ENGLISH, MULTILINGUAL = meaning.DEFAULT_MODEL, meaning.MULTILINGUAL


@pytest.fixture(autouse=True)
def models(monkeypatch):
    """Each gives every pair 0.3. `benchmarks.evidence.languages` runs the real ones."""
    monkeypatch.delenv("RETOLD_MEANING_MODEL", raising=False)
    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setattr(
        meaning,
        "_load",
        lambda name: SimpleNamespace(signature=f"nli|{name}|min|v:1", scores=lambda pairs: [0.3] * len(pairs)),
    )


def checked(language, **values):
    return make_campaign(1, preset="pilot", language=language, meaning_check=True, **values)


@pytest.mark.parametrize(
    ("language", "model", "flagged"),
    [("en-GB", ENGLISH, True), ("de", MULTILINGUAL, False), ("zh-Hans", MULTILINGUAL, False)],
)
def test_the_language_chooses_the_model_and_its_threshold_for_people_and_machines(language, model, flagged):
    campaign = checked(language, rounds=1)
    h.upload(h.candidates(1))
    h.work_alone(campaign)
    assert {(row["origin"], row["flagged"], model in row["signature"]) for row in h.rows()} == {
        ("human", flagged, True),
        ("machine", flagged, True),
    }
    assert api_client().get(h.API).json()["meaning_model"] == model and model in h.release()["README.md"]


@pytest.mark.parametrize(
    ("language", "operators", "warned"),
    [("de", "", False), ("fi", "", True), ("de", ENGLISH, True), ("fi", "some/model", False)],
)
def test_the_launch_check_warns_where_the_model_does_not_fit(monkeypatch, language, operators, warned):
    monkeypatch.setenv("RETOLD_MEANING_MODEL", operators)
    found = launch_check.check(checked(language, launch=False), researcher())
    assert any("was not trained for" in warning for warning in found.warnings) == warned


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_running_campaign_keeps_the_model_that_it_began_with(monkeypatch, upgraded):
    monkeypatch.setenv("RETOLD_MEANING_MODEL", ENGLISH)
    campaign = checked("de", rounds=2)
    h.Person(campaign).do(text="Die Brücke ist alt.")
    monkeypatch.delenv("RETOLD_MEANING_MODEL")
    if upgraded:
        Campaign.objects.update(meaning_model="")
        importlib.import_module("acquisition.migrations.0010_campaigns_keep_their_meaning_model").keep(apps, None)
    h.upload(h.candidates(1))
    h.background()
    assert [ENGLISH in row["signature"] for row in h.rows()] == [True] * 3


def test_peoples_texts_are_scored_before_a_backlog_of_candidates(monkeypatch):
    campaign = make_campaign(3, preset="pilot", meaning_check=True)
    h.upload(h.candidates(3))
    h.Person(campaign).send(text="The bridge is old.")
    monkeypatch.setattr(work, "_SLICE_SECONDS", 0)
    work.drain(with_model=False)
    errands.run_next()
    assert [row["origin"] for row in h.rows()] == ["human"]
