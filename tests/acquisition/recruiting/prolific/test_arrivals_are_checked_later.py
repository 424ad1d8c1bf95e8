"""Everything here talks to the stand-in, on loopback."""

import threading

import pytest
from django.utils import timezone

from acquisition.background import errands, work
from acquisition.models import Errand
from acquisition.recruiting.prolific import remote_study
from hits.recruiting.prolific import account, transport
from tests.acquisition.recruiting.people import DOLLAR, Guest, fresh
from tests.acquisition.recruiting.prolific.test_prolific import campaign, draft, stand_in  # noqa: F401 (fixtures)
from tests.acquisition.release.releases import files_of
from tests.support.campaigns import assert_verified

# ruff: noqa: F811


def check_now():
    work.sweep()
    Errand.objects.filter(kind="autopilot").delete()  # the look at the whole study would use up the injected faults
    Errand.objects.update(due_at=timezone.now())
    errands.run_next()


def test_after_one_time_out_nobody_waits_and_all_are_verified_later(campaign, stand_in, monkeypatch):
    monkeypatch.setattr(account, "ARRIVAL_TIMEOUT", 0.2)
    stand_in.fail("submissions/", "timeout")
    stand_in.requests.clear()
    visits = [stand_in.take_place(campaign.recruiter.study_id) for _ in range(3)]
    assert {Guest(campaign, visit["url"]).page.kind for visit in visits} == {"paraphrase"}
    assert len(stand_in.requests) == 1

    stand_in.fail("submissions/", 503)
    check_now()
    assert not campaign.sittings.filter(verified=True).exists() and Errand.objects.get().due_at > timezone.now()
    visits[0]["status"] = "RETURNED"  # it was real all the same
    check_now()
    assert list(campaign.sittings.values_list("verified", "late_check", "end")) == [(True, "", "")] * 3
    assert not Errand.objects.exists()


def test_while_one_arrival_is_being_verified_the_next_does_not_wait(campaign, stand_in):
    stand_in.requests.clear()
    with account._asking:
        Guest(campaign, stand_in.take_place(campaign.recruiter.study_id)["url"])
    assert (stand_in.requests, campaign.sittings.get().late_check) == ([], "due")


@pytest.mark.parametrize("tasks", [1, 3], ids=["under way", "finished"])
def test_someone_whom_prolific_denies_later_gets_no_reward_and_does_not_count(campaign, stand_in, tasks):
    made_up = f"{campaign.recruiter.url}?PROLIFIC_PID=nobody&STUDY_ID={campaign.recruiter.study_id}&SESSION_ID=abc"
    stand_in.fail("submissions/", 503)
    guest = Guest(campaign, made_up)
    guest.answer(tasks)
    assert fresh(campaign).committed > 2 * DOLLAR
    check_now()
    work.drain()
    guest.client.post(f"/work/{campaign.handle}/")
    assert "Prolific does not know this visit" in guest.open(made_up).markup
    assert (guest.worker.rewards, fresh(campaign).committed < DOLLAR) == (0, True)
    assert set(campaign.sentences.values_list("status", flat=True)) == {"withdrawn"}
    methods = files_of(fresh(campaign))["paper/methods.tex"]
    assert "1 worker whose submission Prolific did not confirm" in methods and "by hand" not in methods
    assert_verified()


def test_without_the_token_the_checks_are_dropped_and_nobody_is_denied(campaign, stand_in):
    stand_in.fail("submissions/", 503)
    Guest(campaign, stand_in.take_place(campaign.recruiter.study_id)["url"])
    remote_study.forget_token(campaign, None)
    check_now()
    assert list(campaign.sittings.values_list("verified", "late_check", "end")) == [(False, "", "")]


def test_past_the_cap_a_call_is_not_sent(campaign, stand_in, monkeypatch):
    monkeypatch.setattr(transport, "_calls", threading.Semaphore(0))
    stand_in.requests.clear()
    with pytest.raises(transport.ProlificError, match="was not sent"):
        remote_study.refresh(campaign)
    assert stand_in.requests == []
