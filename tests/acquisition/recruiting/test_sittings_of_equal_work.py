from datetime import timedelta

import pytest
from django.db.models import F

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from hits.pay import timing
from tests.acquisition.recruiting.people import DOLLAR, arrival_url, arrive, fresh, recruited_campaign
from tests.support.campaigns import assert_verified

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _invariants_hold(db):
    yield
    assert_verified()


def sized(texts=20, minutes=6, recruiter=None, **values):
    """Consent counts 90 s, and a paraphrase of these sources 112 s."""
    return recruited_campaign(texts, recruiter={"tasks": None, "work_minutes": minutes} | (recruiter or {}), **values)


def test_a_sitting_ends_when_the_expected_time_of_its_tasks_fills_it():
    campaign = sized(recruiter={"task_seconds": {"paraphrase": 135}})
    guest = arrive(campaign, "p1")
    assert "3 of 6 minutes of work" in " ".join(guest.answer().markup.split())
    assert guest.answer().texts["code"] == "DONE"
    assert campaign.sittings.get().used == {"onboarding": 90, "writing": 270}


@pytest.mark.parametrize(("taken", "expected"), [(120, 120), (1, 45), (900, 224)])
def test_expected_times_follow_the_medians_within_bounds_unless_fixed(taken, expected):
    campaign = sized(21, 600, check_writers=False)
    guest = arrive(campaign, "p1")
    guest.answer(19)
    assert timing.expected(campaign, campaign.recruiter)["paraphrase"] == 112
    guest.answer()
    campaign.assignments.filter(state="submitted").update(leased_at=F("ended_at") - timedelta(seconds=taken))
    assert timing.expected(campaign, campaign.recruiter)["paraphrase"] == expected
    work.tidy(campaign.pk)
    assert campaign.sittings.get().task_seconds["paraphrase"] == expected  # it began on the assumption
    campaign.recruiter.task_seconds = {"paraphrase": 70}
    assert timing.expected(campaign, campaign.recruiter)["paraphrase"] == 70


def test_people_who_arrive_together_wait_for_the_work_that_others_are_about_to_bring(later):
    campaign = sized(1, 20)
    writers = [arrive(campaign, "p1"), arrive(campaign, "p2")]
    writers[0].send(text="Some other words.")
    third = arrive(campaign, "p3")
    work.drain()
    assert third.send().kind == "grammaticality"
    third.answer()
    assert (third.page.kind, "within 5 minutes" in " ".join(third.page.markup.split())) == ("wait", True)
    later(seconds=40)
    writers[1].answer()
    assert third.send().kind != "wait"
    assert third.worker.sittings.get().used["waiting"] == pytest.approx(40, abs=5)


def test_a_wait_has_a_limit_and_then_the_reward_is_paid_in_full(later):
    campaign = sized(1, 20)
    first, _ = arrive(campaign, "p1"), arrive(campaign, "p2")
    assert first.answer().kind == "wait"
    assert first.send(finish="1").kind == "wait"  # waiting is part of such a sitting
    later(minutes=5)
    assert first.send().texts["code"] == "DONE"
    assert first.worker.rewards == 2 * DOLLAR
    assert first.worker.sittings.get().used["waiting"] < 70  # they were away


def test_a_short_pause_suspends_sittings(later):
    campaign = sized()
    guest = arrive(campaign, "p1")
    lifecycle.pause(campaign, None)
    assert guest.answer().kind == "wait"
    later(minutes=9)
    work.sweep()
    assert (guest.send().kind, fresh(campaign).spent) == ("wait", 0)
    lifecycle.resume(campaign, None)
    assert guest.send().kind == "paraphrase"


def test_a_long_pause_pays_those_who_worked_and_nobody_who_did_nothing(later):
    campaign = sized()
    busy, idle = arrive(campaign, "p1"), [arrive(campaign, f"idle{n}") for n in range(5)]
    busy.answer()
    lifecycle.pause(campaign, None)
    for guest in [busy, *idle[1:]]:
        guest.send(skip="1")
    later(minutes=11)
    work.sweep()
    assert busy.send().texts["code"] == "DONE"
    assert [guest.open(guest.page.action).texts.get("code") for guest in idle] == [None] * 5
    assert (fresh(campaign).spent, fresh(campaign).committed) == (2 * DOLLAR, 2 * DOLLAR)
    lifecycle.resume(campaign, None)
    idle[0].client.post(f"/work/{campaign.handle}/")
    assert idle[0].open(f"/work/{campaign.handle}/").kind == "paraphrase"


def test_an_unverified_arrival_who_withdraws_after_one_task_earns_nothing():
    campaign = sized(minutes=20)
    for pid, tasks in (("p1", 1), ("p2", 2)):
        guest = arrive(campaign, pid)
        guest.answer(tasks)
        guest.client.post(f"/work/{campaign.handle}/withdraw/")
    assert list(campaign.workers.order_by("id").values_list("rewards", flat=True)) == [0, 2 * DOLLAR]


def test_someone_who_comes_back_goes_straight_to_work():
    campaign = sized(recruiter={"repeat": True}, gold_min_seen=10, gold_rate=0.15, gold_clean_start=4)
    guest = arrive(campaign, "p1", "s1")
    while guest.page.kind != "done":
        guest.judge()
    guest.open(arrival_url(campaign, "p1", "s2"))
    assert guest.send().kind == "paraphrase"
    guest.judge()
    assert campaign.sittings.last().used.keys().isdisjoint(["onboarding", "probation"])


@pytest.mark.parametrize(("sources", "places"), [(1, 3), (3, 4), (6, 6)])
def test_a_small_study_gets_as_many_people_at_once_as_its_work_can_keep_busy(sources, places):
    campaign = sized(sources, 20, rounds=3)
    assert ways_in.places(campaign, campaign.recruiter).now == places
    arrive(campaign, "p1")
    assert ways_in.places(fresh(campaign), campaign.recruiter).now < places


def test_the_last_votes_get_places_only_if_nobody_here_may_cast_them():
    campaign = sized(1, 20, paraphrases_per_input=1, checks="together")
    arrive(campaign, "p1").answer()
    first = arrive(campaign, "p2")
    assert ways_in.places(fresh(campaign), campaign.recruiter).now == 1
    second = arrive(campaign, "p3")
    assert ways_in.places(fresh(campaign), campaign.recruiter).now == 0
    first.send(answer="yes")
    second.send(answer="no")
    work.drain()
    assert ways_in.places(fresh(campaign), campaign.recruiter).now == 2  # the fewest votes that could decide


def test_someone_who_comes_back_to_no_task_earns_nothing():
    campaign = sized(1, 20, recruiter={"repeat": True, "reward": 0})  # without a reward, nobody needs verifying
    guest = arrive(campaign, "p1", "s1")
    assert guest.answer().texts["code"] == "DONE"
    guest.open(arrival_url(campaign, "p1", "s2"))
    assert "give your place back" in guest.send().markup
    assert "code" not in guest.page.texts


def test_an_excluded_person_with_a_new_submission_is_not_shown_their_old_code():
    campaign = sized(minutes=20, recruiter={"repeat": True}, gold_min_seen=4, gold_rate=0.1)
    guest = arrive(campaign, "p1", "s1")
    assert guest.answer(4).texts["code"] == "DONE"
    assert "no place" in guest.open(arrival_url(campaign, "p1", "s2")).markup
    assert guest.open(arrival_url(campaign, "p1", "s1")).texts["code"] == "DONE"
