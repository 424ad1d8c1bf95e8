import pytest

from acquisition.simulation.visitor import Visitor
from tests.support.campaigns import NO_GOLD, Person, add_sources, assert_verified, make_campaign
from tests.support.crowd import sentence

pytestmark = pytest.mark.django_db


def press(person, **fields):
    person.client.post(address := f"/work/{person.study.handle}/", fields)
    return person.open(address)


def test_someone_from_the_open_link_can_finish_at_any_time_and_carry_on():
    campaign = make_campaign(2, **NO_GOLD)
    person = Person(campaign)
    held = person.do(text="Other words.")
    assert 'name="finish"' in held.markup
    for _ in range(2):
        assert press(person, finish="1").texts == {"code": person.worker.code}
    assert not campaign.assignments.filter(state="leased").exists()
    assert person.open(campaign.worker_url).kind == "done"
    assert press(person).texts == held.texts
    assert_verified()


def test_the_code_stays_when_the_campaign_reopens():
    campaign = make_campaign(preset="pilot", rounds=1)
    person = Person(campaign)
    while person.page.kind != "done":
        person.do(text="Other words.", answer="yes")
    code = person.page.texts["code"]
    add_sources(campaign, [sentence(7)])
    assert person.open(campaign.worker_url).texts["code"] == code
    assert person.send().kind == "paraphrase"


def test_the_consent_page_gives_the_rates_and_a_task_its_time_limit():
    campaign = make_campaign(prices={"paraphrase": 150_000, "equivalence": 5000}, lease_minutes=7, **NO_GOLD)
    welcome = Visitor(campaign.worker_url).page.markup
    assert "Rewriting a sentence: 0.15 USD" in welcome
    assert "Judging its meaning: 0.005 USD" in welcome
    assert "Judging its grammar" not in welcome
    assert "Minutes allowed for this task: 7" in Person(campaign).page.markup
