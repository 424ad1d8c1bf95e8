"""When machines' texts reach the judges, and that their money is kept until then."""

from decimal import Decimal

import pytest

from acquisition.setup import machine_settings
from acquisition.simulation import rehearsal_stage
from hits.pay import money
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import Person, assert_verified, make_campaign
from tests.support.chat import MARK


@pytest.mark.parametrize("validate", ["each_round", "end"])
def test_nobody_sees_a_machines_text_before_people_have_written_the_last_round(chat, validate):
    campaign = make_campaign(1, preset="pilot", rounds=3, validate=validate)
    h.add_writer(chat)
    h.upload(h.candidates(1))
    seen = h.work_alone(campaign)
    last_written = max(place for place, (kind, _, _) in enumerate(seen) if kind == "paraphrase")
    judged = [MARK in html for _, _, html in seen[last_written + 1 :]]
    assert not any(MARK in html for _, _, html in seen[: last_written + 1])
    assert any(judged) and not all(judged) and h.study().state == "finished"
    assert_verified()


def test_a_chain_in_a_later_round_keeps_the_money_for_all_of_a_machines_rounds(chat):
    campaign = make_campaign(1, preset="pilot", rounds=3, validate="end", prices=h.PRICES)
    h.add_writer(chat)
    h.background()
    person = Person(campaign)
    for number in range(2):
        person.send(text=f"Put another way, span {number} is old.")
        h.background()
        person.send()
    assert h.study().chains.get().round == 3
    assert h.study().earmarked == round(money.topic_cost(h.study()) * (1 / 3 + 2 / 3 / 2))


def test_a_rehearsal_adds_what_machines_will_cost_before_it_looks_at_the_budget(chat):
    make_campaign(2, preset="pilot", rounds=1, launch=False, prices=h.PRICES)
    h.add_writer(chat, output_price="10")
    machines = machine_settings.probable_cost(h.study())
    assert 2 * 30_000 < machines < 2 * 31_000
    copy = make_campaign(2, preset="pilot", rounds=1, launch=False, prices=h.PRICES, budget=200_000, slug="copy")
    crowd = {"sources": 2, "workers": 1, "quality": "careful", "seed": 0}
    result = rehearsal_stage.perform(copy, lambda share: None, machines=machines, **crowd)
    assert (
        money.to_micros(Decimal(result["cost"])) == 2 * 80_000 + machines and "over the budget" in result["notes"][-1]
    )
