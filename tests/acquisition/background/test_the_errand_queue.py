from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from acquisition.background import errands, work
from acquisition.models import Errand
from scoring import meaning
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db
during = []  # what the stand-in errand does, as function(errand, progress)


def stand_in(errand, progress):
    return [action(errand, progress) for action in during]


@pytest.fixture(autouse=True)
def kinds(monkeypatch):
    during.clear()
    for kind in ("long", "short"):
        monkeypatch.setitem(errands.RUNNERS, kind, f"{__name__}.stand_in")


@pytest.fixture
def study():
    return make_campaign(1, launch=False)


def ask(study, kind="long"):
    return Errand.objects.create(pool_id=study.pk, user=researcher(), kind=kind)


def test_a_scheduled_errand_waits_for_its_time_and_is_stored_once_with_its_cause(study):
    with transaction.atomic():
        errands.schedule(study.pk, "short")
        transaction.set_rollback(True)
    for hours in (2, 1, 3):
        errands.schedule(study.pk, "long", timezone.now() + timedelta(hours=hours))
    assert not errands.run_next()
    assert timedelta(minutes=59) < Errand.objects.get().due_at - timezone.now() <= timedelta(hours=1)
    errands.schedule(study.pk, "long")
    assert errands.run_next() and not Errand.objects.exists()


def test_no_study_and_no_kind_waits_behind_another(study):
    others = [make_campaign(1, slug=slug, launch=False) for slug in "bc"]
    first, _, second, third, short = ask(study), ask(study), *map(ask, others), ask(study, "short")
    assert errands.claim() == first
    assert errands.claim(Counter(long=1)) == second
    assert errands.claim(Counter(long=2)) == short
    assert errands.claim(Counter(long=1)) == third
    assert errands.claim() is None


def test_a_dead_errand_is_taken_over_and_its_first_run_can_change_nothing(study):
    errand = ask(study)
    first = errands.claim()
    assert not errands.run_next()
    Errand.objects.update(alive_at=timezone.now() - errands.PRESUMED_DEAD)
    second = errands.claim()
    during.append(lambda errand, progress: errand.tries)
    errands.run(first)
    assert Errand.objects.get().state == "running"
    errands.run(second)
    errand.refresh_from_db()
    assert (errand.state, errand.result) == ("done", [2])


@pytest.mark.parametrize("stop", [errands.cancel, lambda errand: Errand.objects.all().delete()])
def test_a_cancelled_or_deleted_errand_stops_at_its_next_step(study, stop):
    steps = []
    during.extend([lambda errand, _: stop(errand), lambda _, progress: progress(0.5), lambda *_: steps.append("on")])
    ask(study)
    errands.run_next()
    assert steps == [] and not Errand.objects.exclude(state="cancelled").exists()


def test_a_rehearsal_is_cancelled_from_its_page_or_over_rest_and_another_can_start(study, owner):
    api, page = api_client(), "/admin/campaigns/study/setup/"
    first = api.post("/api/v1/campaigns/study/rehearsals/", {"workers": 6}).json()["id"]
    for _ in range(2):
        assert api.post(f"/api/v1/campaigns/study/rehearsals/{first}/cancel/").json()["state"] == "cancelled"
    second = api.post("/api/v1/campaigns/study/rehearsals/", {"workers": 6}).json()["id"]
    owner.post(f"{page}rehearsals/{first}/cancel/")  # from a stale page
    assert f"rehearsals/{second}/cancel/" in owner.get(f"{page}launch/").text
    assert "was cancelled" in owner.post(f"{page}rehearsals/{second}/cancel/", follow=True).text
    assert not errands.run_next()


class Model:
    signature, scored = "a stand-in", []

    def scores(self, pairs):
        self.scored += [text for _, text in pairs]
        return [0.9] * len(pairs)


def test_reconciling_leaves_the_model_to_errands_and_studies_take_turns_with_it(monkeypatch):
    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setattr(meaning, "load", lambda name: Model())
    monkeypatch.setattr(Model, "scored", [])
    monkeypatch.setattr(work, "_SLICE_SECONDS", 0)
    busy, small = (make_campaign(3, slug=slug, preset="pilot", meaning_check=True) for slug in ("busy", "small"))
    plain = make_campaign(1, slug="plain", preset="pilot")
    for number, person in enumerate([Person(study) for study in (busy, busy, busy, small, plain)]):
        person.send(text=f"{person.study.slug} {number}")
    work.drain(with_model=False)
    assert Model.scored == [] and plain.sentences.count() == 1 and not plain.changes.exists()
    while errands.run_next():
        pass
    assert Model.scored == ["busy 0", "small 3", "busy 1", "busy 2"]
    assert busy.hits.filter(kind="grammaticality").count() == 3 and not busy.changes.exists()
    assert_verified()


def test_a_chain_with_many_texts_is_scored_a_few_at_a_time_and_none_twice(monkeypatch):
    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setattr(meaning, "load", lambda name: Model())
    monkeypatch.setattr(Model, "scored", [])
    campaign = make_campaign(1, preset="pilot", paraphrases_per_input=6, meaning_check=True)
    for number in range(6):
        Person(campaign).send(text=f"Wording {number}")
    work.drain(with_model=False)
    assert errands.run_next() and len(Model.scored) == 4
    assert errands.run_next() and len(Model.scored) == campaign.hits.filter(kind="grammaticality").count() == 6


def test_a_model_that_does_not_load_shows_on_the_dashboard(monkeypatch, tmp_path):
    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setenv("RETOLD_MEANING_MODEL", str(tmp_path / "none"))
    Person(make_campaign(1, preset="pilot", meaning_check=True)).send(text="Other words.")
    work.drain(with_model=False)
    assert errands.run_next() and not errands.run_next()
    warnings = api_client().get("/api/v1/campaigns/study/report/").json()["warnings"]
    assert [warning["code"] for warning in warnings] == ["meaning_model"]
