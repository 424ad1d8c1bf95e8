"""Each cause gives one event, and the home page shows it for as long as it lasts."""

import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from acquisition.background import work
from acquisition.campaigns import method
from acquisition.notifications import webhooks
from acquisition.recruiting import payments
from acquisition.reports import progress
from acquisition.studies import lifecycle
from hits.db.locking import locked
from hits.models import Change, Recruiter
from hits.models.autopilot import Autopilot
from hits.pay import payouts
from hits.recruiting import brake
from hits.work import joining
from tests.acquisition.notifications.receivers import background
from tests.acquisition.recruiting.people import CENT
from tests.acquisition.steering.scenes import one_paraphrase
from tests.support.campaigns import NO_GOLD, Person, make_campaign, researcher
from tests.support.jobs import make_job, work_through
from tests.support.researchers import open_and_wait, signed_in

pytestmark = pytest.mark.django_db


def kinds(study):
    for _ in range(2):
        work.sweep()
    return list(study.events.order_by("id").values_list("kind", flat=True))


def attention(name=None):
    found = re.search(r'id="attention".*?</section>', signed_in(name=name).get("/admin/").text, re.S)
    return html.unescape(found[0]) if found else ""


def rate(job):
    return work_through(job, lambda page: {"score": "7"})


def test_a_used_up_budget():
    job = make_job(3, prices={"rating": CENT}, budget=CENT)
    rate(job)
    assert kinds(job) == ["paused"] and "budget is used up: 0.01" in job.events.get().message
    assert "budget is used up" in attention() and attention("stranger") == ""
    lifecycle.update(job, {"budget": 9 * CENT}, None)
    assert attention() == ""


def test_a_stall_is_told_once_although_it_comes_back():
    job = make_job(raters=3)
    assert kinds(job) == []
    rate(job)
    assert kinds(job) == ["stalled"] and "nobody here can do" in attention()
    second = Person(job)
    assert kinds(job) == ["stalled"] and attention() == ""
    work_through(job, lambda page: {"score": "7"}, second)
    assert kinds(job) == ["stalled"] and "nobody here can do" in attention()
    rate(job)
    assert kinds(job) == ["stalled", "finished"] and attention() == ""


def test_an_autopilot_gets_time_to_end_a_stall():
    campaign = make_campaign(**NO_GOLD, rounds=1, paraphrases_per_input=1)
    Person(campaign).do(text="Built in 1850, the bridge still carries traffic.")
    Recruiter.objects.create(pool=campaign, platform="other", autopilot=True, enabled=False)
    assert kinds(campaign) == []
    campaign.workers.update(seen_at=timezone.now() - timedelta(minutes=31))
    assert kinds(campaign) == ["stalled"]


def test_a_stuck_autopilot_needs_attention_until_it_is_switched_off():
    recruiter = Recruiter.objects.create(pool=make_campaign(preset="pilot"), autopilot=True)
    Autopilot.objects.create(recruiter=recruiter, cap=CENT, at_once=1, confirmed_at=timezone.now(), stuck=True)
    assert "autopilot cannot go on" in attention() and "/recruiting/" in attention()
    Autopilot.objects.update(cap=None)
    assert attention() == ""


def test_failing_work_is_told_at_the_third_failure_without_the_errors_words(monkeypatch):
    def fail(*args, **options):
        raise ValueError("a worker's text")

    campaign, seen = make_campaign(preset="pilot"), []
    Person(campaign).send(text="Built in 1850, the bridge still carries traffic.")
    with monkeypatch.context() as broken:
        broken.setattr(method, "reconcile", fail)
        for _ in range(4):
            Change.objects.update(due_at=timezone.now())
            seen.append(kinds(campaign))
    assert seen == [[], [], ["failing"], ["failing"]] and "Background work fails" in attention()
    assert "worker's text" not in campaign.events.get().message
    Change.objects.update(due_at=timezone.now())
    work.sweep()
    assert "Background work fails" not in attention()


@pytest.mark.parametrize("process_died", [False, True])
def test_a_payment_of_unknown_outcome(process_died):
    campaign, _ = one_paraphrase(prices={"paraphrase": 5 * CENT})
    with locked(campaign.pk) as pool:
        payout = payouts.set_aside(pool, payouts.pay_due(pool), batch_id="batch")
    assert "unknown_payment" not in kinds(campaign)
    if process_died:
        campaign.payouts.update(changed_at=timezone.now() - 2 * payouts.SENDING_AT_MOST)
    else:
        with locked(campaign.pk):
            payouts.conclude(payout, "unknown")
    assert kinds(campaign).count("unknown_payment") == 1 and "whether a payout went through" in attention()
    payments.settle(campaign.payouts.get(), None, paid=True)
    assert "payout" not in attention()


def test_the_brake_is_told_each_time_that_it_goes_on():
    campaign = make_campaign(30, **NO_GOLD, prices={"paraphrase": CENT})
    for times in (1, 2):
        for number in range(brake.MOST_LOST):
            person = Person(campaign)
            person.do(text=f"Built in 1850, bridge {times} {number} still carries traffic.", answer="yes")
            joining.withdraw(person.worker)
        assert kinds(campaign).count("braked") == times and "nobody new is let in" in attention()
        with locked(campaign.pk) as pool:
            brake.release(pool)
        assert "nobody new" not in attention()


def test_messages_that_do_not_arrive_need_attention_until_one_does(hook):
    campaign, hook.answer = make_campaign(preset="pilot"), (500, {}, "")
    webhooks.add(campaign, hook.url, researcher())
    lifecycle.pause(campaign, None)
    seen = []
    for status in (500, 500, 200):
        hook.answer = (status, {}, "")
        campaign.deliveries.update(due_at=timezone.now())
        background()
        seen.append("did not arrive" in attention())
    assert seen == [False, True, False]


def test_the_home_page_shows_progress_and_counts_a_large_study_in_the_background(monkeypatch):
    one_paraphrase((True, True), (True, True))
    make_campaign(launch=False, slug="draft")
    Person(make_job(4)).do(score="7")
    expected = ["100%", "1 of 1 chains ended", "25%", "1 of 4 pairs complete", "Not launched"]
    client = signed_in()
    page = client.get("/admin/").text
    assert [text for text in expected if text not in page] == []
    monkeypatch.setattr(progress, "MOST_COUNTED", 3)
    assert "Being counted" in open_and_wait(client, "/admin/")
    assert "1 of 4 pairs complete" in client.get("/admin/").text


def test_a_study_adds_few_queries_to_the_home_page():
    client, counts = signed_in(), []
    for number in range(2):
        make_campaign(preset="pilot", slug=f"study-{number}")
        with CaptureQueriesContext(connection) as queries:
            client.get("/admin/")
        counts.append(len(queries))
    assert counts[1] - counts[0] <= 2
