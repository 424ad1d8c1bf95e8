import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import connection

from acquisition.background import work
from acquisition.recruiting import payments
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from hits.errors import NoPlace, Refused
from hits.recruiting.platforms import Arrival
from hits.work import answering, joining, leasing
from tests.acquisition.recruiting.people import CENT, DOLLAR, csv_rows, fresh, recruited_campaign
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign


def race(step, count=32):
    start = threading.Barrier(count)

    def run(number):
        start.wait(60)
        try:
            return step(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


def file_total(campaign):
    payout = payments.make_payout(campaign, None)
    amounts = [Decimal(row["amount"]) for row in csv_rows(payments.payout_file(campaign, payout))]
    assert all(amount.as_tuple().exponent == -2 for amount in amounts)
    assert sum(amounts) * DOLLAR == payout.total
    return payout.total


@pytest.mark.django_db(transaction=True)
def test_32_workers_racing_for_the_last_cent_stay_within_the_budget():
    campaign = make_campaign(1, **NO_GOLD, paraphrases_per_input=40, rounds=1, budget=10 * CENT)
    workers = [joining.join(campaign, "starter")]  # the chain has started, so only the hard limit is left to act
    campaign = lifecycle.update(campaign, {"prices": {"paraphrase": 7_000}}, None)

    def write(number):
        if task := leasing.current(joining.join(campaign, f"racer {number}")):
            answering.submit(task, {"text": f"Wording number {number}."})
        return bool(task)

    assert sum(race(write)) == 14
    assert fresh(campaign).committed == fresh(campaign).spent == 98_000
    assert file_total(campaign) == 9 * CENT
    with pytest.raises(Refused, match="over the budget"):
        payments.grant_bonus(campaign, workers[0], 2_001, None)
    payments.grant_bonus(campaign, workers[0], 2_000, None)
    assert file_total(campaign) == CENT
    work.drain()
    assert_verified()


@pytest.mark.django_db(transaction=True)
def test_32_arrivals_racing_for_the_last_places_stay_within_the_budget():
    campaign = recruited_campaign(3, budget=10 * DOLLAR, fee=Decimal("0.25"), recruiter={"tasks": 100})
    recruiter = campaign.recruiter

    def come(number):
        try:
            joining.join_recruited(Arrival(recruiter, f"p{number}", f"s{number}"), f"secret {number}")
        except NoPlace:
            return False
        return True

    assert sum(race(come)) == 4
    assert fresh(campaign).committed == 10 * DOLLAR
    assert_verified()


def finished_share(campaign):
    started = campaign.chains.filter(sentences__isnull=False).distinct()
    assert 3 <= started.count() < campaign.chains.count()
    return started.filter(end="finished").count() / started.count()


@pytest.mark.django_db
def test_with_half_the_budget_most_chains_that_start_also_finish():
    values = {"prices": {"paraphrase": 50_000, "grammaticality": 10_000, "equivalence": 15_000}}
    crowd = Mix(careful=5, sloppy=3)
    whole = make_campaign(16, slug="whole", **values)
    assert simulate(whole, crowd).state == "finished"
    half = make_campaign(16, slug="half", budget=whole.spent // 2, **values)
    assert simulate(half, crowd).state == "paused"
    assert half.reason == "budget" and 0.8 * half.budget < half.spent <= half.budget
    assert finished_share(half) >= 0.8
    assert_verified()
    assert lifecycle.update(half, {"budget": 2 * whole.spent}, None).state == "running"


def sit_in_waves(campaign, wave=8):
    """People come in waves and agree with everything, until nobody is let in."""
    numbers, texts = itertools.count(), itertools.count()
    while True:
        present = []
        for number in itertools.islice(numbers, wave):
            secret = f"{campaign.slug} {number}"
            try:
                joining.join_recruited(Arrival(campaign.recruiter, f"p{number}", f"s{number}"), secret)
            except NoPlace:
                break
            present.append(joining.find(campaign, secret))
        if not present:
            return fresh(campaign)
        while present := [worker for worker in present if answering.ask(worker)]:
            for task in filter(None, map(leasing.current, present)):
                written = {"text": f"Wording number {next(texts)}."}
                answering.submit(task, written if task.hit.kind == "paraphrase" else {"answer": True})
            work.drain()


@pytest.mark.django_db
def test_the_same_holds_when_sittings_are_the_only_cost():
    values = {"rounds": 2, "recruiter": {"tasks": 10}}
    whole = sit_in_waves(recruited_campaign(12, slug="whole", **values))
    assert whole.state == "finished"
    half = sit_in_waves(recruited_campaign(12, slug="half", budget=whole.spent // 2, **values))
    assert finished_share(half) >= 0.8
    assert_verified()
