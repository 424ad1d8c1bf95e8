"""With a token, Prolific stops sending people when they would find no work, with the autopilot or without."""

import pytest

from hits.models import Pool
from tests.acquisition.recruiting.people import DOLLAR
from tests.acquisition.recruiting.piloted import Piloted
from tests.support.researchers import signed_in


@pytest.fixture
def study(db, prolific_server, monkeypatch):
    """Published by hand, with two places."""
    study = Piloted(prolific_server, monkeypatch, 3, budget=90 * DOLLAR)
    study.call("post", "prolific/publish/", price="8.00")
    assert study.wait().free == 2
    return study


def warnings(study):
    return [each["code"] for each in study.call("get", "report/")["warnings"]]


def test_a_pause_here_is_a_pause_there_until_it_is_over(study):
    study.call("post", "pause/")
    assert study.wait(0).remote["status"] == "PAUSED"
    study.call("post", "resume/")
    assert (study.wait(0).free, study.remote["total_available_places"]) == (2, 2)


@pytest.mark.parametrize(
    "halt",
    [
        lambda study: study.call("post", "close/"),
        lambda study: study.call("put", "recruiter/", platform="prolific", enabled=False),
        lambda study: Pool.objects.update(state="paused", reason="budget", budget=0),
        lambda study: study.confirm().call("delete", "prolific/autopilot/", 204),
        lambda study: study.confirm().call("put", "recruiter/", platform="prolific", autopilot=False),
        lambda study: study.confirm().call("delete", "prolific/token/", 204),
    ],
)
def test_so_is_every_other_way_of_turning_people_away_or_of_ending_the_autopilot(study, halt):
    halt(study)
    assert study.wait(0).remote["status"] == study.wait(hours=1).remote["status"] == "PAUSED"


@pytest.mark.parametrize("first", [True, False])
def test_a_researchers_own_pause_on_prolific_is_not_undone(study, first):
    for path in ["prolific/pause/", "pause/"][:: 1 if first else -1]:
        study.call("post", path)
        study.wait()
    study.call("post", "resume/")
    assert study.wait().free == 0


@pytest.mark.parametrize("wait", [True, False])
def test_after_switching_off_the_study_can_be_run_by_hand(study, wait):
    study.confirm().call("delete", "prolific/autopilot/", 204)
    if wait:
        study.wait()
    study.call("post", "prolific/places/", places=3)
    assert study.wait().wait(hours=1).free == 3


def test_places_that_the_budget_no_longer_pays_for_are_not_opened_again(study):
    study.call("post", "pause/")
    study.wait().call("patch", "", budget="7")
    Pool.objects.update(state="running", topic_reward=0)
    assert study.wait().free == 0 and "The budget pays for 1 more" in dict(study.events)["stalled"]


def test_while_prolific_is_down_the_researcher_is_told_once_and_it_is_tried_again(study):
    study.stand_in.fail("studies/", 503, times=2)
    study.call("post", "pause/")
    assert warnings(study.wait().wait()) == ["places_open"]
    assert [kind for kind, _ in study.events] == ["paused", "failing"]
    assert (study.wait(minutes=2).free, warnings(study)) == (0, [])


def test_a_token_can_be_forgotten_while_prolific_is_down(study):
    study.confirm().stand_in.fail("studies/", 503)
    assert "pause it on Prolific's own site" in study.call("delete", "prolific/token/")["warning"]
    assert not study.call("get", "prolific/")["has_token"]


def test_a_closed_study_says_what_is_left_until_it_is_done_and_then_calls_no_more(study):
    study.finish(study.arrive())
    study.call("post", "close/")
    study.wait()
    page = signed_in().get("/admin/campaigns/study/").text
    assert "3.00 USD in rewards is still due. Approve" in page and "Stop the study on Prolific" in page
    study.call("post", "prolific/approve/")
    study.call("post", "prolific/stop/")
    calls = len(study.wait(hours=2).stand_in.requests)
    assert (warnings(study), len(study.wait(days=2).stand_in.requests)) == ([], calls)
    assert study.campaign.spent == study.stand_in.charged(study.id) * DOLLAR


@pytest.mark.parametrize("wait", [True, False])
def test_a_program_that_pauses_and_resumes_there_itself_may_come_before_or_after_the_background(study, wait):
    study.confirm().call("delete", "prolific/autopilot/", 204)
    for here, there, free in [(None, "resume", 2), ("pause", "pause", 0), ("resume", "resume", 2)]:
        if here:
            study.call("post", f"{here}/")
        (study.wait() if wait else study).call("post", f"prolific/{there}/")
        assert study.wait().free == free
