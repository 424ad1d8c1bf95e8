"""Nobody begins a sitting in which there is no task for them."""

import pytest

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.simulation.visitor import Visitor
from tests.acquisition.recruiting.people import DOLLAR, arrival_url, arrive, fresh, recruited_campaign
from tests.support.campaigns import assert_verified
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db
WHY = "you wrote, answered, skipped or saw their text"
ONE_TASK = {"platform": "prolific", "reward": 2 * DOLLAR, "tasks": 1, "code": "DONE", "repeat": True}


def only_their_own_text_is_left():
    campaign = recruited_campaign(1, paraphrases_per_input=1, recruiter=ONE_TASK)
    guest = arrive(campaign, "p1")
    assert guest.answer().texts["code"] == "DONE"
    return campaign, guest


def only_a_pair_that_they_rated_is_left():
    job = make_job(1, raters=2)
    ways_in.set_recruiter(job, ONE_TASK, None)
    guest = arrive(fresh(job), "p1")
    guest.send(score="5")
    work.drain()
    return fresh(job), guest


@pytest.mark.parametrize("scene", [only_their_own_text_is_left, only_a_pair_that_they_rated_is_left])
@pytest.mark.parametrize("same_browser", [True, False])
def test_they_are_told_why_before_they_start_and_the_place_is_there_for_someone_else(scene, same_browser):
    study, guest = scene()
    url, committed = arrival_url(study, "p1", "again"), fresh(study).committed
    visitor = guest if same_browser else Visitor(url)
    for page in (visitor.open(url), visitor.send(consent="yes")):
        assert WHY in page.markup and "give your place back" in page.markup
    assert (study.sittings.count(), study.workers.count(), fresh(study).committed) == (1, 1, committed)
    assert "task" in arrive(study, "p2").page.hidden
    assert_verified()


def test_they_are_let_in_once_there_is_work_for_them():
    campaign = recruited_campaign(1, paraphrases_per_input=2, recruiter=ONE_TASK)
    guest = arrive(campaign, "p1")
    guest.answer()
    assert WHY in guest.open(arrival_url(campaign, "p1", "again")).markup
    other = arrive(campaign, "p2")
    while not campaign.sentences.filter(worker=other.worker).exists():
        other.answer()
        other.open(arrival_url(campaign, "p2", f"s{other.worker.done}"))
        other.send()
    assert guest.send().kind == "grammaticality"


def test_work_that_is_about_to_follow_from_their_own_text_is_no_place_for_them():
    campaign = recruited_campaign(1, paraphrases_per_input=1, recruiter=ONE_TASK)
    guest = arrive(campaign, "p1")
    guest.send(text="My own words")
    guest.open(arrival_url(campaign, "p1", "again"))
    assert "no place" in guest.send().markup and campaign.sittings.count() == 1
