"""A lease is extended while its worker is at it, and an answer that comes too late is paid and never used."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from acquisition.background import work
from acquisition.recruiting import erasure
from acquisition.steering import conduct
from acquisition.studies import lifecycle
from hits.db.locking import locked
from hits.pay import payouts, spending
from hits.trust import standing
from hits.work import joining, late_answers
from tests.acquisition.recruiting.people import DOLLAR, arrive, fresh, recruited_campaign, whole_database
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, expire_leases, make_campaign
from tests.support.corpus_rows import corpus_rows
from tests.support.jobs import make_job, results_of

pytestmark = pytest.mark.django_db
PAY = 100_000
SLOW = "Worded with great care"
ONE_SEAT = {"paraphrases_per_input": 1, "rounds": 1, "prices": {"paraphrase": PAY}, **NO_GOLD}


def overtaken(study, person=None):
    """Someone whose time has run out, and the person who now has their seat."""
    slow = person or Person(study)
    expire_leases(study)
    other = Person(study)
    assert other.page.texts == slow.page.texts
    return slow, other


def time_passes(study, minutes):
    span = timedelta(minutes=minutes)
    study.assignments.update(leased_at=F("leased_at") - span, expires_at=F("expires_at") - span)
    study.workers.update(seen_at=F("seen_at") - span)
    work.tidy(study.pk)


def time_left(person, **fields):
    return person.client.post(person.page.action, {"time_left": person.page.hidden["task"], **fields}).json()


def test_working_extends_a_lease_to_three_times_its_length_and_no_further():
    campaign = make_campaign(**ONE_SEAT)
    person, minutes_left = Person(campaign), []
    for _ in range(3):
        time_passes(campaign, 9)
        assert round(time_left(person)["left"] / 60) == 1  # to ask is not to extend
        minutes_left.append(round(time_left(person, extend="1")["left"] / 60))
    assert minutes_left == [10, 10, 3]
    assert "cannot be extended" in time_left(person, extend="1")["warning"]
    time_passes(campaign, 4)
    assert time_left(person, extend="1") == {
        **{"left": 0, "held": False, "more": ""},
        "warning": "Your time for that task ran out. You can still send your answer.",
    }


def test_nobody_extends_the_lease_of_another():
    campaign = make_campaign(2, **ONE_SEAT)
    owner, other = Person(campaign), Person(campaign)
    before = list(campaign.assignments.order_by("id").values_list("expires_at"))
    assert (
        other.client.post(other.page.action, {"time_left": owner.page.hidden["task"], "extend": 1}).status_code == 404
    )
    assert list(campaign.assignments.order_by("id").values_list("expires_at")) == before


def test_a_sitting_does_not_lapse_under_a_long_lease_that_is_extended():
    campaign = recruited_campaign(lease_minutes=60)
    guest = arrive(campaign, "p1")
    for _ in range(3):
        time_passes(campaign, 50)
        assert time_left(guest, extend="1")["held"]
    assert guest.worker.sittings.get().end == ""


def test_a_late_answer_is_stored_and_paid_once_with_its_fee():
    campaign = make_campaign(**ONE_SEAT, fee="0.5")
    slow, _ = overtaken(campaign)
    page = slow.page
    markup = slow.send(text=SLOW).markup
    assert "ran out" in markup and "you are paid for it" in markup and SLOW in markup
    slow.send(page, text=SLOW)
    assert "Your first answer stands" in slow.send(page, text="Second thoughts").markup
    late, campaign = campaign.assignments.get(state="late"), fresh(campaign)
    assert (late.answer, late.counted, campaign.spent) == ({"text": SLOW}, False, 150_000)
    assert payouts.pay_due(campaign) == {slow.worker.pk: PAY}
    assert {use: cost for use, cost in spending.by_use(campaign).items() if cost} == {"discarded": PAY, "fees": 50_000}
    assert_verified()


def test_late_texts_and_votes_are_in_no_download_or_figure_even_when_trust_changes():
    campaign = make_campaign(**ONE_SEAT | {"prices": {}}, vote_lead=1, max_votes=1)
    api = api_client()

    def published():
        work.drain()
        names = ("corpus.jsonl?include=all", "votes.jsonl")
        files = [api.get(f"/api/v1/campaigns/study/{name}").getvalue() for name in names]
        return files, api.get("/api/v1/campaigns/study/report/").json()["rounds"]

    slow, other = overtaken(campaign)
    other.do(text="Written in time")
    judge, quick = overtaken(campaign)
    quick.send(answer="yes")
    before = published()
    slow.send(text=SLOW)
    judge.send(answer="no")
    assert campaign.assignments.filter(state="late").count() == 2
    for ruling in (False, True):
        for worker in (slow.worker, judge.worker):
            with locked(campaign.pk) as pool:
                worker.ruling = ruling
                standing.review(pool, worker)
        assert published() == before
    assert [row["paraphrase"] for row in corpus_rows(campaign, everything=True)] == ["Written in time"]
    assert_verified()


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("rating", {"score": "7"}),
        ("audit", {"answer": "no"}),
        ("collecting", {"first": "A first one", "text": SLOW, "score": "7"}),
    ],
)
def test_a_late_answer_to_a_job_is_paid_and_in_no_result(kind, fields):
    options = {"rows": 0, "collect": 1} if kind == "collecting" else {"kind": kind}
    job = make_job(prices={kind: PAY}, **options)
    slow, other = overtaken(job)
    other.do(**fields)
    before = results_of(job)
    slow.do(**fields)
    assert (slow.worker.earned, results_of(job)) == (PAY, before)
    assert not any(item.also_by for found in conduct.read(job, [other.worker]) for item in found.written)
    assert_verified()


def test_without_money_it_is_stored_unpaid_and_the_page_says_so():
    campaign = make_campaign(**ONE_SEAT)
    slow, _ = overtaken(campaign)
    lifecycle.update(campaign, {"budget": 2 * PAY - 1}, None)
    assert "no money left" in slow.send(text=SLOW).markup
    assert (campaign.assignments.get(state="late").answer, slow.worker.earned) == ({"text": SLOW}, 0)
    assert_verified()


def unpaid():
    campaign = make_campaign(**ONE_SEAT)
    slow, other = overtaken(campaign)
    lifecycle.update(campaign, {"budget": 2 * PAY - 1}, None)
    slow.send(text=SLOW)
    return campaign, slow, other


def test_a_higher_budget_pays_what_was_promised_once():
    campaign, slow, _ = unpaid()
    lifecycle.close(campaign, None)
    for budget, earned in [(2 * PAY - 2, 0), (2 * PAY, PAY), (None, PAY)]:
        lifecycle.update(campaign, {"budget": budget, "prices": {"paraphrase": 3 * PAY}}, None)
        assert slow.worker.earned == earned
        assert_verified()


def test_money_that_comes_free_pays_it_too():
    campaign, slow, _ = unpaid()
    expire_leases(campaign)
    assert slow.worker.earned == PAY
    assert_verified()


def test_nothing_becomes_due_to_someone_who_can_no_longer_be_named():
    campaign, slow, _ = unpaid()
    worker = slow.worker
    erasure.erase(campaign, worker, None)
    lifecycle.update(campaign, {"budget": None}, None)
    assert fresh(worker).earned == 0


@pytest.mark.parametrize("stop", [lifecycle.pause, lifecycle.close])
def test_it_is_paid_although_the_study_has_stopped(stop):
    campaign = make_campaign(**ONE_SEAT)
    slow = Person(campaign)
    expire_leases(campaign)
    stop(campaign, None)
    slow.do(text=SLOW)
    assert slow.worker.earned == PAY and not campaign.sentences.exists()
    assert_verified()


def test_a_late_answer_with_a_fault_can_be_corrected():
    slow, _ = overtaken(make_campaign(**ONE_SEAT))
    assert "same words" in slow.send(text=slow.page.texts["input"]).markup and slow.worker.earned == 0
    slow.send(text=SLOW)
    assert slow.worker.earned == PAY


def test_it_earns_a_sitting_whose_work_has_run_out():
    campaign = recruited_campaign(1, paraphrases_per_input=1)
    guest, other = overtaken(campaign, arrive(campaign, "p1"))
    other.send(text="Written in time")
    lifecycle.close(campaign, None)
    assert guest.send(text=SLOW).texts["code"] == "DONE" and guest.worker.rewards == 2 * DOLLAR
    assert_verified()


def test_late_gold_is_paid_like_work_but_not_graded_and_not_used_up():
    campaign = make_campaign(gold_min_seen=2, check_writers=False, prices={"grammaticality": PAY, "equivalence": PAY})
    person = Person(campaign)
    expire_leases(campaign)
    lifecycle.pause(campaign, None)
    person.send(answer="yes")
    worker = person.worker
    assert (worker.earned, worker.gold_seen, worker.gold_dealt, worker.trust) == (PAY, 0, [], "probation")
    assert_verified()


def test_erasure_blanks_a_late_answer():
    campaign = make_campaign(**ONE_SEAT)
    slow, _ = overtaken(campaign)
    slow.send(text=SLOW)
    erasure.erase(campaign, slow.worker, None)
    assert SLOW not in whole_database()
    assert_verified()


def test_only_so_many_late_answers_are_paid_without_work_in_time():
    campaign = make_campaign(6, **ONE_SEAT)
    farmer = Person(campaign)
    for _ in range(late_answers.SPARE + 1):
        expire_leases(campaign)
        lifecycle.pause(campaign, None)
        markup = farmer.send(text=SLOW).markup
        lifecycle.resume(campaign, None)
        farmer.send()
    assert farmer.worker.earned == late_answers.SPARE * PAY and "not saved" in markup and SLOW in markup


def test_a_task_that_was_lost_twice_is_paid_once():
    campaign = make_campaign(**ONE_SEAT)
    farmer = Person(campaign)
    first = farmer.page
    expire_leases(campaign)
    second = farmer.send(text=SLOW)
    _, other = overtaken(campaign, farmer)
    for page in (first, second):
        farmer.send(page, text=SLOW)
    other.send(skip="1")
    assert (farmer.worker.earned, farmer.send().kind) == (PAY, "wait")


@pytest.mark.parametrize("how", ["finish", "skip", "withdraw", "do another task", "wait a day"])
def test_a_task_that_was_given_up_or_saved_for_later_earns_nothing(how):
    campaign = make_campaign(**ONE_SEAT, vote_lead=1)
    farmer = Person(campaign)
    page = farmer.page
    if how == "finish":
        farmer.client.post(page.action, {"finish": "1"})
    elif how == "skip":
        farmer.send(skip="1")
    _, other = overtaken(campaign, farmer) if how != "skip" else (None, None)
    if how == "withdraw":
        joining.withdraw(farmer.worker)
    elif how == "do another task":
        other.do(text="Written in time")
        farmer.open(page.action)
        assert farmer.send().kind == "grammaticality"
        farmer.send(answer="yes")
    elif how == "wait a day":
        campaign.assignments.filter(state="expired").update(ended_at=timezone.now() - late_answers.WITHIN)
    markup = farmer.send(page, text=SLOW).markup
    assert farmer.worker.earned == 0 and "not saved" in markup and SLOW in markup
    assert {"finish": "asked for your code", "skip": "skipped", "withdraw": "withdrawn"}.get(how, "ran out") in markup
