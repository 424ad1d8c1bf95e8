"""Workers report a text, several reports hold it, and a researcher keeps or retires it."""

import random

import pytest

from acquisition.background import work
from acquisition.jobs import gold_units
from acquisition.studies import lifecycle
from acquisition.troubles.listing import by_study, troubles
from hits.work import answering, reporting
from tests.acquisition.recruiting.people import Guest, arrival_url, recruited_campaign
from tests.acquisition.steering.scenes import answer, fresh, join, verbs
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, make_campaign
from tests.support.jobs import as_file, make_job, pair_rows
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def report(worker, reason="broken"):
    task = answering.ask(worker)
    answering.skip(task, reason)
    worker.refresh_from_db()
    return fresh(task)


def listed(study):
    return api_client().get(f"/api/v1/{study.PLURAL}/{study.slug}/reported/").json()["results"]


def decide(study, item, decision):
    response = api_client().post(f"/api/v1/{study.PLURAL}/{study.slug}/reported/{item['id']}/{decision}/")
    work.drain()
    return response.status_code


def warning(study):
    return next((trouble.cause for trouble in troubles(fresh(study)) if trouble.code == "reported"), "")


def test_three_people_hold_a_source_until_it_is_kept():
    campaign = make_campaign(1, **NO_GOLD, rounds=1, prices={"paraphrase": 100_000})
    writer, reporter = join(campaign), Person(campaign)
    shown = reporter.page
    assert reporter.send(report="rude", text="My draft").hidden["task"] == shown.hidden["task"]
    assert reporter.status == 400 and "My draft" in reporter.page.markup
    for _ in range(2):
        assert reporter.send(shown, report="offensive").kind == "wait"
    report(join(campaign))
    assert warning(campaign) == "Workers reported 1 text." and not by_study([campaign])

    report(join(campaign))
    answer(writer, "A task under way is finished, and its judging waits.")
    assert answering.ask(join(campaign)) is None and fresh(campaign).state == "running"
    assert "1 is held" in warning(campaign) and [kind.code for kind in by_study([campaign])[campaign.pk]] == [
        "reported"
    ]
    assert campaign.events.filter(kind="reported", ongoing=True).exists()
    assert (reporter.worker.done, reporter.worker.earned, fresh(campaign).committed) == (0, 0, 100_000)
    [item] = listed(campaign)
    assert item["held"] and item["reasons"] == {"broken": 2, "offensive": 1} and len(item["workers"]) == 3
    assert (item["source_id"], item["texts"]) == (campaign.chains.get().pk, [shown.texts["input"]])
    assert_verified()

    page = "/admin/campaigns/study/reported/"
    assert "Keep it" in signed_in().get(page).text and "Keep it" not in signed_in(campaign, "viewer").get(page).text
    signed_in().post(f"{page}{item['id']}/", {"decision": "keep"})
    assert (decide(campaign, item, "keep"), decide(campaign, item, "retire")) == (204, 409)
    assert verbs(campaign).count("keep_reported") == 1 and not warning(campaign)
    assert not campaign.events.filter(kind="reported", ongoing=True).exists()
    for _ in range(6):  # more than the skips that give a task up
        worker = join(campaign)
        report(worker)
        answering.leave(worker)
    assert not listed(campaign)[0]["held"] and answering.ask(join(campaign))
    assert not campaign.hits.filter(given_up=True).exists()
    assert_verified()


@pytest.mark.parametrize("make", [lambda: make_campaign(1, **NO_GOLD), lambda: make_job(1, raters=2)])
def test_retiring_lets_the_study_finish(make):
    study = make()
    late = join(study)
    for _ in range(3):
        report(join(study), "not_understandable")
    assert answering.ask(join(study)) is None
    assert decide(study, listed(study)[0], "retire") == 204
    report(late)
    assert not listed(study) and fresh(study).state == "finished" and answering.ask(join(study)) is None
    assert_verified()


def test_one_person_with_many_cookies_cannot_halt_a_study():
    campaign = make_campaign(6, **NO_GOLD)
    for _ in range(6):
        worker = join(campaign)
        for _ in range(reporting.SPARE):
            if answering.ask(worker):
                report(worker)
        answering.leave(worker)
    assert sum(item["held"] for item in listed(campaign)) == 3
    assert campaign.hits.exclude(ticket=None).count() == 3 and not campaign.hits.filter(given_up=True).exists()
    assert_verified()


def test_the_same_person_and_excluded_workers_do_not_add_up():
    campaign = make_campaign(1, **NO_GOLD, paraphrases_per_input=4)
    one, same, excluded, last = (join(campaign) for _ in range(4))
    campaign.workers.filter(pk=same.pk).update(person=one.person)
    campaign.workers.filter(pk=excluded.pk).update(trust="untrusted")
    for worker in (one, same, excluded, last):
        report(worker)
    assert [(item["held"], len(item["workers"])) for item in listed(campaign)] == [(False, 4)]


def test_the_bound_on_holds_leaves_work():
    for topics in random.Random(1).sample(range(2, 5000), 200) + list(range(2, 40)):
        assert 1 <= reporting.most_held(topics) <= topics / 2


def test_reporting_earns_no_reward_and_has_a_limit():
    campaign = recruited_campaign(3)
    campaign.recruiter.reward = 0  # so that the visit is taken on trust
    campaign.recruiter.save(update_fields=["reward"])
    guest = Guest(campaign, arrival_url(campaign, "p1"))
    while guest.page.kind == "paraphrase":
        guest.send(report="broken")
    assert guest.worker.sittings.get().unearned and "code" not in guest.page.texts

    person = Person(make_campaign(8, slug="other", **NO_GOLD))
    for _ in range(reporting.SPARE):
        person.send(report="broken")
    task = person.page.hidden["task"]
    assert person.send(report="broken").hidden["task"] == task and person.status == 429


def test_reported_gold_is_replaced_and_cannot_be_used_up():
    job = make_job(8, launch=False, gold_min_seen=1, gold_rate=1e-9)
    units = [
        row | {"paraphrase": f"Unit {n}.", "answer": "yes" if n % 2 else "no"} for n, row in enumerate(pair_rows(20))
    ]
    gold_units.upload(job, as_file(units), "gold.jsonl", None)
    job = lifecycle.launch(job, None)

    def answer_well(worker):
        task = answering.ask(worker)
        answering.submit(task, {"score": 10 if task.gold.expected["answer"] else 0})

    picky = join(job)
    assert report(picky).gold_id and report(picky).gold_id and (picky.gold_seen, picky.trust) == (0, "probation")
    answer_well(picky)
    assert fresh(picky).trust == "trusted"
    answer_well(picky)  # the second unit that they reported is replaced too
    assert answering.ask(picky).gold_id is None

    dodger = join(job)
    unit = report(dodger).gold
    while task := answering.ask(dodger):
        assert task.gold_id
        answering.skip(task)
    assert (fresh(dodger).trust, fresh(dodger).done) == ("untrusted", 0)

    [item] = (each for each in listed(job) if each["gold_id"] == unit.pk)
    assert not item["held"] and decide(job, item, "retire") == 204 and not fresh(unit).open
    assert_verified()
