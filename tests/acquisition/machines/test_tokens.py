"""Priced tokens are reserved and spent in the same account as workers' pay."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

from acquisition import migrations
from acquisition.background import errands
from acquisition.campaigns import machine_chains
from acquisition.ending import deleting
from acquisition.machines import calls, endpoint, prompts, replies, tokens, trials, writers
from acquisition.models import Campaign
from acquisition.models.machines import Output, System
from acquisition.studies import lifecycle
from hits import invariants
from hits.models.charge import Charge
from hits.pay import money
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign
from tests.support.chat import JSON, completion, error, tagged
from tests.support.researchers import signed_in

TOKENS = {"input_price": "2", "output_price": "10"}
CALL = 100 * 2 + 20 * 10  # what the stand-in reports, in millionths
GOOD = "Lorries still use the bridge of 1850."
MIGRATION = next(Path(migrations.__file__).parent.glob("*_charge_stored_tokens.py")).stem


def campaign_with_writer(chat, sources=1, writer=TOKENS, **settings):
    make_campaign(sources, preset="pilot", rounds=1, **settings)
    return h.add_writer(chat, **writer)


def change(writer, **values):
    assert api_client().patch(f"{h.API}writers/{writer.pk}/", values, format="json").status_code == 200


def account():
    assert_verified()
    return h.study().spent, h.study().committed


def report():
    return api_client().get(h.API + "report/").json()


def with_usage(usage):
    return 200, JSON, json.dumps(json.loads(tagged(GOOD)[2]) | {"usage": usage})


def slow(request):
    time.sleep(1.2)
    return tagged(GOOD)


def try_it(writer):
    api_client().post(f"{h.API}writers/{writer.pk}/try/")
    while errands.run_next():
        pass
    return trials.latest(writer)


def test_spent_is_workers_pay_and_the_providers_bill_to_the_millionth(chat):
    prices = {"input_price": "0.0371", "output_price": "0.113"}  # a call costs 5.97 millionths
    writer = campaign_with_writer(chat, 2, prices, prices=h.PRICES, budget=money.UNIT)
    chat.script += [completion("")] * 2
    try_it(writer)
    h.work_alone(h.study())
    cost, bill = report()["cost"], chat.charged(**prices)
    assert len(chat.usage) == 5 and 0 <= Decimal(cost["by_use"]["tokens"]) - bill < Decimal("0.000001")
    assert account() == (2 * 80_000 + 2 * 30_000 + 30,) * 2 and cost["spent"] == "0.22003"


def test_a_call_reserves_its_bound_and_is_spent_at_that_if_its_process_dies(chat):
    writer = campaign_with_writer(chat)
    h.work.drain()
    late = calls.begin(h.study(), writer.pk)
    bound = late.reservation.charge.cost
    assert bound > len((late.request.prompt + late.request.text).encode()) * 2 + 1024 * 10
    assert account() == (0, bound)
    h.background()
    calls.finish(
        h.study(), late, replies.Reply(f"<paraphrase>{GOOD}</paraphrase>", "stop", prompt_tokens=1, completion_tokens=1)
    )
    assert account() == (bound + CALL,) * 2


def test_what_a_dead_process_reserved_is_spent_though_nothing_is_called_again(chat):
    writer = campaign_with_writer(chat)
    h.work.drain()
    calls.begin(h.study(), writer.pk)
    trials.begin_call(h.study(), writer, prompts.Request("Rewrite.", "Text.", {}))
    reserved = lifecycle.close(h.study(), None).committed
    h.background()
    assert account() == (0, reserved)
    Charge.objects.update(reserved_until=timezone.now() - timedelta(seconds=1))
    h.background()
    assert account() == (reserved, reserved) and not chat.requests


@pytest.mark.parametrize(
    ("reply", "cost"),
    [
        (error(429), 0),
        (error(401), 0),
        (error(402), 0),
        (error(503), 0),
        (error(400, "The request exceeds the available context size."), 0),
        (error(504), "bound"),
        (slow, "bound"),
        (None, "bound"),
        (with_usage(None), "bound"),
        (with_usage({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}), "bound"),
        (with_usage({"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 150}), 700),
        (completion("Lorries still", "length"), CALL),
    ],
)
def test_what_one_call_costs(chat, reply, cost):
    writer = campaign_with_writer(chat, writer=TOKENS | {"max_calls": 1, "timeout_seconds": 1 if reply is slow else 60})
    chat.script.append(reply)
    h.work.drain()
    call = calls.begin(h.study(), writer.pk)
    with ThreadPoolExecutor() as threads:
        writers._record(h.study(), call, threads.submit(endpoint.ask, writer, call.request))
    assert account() == (tokens.most(writer, call.request) if cost == "bound" else cost,) * 2


def test_a_call_that_reaches_no_server_costs_nothing(chat, settings):
    campaign_with_writer(chat)
    settings.OUTBOUND_ALLOW = set()
    h.background()
    assert account() == (0, 0) and System.objects.get().halted


@pytest.mark.parametrize("parallel", [1, 4])
def test_a_writer_waits_at_the_budget_and_goes_on_when_it_is_raised(chat, parallel):
    campaign_with_writer(chat, 12, {"output_price": "1000", "max_tokens": 50, "parallel": parallel}, budget=130_000)
    h.background()
    assert len(chat.requests) == 5 and account() == (100_000, 100_000)  # 0.03 is left, and a call may cost 0.05
    assert "up to 0.05 USD" in report()["warnings"][0]["detail"]
    assert "waits for money" in signed_in().get(h.ADMIN + "machines/").text
    assert h.study().events.filter(kind="failing").count() == 1
    lifecycle.update(h.study(), {"budget": money.UNIT}, None)
    h.background()
    assert account() == (240_000, 240_000) and not report()["warnings"]


def test_tokens_leave_people_the_money_for_a_chain_that_they_have_begun(chat):
    campaign = make_campaign(1, preset="pilot", rounds=1, prices=h.PRICES, budget=120_000)
    person = Person(campaign)
    writer = h.add_writer(chat, output_price="1000", max_tokens=50)
    h.background()
    assert not chat.requests and "does not have to spare" in try_it(writer).error
    person.send(text=GOOD)
    for _ in "12":
        h.background()
        if person.page.kind == "wait":
            person.send()
        person.send(answer="yes")
    h.background()
    assert h.study().chains.get().end == "finished" and account() == (80_000, 80_000)


def test_a_writer_does_not_run_ahead_to_sources_that_the_budget_leaves_people_no_money_for(chat):
    campaign_with_writer(chat, 10, prices=h.PRICES, budget=2 * 110_000 + 20_000)
    h.background()
    assert len(chat.requests) == 2 and not report()["warnings"]
    h.work_alone(h.study())
    assert h.study().reason == "budget" and account() == (2 * (110_000 + CALL),) * 2
    assert machine_chains.sentences(h.study()).filter(status="accepted").count() == len(h.rows("corpus.jsonl")) == 2


def test_a_new_price_holds_for_later_calls_but_the_first_also_for_earlier_ones(chat):
    writer = campaign_with_writer(chat, 3, {"max_calls": 1})
    h.background()
    assert account() == (0, 0)
    change(writer, max_calls=2, **TOKENS)
    assert account() == (CALL, CALL)
    call = calls.begin(h.study(), writer.pk)
    change(writer, max_calls=3, input_price="4", output_price="20")
    calls.finish(
        h.study(),
        call,
        replies.Reply(f"<paraphrase>{GOOD}</paraphrase>", "stop", prompt_tokens=100, completion_tokens=20),
    )
    h.background()
    assert list(writer.outputs.order_by("id").values_list("cost", flat=True)) == [CALL, CALL, 2 * CALL]
    api_client().delete(f"{h.API}writers/{writer.pk}/")
    assert account() == (4 * CALL,) * 2


def test_a_server_that_ignores_its_limit_is_paid_when_there_is_room_and_reserves_more(chat):
    chat.server, ignored = "ollama", {"max_tokens": 5, "length_field": "max_completion_tokens"}
    campaign_with_writer(chat, 2, {"output_price": "1000", **ignored}, budget=15_000)
    h.background()
    assert (len(chat.requests), account(), h.study().overdrawn) == (1, (15_000, 15_000), 5000)
    lifecycle.update(h.study(), {"budget": 39_000}, None)
    h.background()
    assert (len(chat.requests), account(), h.study().overdrawn) == (1, (20_000, 20_000), 0)


def test_a_drafts_trials_stay_spent_and_are_in_the_launch_check(chat):
    writer = campaign_with_writer(chat, 4, launch=False, prices=h.PRICES, budget=money.UNIT)
    before = api_client().get(h.API + "launch-check/").json()
    assert Decimal(before["cost"]["low"]) == Decimal("0.44") + Decimal(before["tokens"]["low"])
    assert 0 < Decimal(before["tokens"]["low"]) < 4 * Decimal("0.01024") < Decimal(before["tokens"]["high"])
    try_it(writer)
    api_client().delete(f"{h.API}writers/{writer.pk}/")
    assert account() == (3 * CALL,) * 2
    assert api_client().get(h.API + "launch-check/").json()["tokens"] == {"low": "0.0012", "high": "0.0012"}
    deleting.delete(h.study(), "")
    assert not Charge.objects.exists()


def test_verify_finds_a_charge_that_the_account_lacks(chat):
    campaign_with_writer(chat)
    h.background()
    Charge.objects.update(cost=1)
    assert "the spent money is recorded as 400 millionths but adds up to 1" in invariants.faults(h.study())


@pytest.mark.parametrize(("budget", "spent"), [(None, 2 * CALL), (500, 500), (0, 0)])
def test_a_stored_campaigns_tokens_enter_its_account_as_far_as_its_budget_has_room(chat, budget, spent):
    campaign_with_writer(chat, 2, {}, budget=budget)
    h.background()
    System.objects.update(input_price=2 * money.UNIT, output_price=10 * money.UNIT)
    import_module(f"acquisition.migrations.{MIGRATION}").charge_stored_tokens(apps, None)
    assert account() == (spent, spent) and Campaign.objects.values_list("budget", "overdrawn").get() == (
        budget,
        2 * CALL - spent,
    )
    assert list(Output.objects.values_list("cost", flat=True)) == [CALL, CALL]
