"""The autopilot, against the stand-in."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest

from acquisition.admin import pages
from acquisition.background import errands, work
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import autopilot_step
from acquisition.studies import lifecycle
from hits.models import Pool, Recruiter
from hits.models.autopilot import Autopilot
from hits.recruiting.prolific.transport import Transport
from tests.acquisition.recruiting.people import DOLLAR, Guest
from tests.acquisition.recruiting.piloted import PAGE, Piloted
from tests.support.campaigns import add_sources, assert_verified, researcher, sentence
from tests.support.prolific import StandIn
from tests.support.researchers import signed_in


@pytest.fixture
def make(db, prolific_server, monkeypatch):
    return lambda texts=3, **values: Piloted(prolific_server, monkeypatch, texts, **values)


@pytest.fixture
def study(make):
    """Its first tasks fill two places."""
    return make()


def test_one_confirmation_runs_the_whole_study_and_again_when_it_reopens(make):
    study = make(1)
    assert study.wait().remote["status"] == "UNPUBLISHED"
    study.confirm().run()
    assert (study.campaign.state, study.remote["status"]) == ("finished", "COMPLETED")
    assert {each["status"] for each in study.stand_in.submissions.values()} == {"APPROVED"}
    people = study.campaign.sittings.count()
    assert (study.stand_in.paid(study.id), len(study.logged("approve_on_prolific"))) == (300 * people, people)
    assert (study.pilot["state"], study.pilot["trouble"], study.pilot["bought"]) == ("finish", "", f"{4 * people}.00")

    calls = len(study.stand_in.requests)
    study.wait(hours=5)
    assert len(study.stand_in.requests) == calls  # nothing is left to watch
    add_sources(study.campaign, [sentence(70)])
    assert study.wait().free and study.run().campaign.state == "finished"
    assert_verified()


def test_the_setting_alone_spends_nothing_and_publishing_with_it_confirms_the_budget_as_cap(make):
    study = make(budget=90 * DOLLAR)
    assert study.call("put", "recruiter/", platform="prolific", autopilot=True)["autopilot"]
    assert (study.wait().pilot["state"], study.remote["status"]) == ("unconfirmed", "UNPUBLISHED")
    assert "90.00 USD</strong>, which is the budget" in signed_in().get(PAGE + "publish/").text
    assert study.call("get", "prolific/price/") == {"price": "8.00", "autopilot_cap": "90.00"}
    study.call("post", "prolific/publish/", price="8.00")
    assert (study.wait().pilot["state"], study.pilot["cap"]) == ("recruit", "90.00")


def test_it_stops_at_the_cap_says_so_once_and_goes_on_with_a_higher_one(study):
    study.confirm("7.99").run().wait()
    assert (study.remote["total_available_places"], study.pilot["state"]) == (1, "stuck")
    assert [each["code"] for each in study.call("get", "report/")["warnings"]] == ["autopilot"]
    ((kind, message),) = study.events
    assert kind == "stalled" and "cap of 7.99" in message
    assert "Confirm a higher cap" in signed_in().get(PAGE).text
    assert (study.confirm("8").free, study.pilot["state"]) == (1, "recruit")


def test_a_confirmation_is_refused_if_it_buys_no_place_or_the_budget_would_miss_the_fee(make):
    study = make(budget=90 * DOLLAR, fee=Decimal("0.1"))
    assert "One place costs 4.00" in study.call("post", "prolific/autopilot/", 409, cap="3.99")["detail"]
    assert "set the fee to 0.3334" in study.call("post", "prolific/autopilot/", 409, cap="50")["detail"]
    assert study.call("post", "prolific/autopilot/", 400, at_once=0).keys() == {"cap", "at_once"}
    assert study.wait().pilot["state"] == "off"


def test_it_limits_people_at_once_and_counts_those_who_are_yet_to_consent(make):
    study = make(6).confirm(at_once=3)
    assert (ways_in.places(study.campaign, study.campaign.recruiter).now, study.free) == (4, 3)
    assert [bool(study.stand_in.arrive(study.id)) for _ in range(4)] == [True, True, True, False]
    assert study.wait().free == 0
    assert study.confirm(at_once=10).free == 1


@pytest.mark.parametrize("halt", [{"state": "paused"}, {"brake": "gold"}])
def test_a_pause_or_the_brake_closes_the_places_at_once_until_it_is_over(study, halt):
    guest = study.confirm().arrive()
    Pool.objects.update(**halt, paused_at=study.now)
    autopilot_step.step(study.campaign)
    assert (study.remote["status"], study.pilot["state"]) == ("PAUSED", "hold")
    assert guest.worker.sittings.get().end == ""
    Pool.objects.update(state="running", brake="")
    assert (study.wait(0).free, study.remote["total_available_places"]) == (1, 2)


def test_closing_stops_the_study_there_and_the_last_people_are_still_approved(study):
    submission = study.finish(study.confirm().arrive(), hand_in=False)
    lifecycle.MOVES["close"](study.campaign, None)
    assert study.wait(0).remote["status"] == "AWAITING REVIEW"
    study.stand_in.complete(submission["id"], "DONE")
    assert (study.wait().remote["status"], submission["status"]) == ("COMPLETED", "APPROVED")


@pytest.mark.parametrize("halt", ["pause", "stop", "on its own site"])
def test_it_does_not_undo_a_researchers_halt_on_prolific_until_confirmed_again(study, halt):
    study.confirm()
    study.call("post", f"prolific/{halt}/") if " " not in halt else study.remote.update(status="PAUSED")
    assert (study.wait().wait().free, study.pilot["state"]) == (0, "stuck")
    assert study.confirm().free == 2


@pytest.mark.parametrize(
    "ending",
    [
        lambda study: study.call("delete", "prolific/autopilot/", 204),
        lambda study: study.call("put", "recruiter/", platform="prolific", autopilot=False),
        lambda study: study.call("delete", "prolific/token/", 204),
    ],
)
def test_once_it_is_off_it_only_pauses_the_study(study, ending):
    study.finish(study.confirm().arrive())
    writes = len(study.writes)
    ending(study)
    Recruiter.objects.update(autopilot=True)  # the setting alone does not bring it back
    study.wait()
    assert study.writes[writes:] == [("POST", f"studies/{study.id}/transition/")]
    assert (study.remote["status"], study.pilot["state"]) == ("PAUSED", "unconfirmed")


def test_switching_off_during_a_step_stops_it_before_it_spends(study, monkeypatch):
    places = ways_in.places
    monkeypatch.setattr(ways_in, "places", lambda *args: (Autopilot.objects.update(cap=None), places(*args))[1])
    assert study.confirm().remote["status"] == "UNPUBLISHED"


def test_a_passing_failure_tells_nobody_and_a_lasting_one_is_told_without_prolifics_words(study):
    study.confirm().stand_in.fail("studies/", 503)
    assert study.wait().pilot["failing"] and not study.wait().pilot["failing"]
    assert study.events == []
    study.stand_in.fail("submissions/", (403, {}, '{"detail": "participant 5f00"}'), times=2)
    assert "5f00" in study.wait().wait().pilot["trouble"]
    assert [kind for kind, _ in study.events] == ["failing"]
    assert "5f00" not in repr([study.events, study.logged("autopilot_stuck")])
    assert "5f00" not in signed_in(study.campaign, "viewer").get("/admin/campaigns/study/recruiting/").text
    assert study.wait().pilot["state"] == "recruit"


def test_an_empty_workspace_is_told_and_recruiting_starts_when_it_is_topped_up(study):
    study.stand_in.funds = 100
    assert "insufficient funds" in study.confirm().pilot["trouble"]
    study.stand_in.funds = None
    assert study.wait().free == 2


def test_a_returned_place_frees_its_task_and_is_filled_without_buying_another(study):
    guest = study.confirm().arrive()
    study.stand_in.give_back(guest.submission["id"])
    assert (study.wait().free, study.remote["total_available_places"], study.campaign.committed) == (2, 2, 0)
    guest.open(guest.submission["url"])  # they cannot work on for a reward that will not come
    assert study.campaign.open_sittings == 0
    assert_verified()


def test_someone_who_timed_out_but_finished_is_paid_if_the_cap_has_room(study):
    late = study.confirm("4").arrive()
    study.stand_in.time_out(late.submission["id"])
    other = study.arrive()  # takes the place before the autopilot has looked
    study.finish(late), study.finish(other)
    study.wait()
    assert (late.submission["status"], other.submission["status"]) == ("TIMED-OUT", "APPROVED")
    assert (study.pilot["state"], study.pilot["to_review"]) == ("stuck", 1)
    study.confirm("8")
    assert (late.submission["status"], study.stand_in.paid(study.id), study.free) == ("APPROVED", 600, 0)


def test_a_decliner_is_left_to_a_person_and_the_place_is_replaced(study):
    declined = study.stand_in.complete(study.confirm().stand_in.take_place(study.id)["id"], "NOPE")
    assert (study.wait().free, declined["status"], study.pilot["to_review"]) == (2, "AWAITING REVIEW", 1)
    assert 'id="undecided">1<' in signed_in().get(PAGE + "submissions/").text


def test_with_repeat_one_person_takes_a_second_place_and_is_paid_for_both(study):
    first = study.finish(study.confirm().arrive())
    assert study.stand_in.arrive(study.id, first["participant"]) is None
    study.call("put", "recruiter/", platform="prolific", repeat=True)
    second = study.finish(study.arrive(first["participant"]))
    study.wait()
    assert (first["status"], second["status"], study.campaign.workers.count()) == ("APPROVED", "APPROVED", 1)
    study.stand_in.fail("studies/", 503)
    assert "warning" in study.call("put", "recruiter/", platform="prolific", repeat=False)
    assert study.wait().free and study.stand_in.arrive(study.id, first["participant"]) is None


class Killed(BaseException):
    """Nothing catches it, so the errand stays as a dead process leaves it."""


def turned_away(guest):
    return not guest.study.sittings.filter(submission=guest.submission["id"]).exists()


def make_unreliable(study, monkeypatch, chance):
    """Half of the calls that write are killed, or lose their answer. Gives the list of those faults."""
    faults, request = [], Transport._request

    def unreliable(transport, method, path, *args):
        if method == "GET" or chance.random() < 0.5:
            return request(transport, method, path, *args)
        faults.append(["killed before", "killed after", "no answer"][len(faults) % 3])
        if faults[-1] == "no answer":
            study.stand_in.fail(path, "hang up", after_acting=True)
            return request(transport, method, path, *args)
        if faults[-1] == "killed after":
            request(transport, method, path, *args)
        raise Killed

    monkeypatch.setattr(Transport, "_request", unreliable)
    return faults


def test_kills_and_lost_answers_buy_and_pay_nothing_twice(make, monkeypatch):
    study = make(2)
    study.call("post", "prolific/autopilot/", cap="400")
    faults = make_unreliable(study, monkeypatch, random.Random(0))
    for _ in range(40):
        with suppress(Killed):
            if study.wait().free:
                study.finish(study.arrive())
    # Two sources bring 4 texts and 8 votes, which are four sittings of three tasks.
    assert (study.campaign.state, study.remote["total_available_places"]) == ("finished", 4)
    assert (study.stand_in.paid(study.id), study.campaign.sittings.filter(approved=True).count()) == (1200, 4)
    assert len(set(faults)) == 3
    assert_verified()


def test_a_pause_whose_answer_was_lost_is_still_its_own_to_undo(study):
    study.confirm().stand_in.fail("transition/", "hang up", after_acting=True)
    lifecycle.pause(study.campaign, None)
    assert study.wait().wait().remote["status"] == "PAUSED"
    lifecycle.resume(study.campaign, None)
    assert study.wait().free == 2


@pytest.mark.parametrize("seed", range(2))
def test_whatever_a_crowd_does_it_finishes_or_reaches_the_cap_and_never_passes_it(make, monkeypatch, seed):
    study, chance, at_work = make(2), random.Random(seed), []
    cap, there = [400, 16][seed % 2], study.stand_in
    study.call("post", "prolific/autopilot/", cap=str(cap), at_once=3)
    make_unreliable(study, monkeypatch, chance)
    for _ in range(150):
        with suppress(Killed):
            study.wait()
        if study.campaign.state != "finished" and (study.campaign.state == "paused" or chance.random() < 0.1):
            lifecycle.MOVES["pause" if study.campaign.state == "running" else "resume"](study.campaign, None)
        while study.free and chance.random() < 0.7:
            at_work.append(study.arrive())
        for guest in list(at_work):
            submission, whim = guest.submission, chance.random()
            if code := guest.page.texts.get("code"):
                there.complete(submission["id"], code)
            elif whim < 0.1 or turned_away(guest) or guest.page.kind == "done":
                there.give_back(submission["id"])
            else:
                if whim < 0.2:
                    there.time_out(submission["id"])
                guest.send() if guest.page.kind == "wait" else guest.answer()
                continue
            at_work.remove(guest)
        assert max(there.paid(study.id) // 300, study.remote["total_available_places"]) * 4 <= cap
        pilot, owed = study.pilot, study.campaign.sittings.filter(reward__gt=0, approved=False).count()
        assert "not by the autopilot" not in pilot["trouble"]
        if not at_work and ((study.campaign.state, owed) == ("finished", 0) or "cap" in pilot["trouble"]):
            break
    else:
        pytest.fail("The study never came to rest.")
    assert study.campaign.state == "finished" or cap == 16
    assert_verified()


def test_a_step_with_nothing_to_do_makes_two_calls_and_is_not_due_again_at_once(study):
    Guest(study.campaign, study.confirm().stand_in.arrive(study.id))
    study.stand_in.requests.clear()
    study.wait()
    assert [method for method, _ in study.stand_in.requests] == ["GET", "GET"]
    work.sweep()
    assert not errands.run_next()


def test_the_stand_in_takes_up_from_its_file(db, tmp_path, monkeypatch):
    with StandIn(tmp_path / "prolific") as first:
        study = Piloted(first, monkeypatch, 3).confirm()
        address = first.arrive(study.id)
    second = StandIn(tmp_path / "prolific")
    assert second.submission_at(address)["status"] == "ACTIVE"
    assert second.arrive(study.id) and len(second.submissions) == 2


def test_the_form_gives_the_need_and_remembers_the_last_cap(db, prolific_server, monkeypatch, client):
    study = Piloted(prolific_server, monkeypatch, budget=90 * DOLLAR)
    client.force_login(researcher())
    address = pages.url(study.campaign, "prolific_autopilot")
    assert "may not pay for all" in client.post(address, {"cap": "8", "at_once": 5, "confirm": "on"}, follow=True).text
    client.post(address, {"action": "off"})
    page = client.get(address).text
    assert 'name="cap" value="8.00"' in page and 'id="needed"' in page
