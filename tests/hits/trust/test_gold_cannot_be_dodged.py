"""Skipping and running out of time neither shorten probation nor give gold away."""

import pytest

from acquisition.campaigns import gold as campaign_gold
from acquisition.reading import GoldRow
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from tests.support.campaigns import Person, assert_verified, expire_leases, make_campaign

pytestmark = pytest.mark.django_db
AGAIN = "the task is yours again"


def with_gold(units, probation=4, **values):
    """A campaign with so many units left once practice has taken its four."""
    campaign = make_campaign(
        2, launch=False, check_writers=False, starter_gold=False, gold_min_seen=probation, **values
    )
    rows = []
    for n in range(units + 4):
        kind, second = ("equivalence", "Other words") if n // 2 % 2 else ("grammaticality", "")
        rows.append(GoldRow(n, kind, f"Unit {n} expects {'yes' if n % 2 else 'no'}", second, bool(n % 2), ""))
    campaign_gold.add(campaign, rows, None)
    return lifecycle.launch(campaign, None)


def answer(person, right=True):
    return person.do(answer="yes" if person.page.texts["a"].endswith("yes") == right else "no")


@pytest.mark.parametrize(("right", "trust", "page"), [(True, "trusted", "paraphrase"), (False, "untrusted", "done")])
def test_a_skip_that_no_unit_can_make_up_for_is_a_miss_so_probation_still_ends(right, trust, page):
    person = Person(with_gold(4))
    person.send(skip="1")
    for _ in range(3):
        answer(person, right)
    assert (person.worker.trust, person.page.kind) == (trust, page)
    assert_verified()


def test_skips_are_free_while_units_are_spare_but_skipping_them_all_leads_to_no_real_work():
    person = Person(with_gold(8))
    for _ in range(4):
        page = person.page
        person.send(skip="1")
    assert person.worker.gold_seen == 0
    for _ in range(4):
        page = person.page
        person.send(page, skip="1")
        person.send(page, skip="1")
    assert (person.page.kind, person.worker.gold_missed, person.worker.earned) == ("done", 4, 0)
    assert_verified()


def test_gold_comes_back_after_a_reaped_lease_as_real_work_does_and_keeps_the_choice():
    campaign = with_gold(4)
    person = Person(campaign)
    for _ in range(4):
        texts = person.page.texts
        expire_leases(campaign)
        page = person.send(answer="no")
        assert page.texts == texts and AGAIN in page.markup and 'value="no" required checked' in page.markup
        answer(person)
    assert (person.worker.trust, len(person.worker.gold_dealt)) == ("trusted", 4)
    assert_verified()


def test_gold_that_was_retired_meanwhile_does_not_come_back():
    campaign = with_gold(8)
    person = Person(campaign)
    texts, unit = person.page.texts, person.worker.assignments.get().gold
    expire_leases(campaign)
    exclusions.retire(campaign, unit, None)
    page = person.send(answer="no")
    assert page.texts != texts and " checked" not in page.markup


def test_a_task_that_comes_back_keeps_its_visible_question_and_is_not_swapped_for_gold():
    campaign = with_gold(40, probation=0, gold_rate=0.9, independence="none", paraphrases_per_input=1)
    person = Person(campaign)
    texts = person.page.texts
    expire_leases(campaign)
    assert person.send(text="Slow words", answer="yes").texts == texts
    person.do(text="Slow words", answer=texts["a"].split()[-1])
    while person.page.texts["a"] != "Slow words":
        if person.page.kind == "paraphrase":
            person.send(skip="1")
        else:
            answer(person)
    for _ in range(3):
        expire_leases(campaign)
        assert person.send(answer="yes").texts == {"a": "Slow words"}
    assert_verified()
