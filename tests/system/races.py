"""Races that need a hand on both sides. Run as a program, on the database that the environment names."""

# ruff: noqa: E402

import sys
import threading
from contextlib import suppress
from functools import partial

import django
from django.db import IntegrityError, connection

django.setup()

from acquisition.background import work
from acquisition.campaigns import reconciling
from acquisition.management.base import migrate
from hits.db import locking
from hits.db.locking import locked
from hits.models import Worker
from hits.trust import standing
from hits.work import answering, dealing, joining, leasing
from tests.support import crowd
from tests.support.campaigns import NO_GOLD, assert_verified, expire_leases, make_campaign

TURNS = 12


def race(*actions):
    def run(action):
        try:
            return action()
        finally:
            connection.close()

    return crowd.at_once(partial(run, action) for action in actions)


def both_orders(turn, first, second):
    """Mostly together, but each side goes first once, so that both outcomes are seen."""
    if turn == 0:
        return (race(second) + race(first))[::-1]
    return race(first) + race(second) if turn == 1 else race(first, second)


def held_task(campaign, name):
    return leasing.current(joining.join(campaign, name))


def submit_against_expiry():
    campaign, outcomes = make_campaign(TURNS, slug="expiry", prices={"paraphrase": 1000}, **NO_GOLD), []
    for turn in range(TURNS):
        task = held_task(campaign, f"person {turn}")
        expire_leases(campaign, reap=False)
        stored, _ = both_orders(
            turn, partial(answering.submit, task, {"text": f"t{turn}"}), partial(work.tidy, campaign.pk)
        )
        task.refresh_from_db()
        assert task.state == stored.state
        outcomes.append(task.state)
    campaign.refresh_from_db()
    assert set(outcomes) == {"submitted", "expired"} and campaign.spent == 1000 * outcomes.count("submitted")


def submit_against_distrust():
    def exclude(task):
        with locked(task.pool_id) as pool:
            worker = Worker.objects.get(pk=task.worker_id)
            worker.ruling = False
            standing.review(pool, worker)

    campaign = make_campaign(TURNS, slug="distrust", prices={"paraphrase": 1000}, **NO_GOLD)
    for turn in range(TURNS):
        task = held_task(campaign, f"person {turn}")
        both_orders(turn, partial(answering.submit, task, {"text": f"t{turn}"}), partial(exclude, task))
    work.drain()
    assert list(campaign.sentences.values_list("status", flat=True)) == ["withdrawn"] * TURNS
    assert set(campaign.workers.values_list("earned", flat=True)) == {1000}


def two_workers_reconcile_one_chain():
    campaign = make_campaign(1, slug="twice", preset="pilot", rounds=TURNS // 3)
    worker, chain = joining.join(campaign, "person"), campaign.chains.get()
    for turn in range(TURNS):
        answering.submit(answering.ask(worker), {"text": f"t{turn}", "answer": True})
        race(*[partial(reconciling.reconcile, campaign, [chain.pk])] * 3)
    assert (campaign.hits.count(), campaign.sentences.count(), campaign.chains.get().end) == (
        TURNS,
        TURNS // 3,
        "finished",
    )


def people_in_the_last_seat(slug, patience):
    """Two people come for one seat, and each dawdles between finding it and taking it."""
    campaign, find, met = make_campaign(1, slug=slug, preset="pilot"), dealing.choose, threading.Barrier(2)

    def find_and_dawdle(pool, worker, sitting):
        deal = find(pool, worker, sitting)
        with suppress(threading.BrokenBarrierError):
            met.wait(patience)
        return deal

    dealing.choose = find_and_dawdle
    with suppress(IntegrityError):
        race(partial(joining.join, campaign, "one"), partial(joining.join, campaign, "other"))
    dealing.choose = find
    return campaign.assignments.count()


def with_the_lock():
    submit_against_expiry()
    submit_against_distrust()
    two_workers_reconcile_one_chain()
    assert people_in_the_last_seat("locked", patience=2) == 1
    assert_verified()


def without_the_lock():
    locking._take = lambda pool_id: None
    assert people_in_the_last_seat("unlocked", patience=60) == 2


if __name__ == "__main__":
    migrate()
    globals()[sys.argv[1]]()
