import random

import pytest

from acquisition.background import work
from acquisition.campaigns import writers
from acquisition.simulation.visitor import Visitor
from acquisition.steering import exclusions
from hits.models import Hit, Worker
from hits.work import answering, joining, writing
from tests.hits.work.timed_crowd import answer, next_task, run
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db
ONE_ROUND = {"rounds": 1, "check_grammar": False, **NO_GOLD}


def work_on(worker, kind, most=100, **how):
    """Do tasks of this kind while they are what is dealt, and put back the first that is not."""
    done = 0
    while done < most and (task := next_task(worker)) and task.hit.kind == kind:
        answer(task, **how)
        work.drain()
        done += 1
    answering.leave(worker)
    Worker.objects.filter(pk=worker.pk).update(wait="")
    return done


def join(campaign, name, **fields):
    worker = joining.join(campaign, name)
    answering.leave(worker)
    Worker.objects.filter(pk=worker.pk).update(wait="", **fields)
    return worker


def judges(campaign, count):
    return [join(campaign, f"judge {number}", writing_ruling=False) for number in range(count)]


def may_write(worker):
    return Worker.objects.get(pk=worker.pk).may_write


def test_a_junk_writer_who_passes_all_gold_is_paid_for_few_texts_and_still_judges():
    campaign = make_campaign(14, rounds=1, checks="together", gold_min_seen=2)
    junk, *careful = run(campaign, [1, 0, 0, 0], seed=0)
    assert campaign.state == "finished"
    assert 5 <= junk.sentences.count() <= 8
    assert (junk.may_write, junk.trust, junk.gold_missed) == (False, "trusted", 0)
    last_text = junk.assignments.filter(hit__kind="paraphrase").latest("id")
    assert junk.assignments.filter(hit__role="work", counted=True, pk__gt=last_text.pk).exists()
    assert all(worker.may_write for worker in careful)
    assert_verified()


def test_few_careful_writers_are_ever_stopped():
    chance = random.Random(0)
    records = [[-1 if chance.random() < 0.2 else 1 for _ in range(30)] for _ in range(1000)]
    lowest = [min(writers.credit(steps[:count]) for count in range(31)) for steps in records]
    assert sum(credit <= Worker.STOPPING_CREDIT for credit in lowest) <= 10


def test_an_unproven_writer_waits_for_verdicts_which_come_first():
    campaign = make_campaign(12, paraphrases_per_input=1, **ONE_ROUND)
    proven, quick = join(campaign, "proven", writing_ruling=True), join(campaign, "quick")
    while task := next_task(quick):  # ahead of the background step
        answer(task)
    assert Worker.objects.get(pk=quick.pk).done == writing.MOST_AT_STAKE
    answer(next_task(proven))
    answering.leave(proven)
    work.drain()
    waiting = campaign.hits.filter(kind="equivalence")
    assert {hit.queue for hit in waiting if hit.authors == [quick.person]} == {Hit.Queue.CHECK_FIRST}
    assert [hit.queue for hit in waiting if hit.authors == [proven.person]] == [Hit.Queue.CHECK]
    for judge in judges(campaign, 2):
        work_on(judge, "equivalence")
    assert work_on(quick, "paraphrase") == 5
    assert Worker.objects.get(pk=quick.pk).waiting_texts == []


@pytest.mark.parametrize(
    "values", [{"validate": "end", "rounds": 2}, {"validate": "best_first"}, {"check_writers": False}]
)
def test_a_text_that_will_not_be_judged_soon_does_not_count(values):
    campaign = make_campaign(8, **ONE_ROUND | values)
    assert work_on(join(campaign, "writer"), "paraphrase") == 8


def test_one_bad_judge_stops_nobody_and_excluding_two_brings_the_writer_back():
    for votes, slug in ((1, "alone"), (2, "pair")):
        campaign = make_campaign(6, slug=slug, paraphrases_per_input=1, vote_lead=votes, **ONE_ROUND)
        writer, bad = join(campaign, "writer"), judges(campaign, votes)
        work_on(writer, "paraphrase")
        for judge in bad:
            assert work_on(judge, "equivalence", errs=True) == 6
        assert may_write(writer) == (votes == 1)
    exclusions.rule(campaign, bad[0], "exclude", None)
    work.drain()
    assert may_write(writer)


def test_sources_that_defeat_everyone_stop_nobody():
    campaign = make_campaign(5, paraphrases_per_input=3, **ONE_ROUND)
    people = [join(campaign, f"writer {number}") for number in range(3)]
    for worker in people:
        for _ in range(5):
            answer(next_task(worker), junk=True)
    work.drain()
    for judge in judges(campaign, 2):
        work_on(judge, "equivalence")
    assert campaign.sentences.filter(status="not_equivalent").count() == 15
    assert all(map(may_write, people))


def test_people_practise_what_they_do_and_see_only_their_own_texts_fare(client):
    campaign = make_campaign(8, preset="paid", checks="together", paraphrases_per_input=1, rounds=1, vote_lead=1)
    writer = Person(campaign)
    for text in ("A first wording, which is junk <b>.", "A second wording."):
        assert writer.page.texts.keys() == {"input"}
        writer.do(text=text)
    assert (writer.worker.began_judging, writer.worker.gold_seen) == (False, 0)

    judge = joining.join(campaign, "judge")
    assert (judge.began_judging, judge.began_writing, judge.practice_step) == (True, False, 0)
    assert work_on(judge, "check", most=1) == 1
    assert Worker.objects.get(pk=judge.pk).gold_seen == 1
    work_on(judge, "check")
    page = writer.client.get(f"/work/{campaign.handle}/texts/").content.decode()
    assert "Written: 2 · Accepted: 1 · Rejected: 1" in page
    assert "the meaning differs" in page and "which is junk &lt;b&gt;." in page
    assert "stone bridge" not in page

    route = f"/api/v1/campaigns/study/workers/{writer.worker.pseudonym}/"
    for _ in range(2):
        stopped = api_client().post(f"{route}stop-writing/").json()
    assert (stopped["may_write"], stopped["texts"]) == (False, {"written": 2, "accepted": 1, "rejected": 1})
    assert campaign.actions.filter(verb="stop_writing").count() == 1
    assert writer.do(text="The text in hand is still taken.").kind == "wait"
    assert "no more writing" in writer.page.markup and "can still judge" in writer.page.markup
    assert "No verdict yet: 1" in writer.client.get(f"/work/{campaign.handle}/texts/").text

    client.force_login(researcher())
    address = f"/admin/campaigns/study/workers/{writer.worker.pseudonym}/"
    said = client.post(address, {"move": "stop_writing"}, follow=True).text
    assert "have open is still accepted" in said and "Lifting the ruling" in said
    assert "3 written, 1 accepted, 1 rejected" in client.post(address, {"move": "allow_writing"}, follow=True).text
    assert writer.send().kind == "paraphrase"
    assert_verified()


def test_the_practice_of_writing_is_one_page_with_good_and_bad_examples():
    campaign = make_campaign(1)
    person = Visitor(campaign.worker_url)
    page = person.send(consent="yes")
    assert page.kind == "practice"
    for heading in ("A good rewrite", "Rejected: not grammatical", "Rejected: the meaning differs"):
        assert heading in page.markup
    assert person.send().kind == "paraphrase"


@pytest.mark.parametrize("preset", [None, "paid"])
def test_someone_who_writes_junk_and_clears_cookies_rather_than_judge_gets_at_most_a_quarter(preset):
    prices = {"paraphrase": 150_000, "grammaticality": 5_000, "equivalence": 5_000}
    campaign = make_campaign(40, preset=preset, rounds=1, prices=prices, budget=10_000_000)
    for number in range(30):
        campaign.refresh_from_db()
        if campaign.brake:
            break
        work_on(joining.join(campaign, f"browser {number}"), "paraphrase", junk=True)
        campaign.workers.update(left_at=None)  # they only closed the tab
        work.tidy(campaign.pk)
    assert campaign.brake and 0 < campaign.spent <= campaign.budget / 4
