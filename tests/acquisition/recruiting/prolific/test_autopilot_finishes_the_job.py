"""Bonuses, interrupted approvals, Prolific's own pause, and the pay of erased people."""

from contextlib import suppress
from decimal import Decimal

import pytest

from acquisition.admin import pages
from acquisition.recruiting import payments, ways_in
from acquisition.studies import lifecycle
from acquisition.troubles import listing
from hits.models.autopilot import Autopilot
from hits.models.payout import Payee
from hits.recruiting.prolific.client import Prolific
from tests.acquisition.recruiting.people import CENT, DOLLAR, csv_rows, whole_database
from tests.acquisition.recruiting.piloted import API, PAGE, Piloted
from tests.support.campaigns import assert_verified
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

PRICES = dict.fromkeys(["paraphrase", "grammaticality", "equivalence"], 10 * CENT)  # 0.30 a sitting


class Killed(BaseException):
    pass


@pytest.fixture
def study(db, prolific_server, monkeypatch):
    """It takes two sittings."""
    return Piloted(prolific_server, monkeypatch, 1, prices=PRICES)


def bonuses(study):
    return [each["bonus_payments"] for each in study.stand_in.submissions.values()]


def dashboard():
    return signed_in().get("/admin/campaigns/study/").text


def kill_after(monkeypatch, name):
    real = getattr(Prolific, name)

    def dying(*args):
        real(*args)
        monkeypatch.setattr(Prolific, name, real)
        raise Killed

    monkeypatch.setattr(Prolific, name, dying)


def test_it_pays_each_persons_piece_rates_once_they_have_left_and_a_later_bonus_too(study):
    guest = study.confirm().arrive()
    guest.answer()
    study.wait()
    assert bonuses(study) == [[]]
    study.finish(guest)
    assert bonuses(study.run()) == [[30], [30]]
    assert (study.pilot["bought"], "something is left to do" in dashboard()) == ("8.80", False)
    payments.grant_bonus(study.wait(hours=2).campaign, guest.worker, DOLLAR, None)
    assert bonuses(study.wait()) == [[30, 100], [30]]
    assert "pay bonuses up to this cap" in signed_in().get(PAGE + "autopilot/").text


@pytest.mark.parametrize("stored", [True, False])
def test_a_confirmation_that_did_not_name_bonuses_pays_none_and_says_what_is_due(study, stored):
    study.confirm(bonuses=stored)
    if stored:
        Autopilot.objects.update(bonuses=Autopilot._meta.get_field("bonuses").default)  # as the migration leaves it
    assert (bonuses(study.run()), study.pilot["bonuses"]) == ([[], []], False)
    told = "0.60 USD in piece rates and bonuses is still due. Pay them through Prolific"
    assert told in dict(study.events)["finished"] and told in dashboard()
    assert bonuses(study.confirm()) == [[30], [30]]


def test_bonuses_stay_within_the_cap(study):
    assert (bonuses(study.confirm("8.79").run().wait()), study.pilot["state"]) == ([[30], []], "stuck")
    assert "cap has no room" in study.pilot["trouble"] and "0.30 USD in piece rates" in dashboard()
    assert (bonuses(study.confirm("8.81")), study.pilot["state"]) == ([[30], [30]], "finish")


def test_earned_bonuses_come_before_a_further_place(study):
    assert (bonuses(study.confirm("8.39", at_once=1).run()), study.pilot["state"]) == ([[30]], "stuck")


@pytest.mark.parametrize("fault", ["no answer", "killed"])
def test_an_order_of_unknown_outcome_is_never_sent_again(study, monkeypatch, fault):
    study.finish(study.confirm().arrive())
    if fault == "killed":
        kill_after(monkeypatch, "pay_bonuses")
    else:
        study.stand_in.fail("/pay/", "hang up", after_acting=True)
    with suppress(Killed):
        study.wait()
    assert bonuses(study.run().wait(hours=2).confirm()) == [[30], [30]]
    assert [each["state"] for each in study.call("get", "payouts/")["results"]] == ["unknown", "paid"]
    assert "unknown_payment" in dict(study.events)
    assert study.campaign.spent == study.stand_in.charged(study.id) * DOLLAR


def test_a_refused_order_is_told_and_tried_again_later(study):
    study.finish(study.confirm().arrive())
    study.stand_in.fail("/pay/", 400)
    assert (study.wait().wait().wait().pilot["state"], study.campaign.payouts.count()) == ("stuck", 1)
    assert (bonuses(study.wait(minutes=10)), study.pilot["state"]) == ([[30]], "recruit")


@pytest.mark.parametrize("who", ["the autopilot", "researcher"])
def test_an_approval_that_a_kill_interrupted_is_logged_once(study, monkeypatch, who):
    guest = study.confirm().arrive()
    study.finish(guest)
    kill_after(monkeypatch, "approve")
    with pytest.raises(Killed):
        study.wait() if who == "the autopilot" else study.call("post", "prolific/approve/")
    logged = study.wait().wait().campaign.actions.filter(verb="approve_on_prolific")
    assert list(logged.values_list("researcher", "detail")) == [(who, {"worker": guest.worker.pseudonym})]


def test_a_payout_file_leaves_prolifics_rewards_to_prolific(study):
    submission = study.finish(study.confirm().arrive())
    assert (study.call("get", "pay/")["due"], study.call("get", "pay/")["to_approve"]) == ("0.30", "3.00")
    assert study.call("post", "payouts/", 201)["total"] == "0.30"
    study.wait()
    assert (submission["status"], submission["bonus_payments"]) == ("APPROVED", [])


def test_a_reward_in_a_file_from_before_the_token_is_approved_and_counted_once(study):
    submission = study.finish(study.confirm().arrive())
    study.call("delete", "prolific/token/", 204)
    payout = study.call("post", "payouts/", 201)
    study.call("put", "prolific/token/", token=study.stand_in.token)
    study.confirm().call("post", f"payouts/{payout['id']}/settle/", paid=True)
    assert (submission["status"], study.call("get", "pay/")["paid"]) == ("APPROVED", "3.30")


@pytest.mark.parametrize("ending", ["give_back", "reject"])
def test_it_resumes_a_full_study_that_prolific_paused_by_itself_but_not_a_researchers_next_pause(study, ending):
    there = study.confirm(at_once=1).stand_in
    getattr(there, ending)(study.finish(study.arrive())["id"])
    assert study.remote["status"] == "PAUSED"
    assert (study.wait().free, study.pilot["state"], study.remote["total_available_places"]) == (1, "recruit", 1)
    study.remote["status"] = "PAUSED"
    assert (study.wait().free, study.pilot["state"]) == (0, "stuck")


def test_the_researchers_automatic_rejections_are_kept(study):
    study.remote["submissions_config"]["auto_rejection_categories"] = ["EXCEPTIONALLY_FAST"]
    study.confirm(at_once=7).call("put", "recruiter/", platform="prolific", repeat=True)
    assert study.remote["submissions_config"] == {
        "max_submissions_per_participant": -1,
        "max_concurrent_submissions": 7,
        "auto_rejection_categories": ["EXCEPTIONALLY_FAST"],
    }


@pytest.mark.parametrize("id_kept", [True, False])
def test_an_erased_person_is_paid_through_prolific_and_then_forgotten(study, id_kept):
    guest = study.confirm().arrive()
    submission = study.finish(guest)
    study.call("post", f"workers/{guest.worker.pseudonym}/erase/", 204)
    assert submission["participant"] not in whole_database() and "An erased person is still owed" in dashboard()
    if not id_kept:  # as the last release left them
        Payee.objects.all().delete()
    study.wait()
    assert (submission["status"], submission["bonus_payments"]) == ("APPROVED", [30])
    study.wait(minutes=31).wait()  # until Retold has seen the bonus arrive
    assert not Payee.objects.exists()
    assert_verified()


def test_a_file_names_an_erased_person_until_it_is_paid(study):
    guest = study.confirm().arrive()
    participant = study.finish(guest)["participant"]
    study.call("delete", "prolific/token/", 204)
    study.call("post", f"workers/{guest.worker.pseudonym}/erase/", 204)
    for paid in (False, True):
        path = f"payouts/{study.wait().call('post', 'payouts/', 201)['id']}/"
        (line,) = csv_rows(study.client.get(f"{API}{path}payout.csv"))
        assert (line["platform_id"], line["amount"]) == (participant, "3.30")
        study.call("post", f"{path}settle/", paid=paid)
    (line,) = csv_rows(study.client.get(f"{API}{path}payout.csv"))
    assert (line["platform_id"], Payee.objects.count()) == ("", 0)


def test_the_home_page_and_the_dashboard_agree_on_what_needs_the_researcher(study):
    def codes():
        on_home_page = [kind.code for kind in listing.by_study([study.campaign]).get(study.campaign.pk, [])]
        assert on_home_page == [trouble.code for trouble in listing.troubles(study.campaign)]
        return on_home_page

    study.confirm(bonuses=False).run()
    assert codes() == ["to_do"] and "something is left to pay" in signed_in().get("/admin/").text
    study.stand_in.fail("/pay/", "hang up")
    study.call("post", "prolific/bonuses/", 424, total="0.60")
    assert codes() == ["unknown_payment"]
    study.call("post", f"payouts/{study.campaign.payouts.get().pk}/settle/", paid=True)
    assert codes() == []


def test_a_job_gets_the_fee_and_says_what_is_left_to_do(db):
    job = make_job(prices={"rating": 10 * CENT})
    ways_in.set_recruiter(job, {"platform": "prolific", "reward": DOLLAR, "tasks": 30}, None)
    assert lifecycle.close(job, None).fee == Decimal("0.428")
    page = signed_in().get(pages.url(job, "job")).text
    assert "review its submissions there" in page and "Open Pay" in page
