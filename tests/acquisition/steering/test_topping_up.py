import random
from decimal import Decimal

import pytest

from acquisition.campaigns import sources
from acquisition.reading import SourceRow
from acquisition.steering import chains, effects, exclusions, top_ups
from acquisition.studies import lifecycle
from tests.acquisition.machines.helpers import release
from tests.acquisition.recruiting.piloted import Piloted
from tests.acquisition.steering.finishing import ADMIN, API, ONE_VOTE, accepted, catch_up, work_off
from tests.acquisition.steering.scenes import fresh
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
PRICES = {"paraphrase": 100_000, "equivalence": 10_000}


def finished(**values):
    settings = ONE_VOTE | {"rounds": 1, "min_words": 1, "group_column": "intent", "prices": PRICES} | values
    campaign = make_campaign(0, launch=False, **settings)
    intents = {"play some jazz": "music", "will it rain": "weather", "is it cold out": "weather"}
    rows = [SourceRow(n, text, "", {"intent": intent}) for n, (text, intent) in enumerate(intents.items(), 1)]
    sources.add(campaign, sources.screen(campaign, rows), None)
    work_off(campaign := lifecycle.launch(campaign, None))
    assert campaign.state == "finished"
    return campaign


def test_one_intent_is_priced_filled_within_the_limit_and_what_stayed_short_is_named():
    campaign, api, asked = finished(), api_client(), {"target": 4, "group": "weather"}
    price, spent = api.get(API + "top-up/", asked).json(), campaign.spent
    assert (price["sources"], price["missing"], price["most_texts"], price["most_cost"]) == (2, 4, 12, "1.32")
    assert price["runs_again"] and fresh(campaign).state == "finished"
    assert api.post(API + "top-up/", asked).json() == price and fresh(campaign).state == "running"
    assert api.post(API + "top-up/", asked).json()["sources"] == 0
    catch_up()
    assert api.get(API + "report/").json()["chains"]["open"] == 2
    assert "still growing" in signed_in().get(ADMIN + "corpus/").text
    done = work_off(campaign, vote=lambda shown: "cold" not in shown["a"])
    assert accepted(campaign) == [2, 4, 2] and campaign.state == "finished"
    assert sum(hit.kind == "paraphrase" for hit in done) == 2 + 6
    assert campaign.spent - spent <= Decimal(price["most_cost"]) * 10**6
    (short,) = api.get(API + "top-up/short/").json()["results"]
    assert (short["source"], short["accepted"], short["asking"]) == ("is it cold out", 2, False)
    assert "limit of 6" in short["why"] and "1 of 2 sources" in signed_in().get(ADMIN + "top-up/").text
    assert api.post(API + "top-up/", {"target": 4}).json()["missing"] == 4
    work_off(campaign)
    assert accepted(campaign) == [4, 4, 4] and not top_ups.short(campaign)
    assert_verified()

    writer = campaign.sentences.filter(chain__source="will it rain").latest("id").worker
    assert effects.of_counting(campaign, [writer], counts=False).texts
    exclusions.rule(campaign, writer, "exclude", None)
    work_off(campaign)
    assert min(accepted(campaign)[::2]) == 4 > accepted(campaign)[1]  # that one was not short, so has no limit
    assert "lost paraphrases" in api.get(API + "top-up/short/").json()["results"][0]["why"]
    assert_verified()


def test_bad_requests_are_refused_and_a_top_up_can_be_stopped_or_run_out_of_budget():
    campaign, api = finished(budget=800_000), api_client()
    for body in ({}, {"target": 0}, {"target": 101}, {"target": "many"}, {"target": 3, "intent": "music"}):
        assert api.post(API + "top-up/", body).status_code == 400
    assert "music, weather" in api.post(API + "top-up/", {"target": 3, "group": "Music"}).text
    signed_in().post(ADMIN + "top-up/", {"target": 5, "most_texts": 3})
    assert not campaign.chains.filter(target__gt=0)
    assert api.post(API + "top-up/", {"target": 5}).json()["over_budget"]
    work_off(campaign)
    assert (campaign.state, campaign.reason) == ("paused", "budget") and campaign.spent <= 800_000
    assert api.delete(API + "top-up/").status_code == 204
    work_off(campaign)
    assert campaign.state == "finished" and not campaign.sentences.filter(status="pending")
    assert_verified()
    lifecycle.close(campaign, None)
    assert api.post(API + "top-up/", {"target": 5}).status_code == 409


def test_texts_that_are_paid_for_are_judged_before_more_are_written():
    campaign = finished(validate="best_first")
    assert accepted(campaign) == [1, 1, 1] and top_ups.start(campaign, None, 2).texts <= 1
    assert {hit.kind for hit in work_off(campaign)} == {"equivalence"} and accepted(campaign) == [2, 2, 2]
    assert_verified()


@pytest.mark.parametrize(("seed", "values"), [*enumerate([{}, {"validate": "end", "keep": None}, {"rounds": 2}])])
def test_the_rounds_ignore_a_top_up_whenever_one_is_added(seed, values, monkeypatch):
    monkeypatch.setattr("acquisition.campaigns.long_chains.LONG", 30 * (seed != 2))
    campaign, chance = finished(**values), random.Random(seed)
    top_ups.start(campaign, None, 7, "music")
    work_off(campaign, vote=lambda shown: chance.random() < 0.8)
    top_ups.start(campaign, None, 8, "music")
    catch_up()
    chains.add_round(campaign, None, number=campaign.rounds + 1)
    work_off(campaign)
    further = campaign.sentences.filter(assignment__hit__attempt__gte=100)
    assert {(each.round, each.advanced) for each in further} == {(1, False)}
    assert accepted(campaign)[0] >= 8 and campaign.state == "finished"
    assert set(campaign.chains.values_list("round", "end")) == {(campaign.rounds, "finished")}
    card = release()["README.md"] if seed == 2 else ""
    assert not card or (f"collected {len(further)} further" in card and "was repeated" not in card)
    assert_verified()


def test_the_autopilot_recruits_for_a_top_up(prolific_server, monkeypatch):
    study = Piloted(prolific_server, monkeypatch, 1, rounds=1, paraphrases_per_input=1).confirm().run()
    assert study.remote["status"] == "COMPLETED"
    assert "autopilot buys places" in signed_in().get(ADMIN + "top-up/?target=2").text
    price, spent = study.call("post", "top-up/", target=2), study.campaign.spent
    assert study.wait().free and study.run().campaign.state == "finished" and accepted(study.campaign) == [2]
    assert 0 < study.campaign.spent - spent <= Decimal(price["most_cost"]) * 10**6
