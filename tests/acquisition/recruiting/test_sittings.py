from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from tests.acquisition.recruiting.people import DOLLAR, arrival_url, arrive, fresh, recruited_campaign
from tests.support.campaigns import Person, assert_verified

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _invariants_hold(db):
    yield
    assert_verified()


def go_away(campaign, guest):
    campaign.workers.filter(pk=guest.worker.pk).update(seen_at=F("seen_at") - timedelta(hours=1))
    guest.worker.sittings.update(started_at=F("started_at") - timedelta(hours=1))
    guest.worker.assignments.filter(state="leased").update(expires_at=F("expires_at") - timedelta(hours=1))
    work.tidy(campaign.pk)


def test_the_reward_and_fee_are_reserved_at_the_start_and_earned_at_the_end():
    campaign = recruited_campaign(fee=Decimal("0.25"))
    guest = arrive(campaign, "p1")
    assert (fresh(campaign).committed, fresh(campaign).spent) == (2_500_000, 0)
    assert "code" not in guest.answer(2).texts
    assert guest.answer().texts["code"] == "DONE"
    assert (fresh(campaign).committed, fresh(campaign).spent) == (2_500_000, 2_500_000)
    later = guest.open(arrival_url(campaign, "p1"))
    assert later.texts["code"] == "DONE"
    assert "2.00" in later.markup


def test_a_sitting_in_minutes_ends_with_the_first_answer_after_its_time():
    campaign = recruited_campaign(recruiter={"tasks": None, "minutes": 10})
    guest = arrive(campaign, "p1")
    assert guest.answer(4).kind == "paraphrase"
    campaign.sittings.update(started_at=F("started_at") - timedelta(minutes=10))
    assert guest.answer().texts["code"] == "DONE"


def test_when_the_work_runs_out_the_code_comes_with_the_full_reward():
    campaign = recruited_campaign(1)
    guest = arrive(campaign, "p1")
    assert guest.answer().texts["code"] == "DONE"
    assert (guest.worker.rewards, campaign.sittings.get().end) == (2 * DOLLAR, "no_work")


def test_nobody_has_to_wait_for_background_work():
    guest = arrive(recruited_campaign(1), "p1")
    assert guest.send(finish="1", text="Other words.").kind == "wait"  # with a task in hand, it only answers
    assert guest.send(finish="1").texts["code"] == "DONE"


def test_closing_gives_the_code_after_the_task_in_hand():
    campaign = recruited_campaign()
    guest = arrive(campaign, "p1")
    lifecycle.close(campaign, None)
    assert guest.answer().texts["code"] == "DONE"
    assert (guest.worker.done, guest.worker.rewards) == (1, 2 * DOLLAR)
    assert "no place" in arrive(campaign, "p2").page.markup


def test_failing_gold_gives_the_code_and_all_the_pay():
    prices = {"paraphrase": 1000}  # a writer meets gold beside each text
    campaign = recruited_campaign(gold_min_seen=4, gold_rate=0.1, prices=prices, recruiter={"tasks": 20})
    guest = arrive(campaign, "p1")
    assert guest.answer(4).texts["code"] == "DONE"  # always yes, on balanced gold
    assert (guest.worker.trust, guest.worker.earnings) == ("untrusted", 2 * DOLLAR + 4000)


def test_a_sitting_left_unfinished_frees_its_reward_and_can_be_taken_up_again():
    campaign = recruited_campaign(recruiter={"minutes": 10})
    guest = arrive(campaign, "p1")
    guest.answer()
    go_away(campaign, guest)
    assert fresh(campaign).committed == 0
    assert guest.open(arrival_url(campaign, "p1")).kind == "wait"
    assert guest.send().kind == "paraphrase"
    assert guest.answer(2).texts["code"] == "DONE"
    assert fresh(campaign).spent == 2 * DOLLAR


def test_the_reward_follows_someone_who_changes_device():
    campaign = recruited_campaign()
    laptop, phone = arrive(campaign, "p1"), arrive(campaign, "p1")
    go_away(campaign, laptop)
    phone.answer(3)
    assert (phone.worker.rewards, fresh(campaign).committed) == (2 * DOLLAR, 2 * DOLLAR)


def test_a_new_submission_is_a_new_sitting_of_the_same_worker():
    campaign = recruited_campaign()
    guest = arrive(campaign, "p1", "s1")
    guest.answer(3)
    guest.open(arrival_url(campaign, "p1", "s2"))
    guest.send()
    assert guest.answer(3).kind == "done"
    assert (campaign.workers.get().rewards, guest.worker.done) == (4 * DOLLAR, 6)


def test_the_study_pauses_when_no_sitting_fits_and_resumes_with_more_budget():
    campaign = recruited_campaign(budget=9 * DOLLAR, recruiter={"reward": 6 * DOLLAR, "tasks": 12}, max_votes=1)
    first = arrive(campaign, "p1")
    assert "no place" in arrive(campaign, "p2").page.markup
    while first.page.kind != "done":
        first.answer()
    work.tidy(campaign.pk)
    assert fresh(campaign).reason == "budget"
    lifecycle.update(campaign, {"budget": 12 * DOLLAR}, None)
    assert arrive(campaign, "p2").page.kind in ("paraphrase", "grammaticality")


def test_places_follow_the_tasks_on_offer_and_the_budget():
    campaign = recruited_campaign(6)  # 12 seats, in sittings of 3
    assert ways_in.places(campaign, campaign.recruiter).now == 4
    arrive(campaign, "p1")
    assert ways_in.places(fresh(campaign), campaign.recruiter).now == 3
    campaign = lifecycle.update(campaign, {"budget": 5 * DOLLAR}, None)
    assert ways_in.places(campaign, campaign.recruiter).by_budget == 1


def test_an_answer_on_the_open_link_never_reads_sittings():
    person = Person(recruited_campaign(budget=500 * DOLLAR))
    with CaptureQueriesContext(connection) as queries:
        assert person.send(text="Other words.").kind == "paraphrase"
    assert not [query for query in queries if "FROM hits_sitting" in query["sql"].replace('"', "")]


def test_a_chains_share_of_rewards_follows_the_drafts_settings():
    campaign = recruited_campaign(launch=False)
    assert lifecycle.update(campaign, {"rounds": 3}, None).topic_reward == pytest.approx(3 * campaign.topic_reward)
    assert campaign.topic_reward > 0
