import re

import pytest

from acquisition.background import work
from acquisition.simulation.visitor import Visitor
from acquisition.studies import lifecycle
from hits.models import Assignment
from hits.work import stalls
from tests.support.campaigns import NO_GOLD, Person, assert_verified, expire_leases, make_campaign, sentence
from tests.support.corpus_rows import corpus_rows

pytestmark = pytest.mark.django_db


def finish_pilot(person, rounds):
    for number in range(rounds):
        assert person.do(text=f"Rewrite number {number} of the bridge").kind == "grammaticality"
        assert person.do(answer="yes").kind == "equivalence"
        person.do(answer="yes")


def test_one_person_does_a_pilot_and_the_code_is_there_on_a_later_visit():
    campaign = make_campaign(preset="pilot", rounds=2)
    person = Person(campaign)
    assert (person.page.kind, person.page.texts) == ("paraphrase", {"input": sentence(0)})
    finish_pilot(person, 2)
    code = person.page.texts["code"]
    assert person.page.kind == "done" and 'id="task"' not in person.page.markup
    assert person.open(campaign.worker_url).texts["code"] == code == person.worker.code
    assert [row["origin"] for row in corpus_rows(campaign)] == ["human", "human"]


def test_writers_see_only_the_input_and_judges_compare_with_the_source():
    person = Person(make_campaign(preset="pilot"))
    finish_pilot(person, 1)
    assert person.page.texts == {"input": "Rewrite number 0 of the bridge"}
    assert "stone" not in person.page.markup
    assert person.do(text="A second go").texts == {"a": "A second go"}
    assert person.do(answer="yes").texts == {"a": sentence(0), "b": "A second go"}


def test_nobody_joins_without_consent_and_a_get_never_leases():
    campaign = make_campaign(preset="pilot")
    visitor = Visitor(campaign.worker_url)
    assert visitor.send().kind == "welcome" and not campaign.workers.exists()
    visitor.send(consent="on")
    expire_leases(campaign)
    assert visitor.open(campaign.worker_url).kind == "wait"
    assert not campaign.assignments.filter(state="leased").exists()


def test_reopening_the_link_gives_the_same_worker_and_task():
    campaign = make_campaign(3, preset="pilot")
    person = Person(campaign)
    task = person.page.hidden["task"]
    assert person.open(campaign.worker_url).hidden["task"] == task
    assert (campaign.workers.count(), campaign.assignments.count()) == (1, 1)


def test_a_repeated_post_is_one_answer_one_payment_and_one_step():
    campaign = make_campaign(3, preset="pilot", prices={"paraphrase": 50_000})
    person = Person(campaign)
    page = person.page
    following = {person.send(page, text="Other words").hidden["task"] for _ in range(5)}
    assert len(following) == 1 and (person.worker.done, person.worker.earned) == (1, 50_000)
    person.send(page, text="A change of mind")
    assert "Your first answer stands" in person.page.markup and "A change of mind" in person.page.markup
    assert campaign.assignments.get(state="submitted").answer == {"text": "Other words"}


def test_skip_back_submit_shows_the_text_again_and_it_lands_on_no_other_task():
    campaign = make_campaign(2, preset="pilot")
    person = Person(campaign)
    skipped = person.page
    person.send(skip="1")
    page = person.send(skipped, text="Typed before the skip")
    assert "You skipped that task" in page.markup and "Typed before the skip" in page.markup
    assert page.texts["input"] == sentence(1)
    assert "Typed" not in re.search("<textarea.*</textarea>", page.markup, re.DOTALL)[0]
    assert not campaign.assignments.filter(state="submitted").exists()


def test_a_late_answer_counts_until_its_lease_is_reaped():
    campaign = make_campaign(preset="pilot")
    person = Person(campaign)
    expire_leases(campaign, reap=False)
    person.do(text="Late but whole")
    assert campaign.sentences.get().text == "Late but whole"


def test_after_a_reaped_lease_the_same_task_comes_back_with_the_text():
    campaign = make_campaign(3, preset="pilot")
    person = Person(campaign)
    expire_leases(campaign)
    page = person.send(text="Slowly written")
    assert page.texts["input"] == sentence(0) and "Slowly written</textarea>" in page.markup
    person.do(text="Slowly written")
    assert campaign.sentences.get().text == "Slowly written"


def test_skips_expiries_and_late_submits_leave_exactly_three_answers_in_three_seats():
    campaign = make_campaign(paraphrases_per_input=3, rounds=1, **NO_GOLD)
    skipper, slow, late = (Person(campaign) for _ in range(3))
    skipper.send(skip="1")
    expire_leases(campaign, reap=False)
    late.send(text="Late and counted")
    others = [Person(campaign) for _ in range(3)]
    assert [person.page.kind for person in others] == ["paraphrase", "paraphrase", "wait"]
    assert "Too late by now" in slow.send(text="Too late by now").markup
    for number, person in enumerate(others[:2]):
        person.send(text=f"In time {number}")
    work.drain()
    assert {s.text for s in campaign.sentences.all()} == {"Late and counted", "In time 0", "In time 1"}
    assert_verified()


def test_another_workers_task_cannot_be_answered():
    campaign = make_campaign(2, preset="pilot")
    owner, other = Person(campaign), Person(campaign)
    for number in (owner.page.hidden["task"], "x", "9" * 30, "²"):
        assert "not yours" in other.send(task=number, text="Some words").markup
    assert not Assignment.objects.filter(state="submitted").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "write a sentence"),
        ("?!", "write a sentence"),
        (sentence(0).upper() + ",,,", "same words"),
        ("a\0b", "cannot be stored"),
        ("word " * 200_000, "keep it to 2000"),
    ],
    ids=["empty", "no words", "the input", "NUL", "1 MB"],
)
def test_a_bad_paraphrase_is_refused_with_its_cause_and_the_task_stays(text, cause):
    person = Person(make_campaign(preset="pilot"))
    task = person.page.hidden["task"]
    page = person.send(text=text)
    assert (person.status, page.hidden["task"]) == (200, task) and cause in page.markup


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "=1+1", "fine 🎉 é", "الجسر قديم", "{{ pool.key }} %s"])
def test_awkward_text_stays_text_on_the_pages_and_in_the_export(text):
    campaign = make_campaign(preset="pilot")
    person = Person(campaign)
    assert person.do(text=text).texts["a"] == text
    assert person.do(answer="yes").texts["b"] == text
    assert "<script>alert" not in person.page.markup
    assert next(corpus_rows(campaign, everything=True))["paraphrase"] == text


def test_while_an_answer_waits_for_the_background_nobody_else_is_said_to_hold_tasks():
    markup = Person(make_campaign(preset="pilot")).send(text="My own words").markup
    assert "checking for more work" in markup and "Other people hold" not in markup


def test_a_worker_is_told_whether_work_is_with_others_or_barred_and_only_the_latter_is_a_stall():
    campaign = make_campaign(paraphrases_per_input=1, **NO_GOLD)
    writer, other = Person(campaign), Person(campaign)
    assert "Other people hold" in other.page.markup and not stalls.stalled(campaign)
    assert "need other people" in writer.do(text="My own words").markup
    other.send()
    other.do(answer="yes")
    assert [hit.kind for hit in stalls.stalled(campaign)] == ["grammaticality"]


def test_a_paused_campaign_takes_the_task_in_hand_and_gives_no_other():
    campaign = make_campaign(2, preset="pilot")
    person = Person(campaign)
    lifecycle.pause(campaign, None)
    assert "paused" in person.do(text="Just in time").markup and campaign.sentences.count() == 1
    lifecycle.resume(campaign, None)
    assert person.send().kind == "grammaticality"


def test_a_closed_campaign_still_keeps_and_pays_an_answer_under_way():
    campaign = make_campaign(2, preset="pilot", prices={"paraphrase": 10_000})
    person = Person(campaign)
    lifecycle.close(campaign, None)
    assert person.do(text="Written meanwhile").kind == "done"
    assert (campaign.sentences.get().status, person.worker.earned) == ("unjudged", 10_000)
    assert_verified()


def test_a_rotated_link_lets_nobody_new_in_and_those_inside_carry_on():
    campaign = make_campaign(preset="pilot")
    person = Person(campaign)
    lifecycle.rotate_link(campaign, None)
    assert Visitor(campaign.worker_url).status == 404
    assert person.do(text="Still here").kind == "grammaticality"


def test_a_classroom_behind_one_address_can_all_work():
    campaign = make_campaign(30, **NO_GOLD)
    assert {Person(campaign).page.kind for _ in range(60)} == {"paraphrase"}
