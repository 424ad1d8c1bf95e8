import re

import pytest

from acquisition.campaigns import starter
from acquisition.simulation.visitor import Visitor
from hits.trust import gold
from tests.support.campaigns import Person, assert_verified, make_campaign

pytestmark = pytest.mark.django_db
PROBATION_FIRST = {"check_writers": False}
TRUTH = {(unit.text_a, unit.text_b or None): unit.answer for unit in starter.of_material("sentences", "gold")}


def truth(page):
    return TRUTH.get((page.texts["a"], page.texts.get("b")))


def say(value):
    return {"answer": "yes" if value else "no"}


def sit_probation(person, misses=0):
    for number in range(10):
        person.do(**say(truth(person.page) != (number < misses)))


def test_practice_explains_each_question_and_is_neither_paid_nor_graded():
    campaign = make_campaign(prices={"grammaticality": 10_000, "equivalence": 10_000}, **PROBATION_FIRST)
    visitor = Visitor(campaign.worker_url)
    visitor.send(consent="yes")
    for unit in starter.of_material("sentences", "practice"):
        assert (visitor.page.kind, visitor.page.texts["a"]) == ("practice", unit.text_a)
        question = visitor.page
        visitor.send(**say(not unit.answer))
        shown = " ".join(visitor.send(question).markup.split())
        assert f"That was not right. The answer is {say(unit.answer)['answer']}." in shown
        visitor.send()
    worker = campaign.workers.get()
    assert visitor.page.kind != "practice" and (worker.gold_seen, worker.earned) == (0, 0)


@pytest.mark.parametrize(("misses", "trust", "page"), [(3, "trusted", "paraphrase"), (4, "untrusted", "done")])
def test_three_of_ten_missed_stays_and_four_is_untrusted_but_paid(misses, trust, page):
    person = Person(make_campaign(prices={"grammaticality": 10_000, "equivalence": 10_000}, **PROBATION_FIRST))
    sit_probation(person, misses)
    assert (person.worker.trust, person.page.kind, person.worker.earned) == (trust, page, 100_000)
    assert_verified()


def test_probation_is_balanced_and_repeats_no_unit():
    campaign = make_campaign(**PROBATION_FIRST)
    for person in (Person(campaign) for _ in range(5)):
        sit_probation(person)
        units = [task.hit for task in person.worker.assignments.filter(state="submitted")]
        assert len({unit.pk for unit in units}) == 10 and sum(unit.expected["answer"] for unit in units) == 5


def test_one_wrong_gold_answer_sent_five_times_is_one_miss():
    person = Person(make_campaign(**PROBATION_FIRST))
    page = person.page
    for _ in range(5):
        person.send(page, **say(not truth(page)))
    assert (person.worker.gold_seen, person.worker.gold_missed) == (1, 1)


def test_the_paraphrase_page_asks_a_visible_gold_question_that_is_required_and_graded():
    person = Person(make_campaign(**PROBATION_FIRST))
    sit_probation(person)
    assert person.page.texts.keys() == {"input", "a", "b"}
    assert "choose yes or no" in person.send(text="Fresh words").markup
    person.do(text="Fresh words", **say(not truth(person.page)))
    assert (person.worker.gold_seen, person.worker.gold_missed) == (11, 1)


def test_work_goes_on_when_a_worker_has_seen_all_gold():
    campaign = make_campaign(3, **PROBATION_FIRST)
    person = Person(campaign)
    sit_probation(person)
    dealt = person.worker.gold_dealt + gold.unseen(campaign, person.worker)
    campaign.workers.update(gold_dealt=dealt)
    assert person.do(text="Fresh words", **say(truth(person.page))).texts.keys() == {"input"}


def masked(markup):
    markup = re.sub(r'(data-text="\w+"[^>]*>).*?</p>', r"\1</p>", markup, flags=re.DOTALL)
    markup = re.sub(r'(name="(?:task|csrfmiddlewaretoken)" value=")[^"]*', r"\1", markup)
    return re.sub(r"<header>.*?</header>", lambda header: re.sub(r"[\d.]+", "", header[0]), markup, flags=re.DOTALL)


def test_gold_and_real_pages_are_byte_equal_once_texts_tokens_and_progress_are_masked():
    prices = {"grammaticality": 10_000, "equivalence": 20_000}
    campaign = make_campaign(4, rounds=1, vote_lead=1, max_votes=1, independence="none", prices=prices)
    person, seen, number = Person(campaign), {}, 0
    while person.page.kind != "done":
        page, number = person.page, number + 1
        if page.kind == "wait":
            person = Person(campaign)
            continue
        if page.kind != "paraphrase":
            response = person.client.get(page.action)
            headers = {k: v for k, v in response.headers.items() if k != "Content-Length"}
            seen.setdefault((page.kind, truth(page) is not None), set()).add((masked(page.markup), str(headers)))
        person.do(text=f"Rewrite {number}", **say(truth(page) is not False))
    for kind in ("grammaticality", "equivalence"):
        assert seen[kind, True] == seen[kind, False] and len(seen[kind, True]) == 1
