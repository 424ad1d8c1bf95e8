import pytest
from django.core.exceptions import ValidationError

from acquisition.background import work
from acquisition.campaigns import estimates
from acquisition.simulation.crowd import Mix, simulate
from acquisition.steering import chains
from acquisition.studies import lifecycle
from hits.errors import Refused
from tests.acquisition.steering.scenes import fresh, one_paraphrase
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("independence", ["own_text", "fresh_eyes"])
@pytest.mark.parametrize("validate", ["each_round", "end", "best_first"])
def test_finished_chains_run_one_more_round(validate, independence):
    campaign = make_campaign(1, rounds=2, max_votes=3, validate=validate, independence=independence, **NO_GOLD)
    assert simulate(campaign, Mix(careful=6)).state == "finished"
    accepted = set(campaign.sentences.filter(status="accepted"))
    assert chains.add_round(campaign, None, number=3, crowd_size=8) == 1
    assert fresh(campaign).state == "running"
    work.drain()
    assert_verified()
    assert simulate(fresh(campaign), Mix(careful=6), seed=1).state == "finished"
    assert list(campaign.chains.values_list("round", "end")) == [(3, "finished")]
    assert accepted < set(campaign.sentences.filter(status="accepted"))
    assert_verified()


@pytest.mark.parametrize("validate", ["each_round", "end", "best_first"])
def test_a_round_added_during_the_last_votes_is_finished_by_the_smallest_crowd(validate):
    campaign = make_campaign(3, rounds=1, max_votes=3, validate=validate, independence="fresh_eyes", **NO_GOLD)

    def add_once_judging_starts():
        if campaign.sentences.filter(status="pending").exists() and fresh(campaign).rounds == 1:
            chains.add_round(campaign, None, number=2, crowd_size=6)
            work.drain()
            assert_verified()

    assert simulate(campaign, Mix(careful=6), on_pass=add_once_judging_starts).state == "finished"
    assert set(campaign.chains.values_list("round", "end")) == {(2, "finished")}
    assert_verified()


@pytest.mark.parametrize(("validate", "votes"), [("each_round", 18), ("end", 6)])
def test_the_estimate_counts_only_the_work_that_the_round_adds(validate, votes):
    campaign = make_campaign(launch=False, rounds=1, validate=validate, vote_lead=None, max_votes=3, **NO_GOLD)
    added = estimates.added_round(campaign, finished=1, unfinished=2)
    assert added.tasks == {"paraphrase": 6, "grammaticality": votes, "equivalence": votes}


def test_chains_that_have_not_started_hold_back_writers_for_the_new_round_without_being_planned_again():
    campaign = make_campaign(2, rounds=1, independence="fresh_eyes", **NO_GOLD)
    chains.add_round(campaign, None, number=2, crowd_size=8)
    assert ([hit.reserve for hit in campaign.hits.all()], campaign.changes.count()) == ([[[1, 2]]] * 2, 0)


def test_many_chains_reopen_at_a_pace_that_lets_answers_through(monkeypatch):
    monkeypatch.setattr("acquisition.campaigns.machine_chains.CHAINS_A_SECOND", 1)
    campaign = make_campaign(3, preset="pilot", rounds=1)
    simulate(campaign, Mix(careful=1))
    chains.add_round(campaign, None, number=2)
    first, second, third = campaign.changes.order_by("topic").values_list("due_at", flat=True)
    assert first < second < third and (third - second).seconds == 1
    campaign.changes.update(due_at=first)
    work.drain()
    assert (fresh(campaign).state, campaign.hits.filter(open=True).count()) == ("running", 3)


def test_sending_the_same_round_twice_adds_it_once_and_updates_the_cost_of_a_chain():
    campaign, _ = one_paraphrase(prices={"paraphrase": 100})
    chains.add_round(campaign, None, number=2)
    with pytest.raises(Refused, match="the one to add is 3"):
        chains.add_round(campaign, None, number=2)
    assert (fresh(campaign).rounds, fresh(campaign).topic_cost) == (2, 200)


def test_a_round_that_the_expected_crowd_cannot_finish_is_refused():
    campaign = make_campaign(1, independence="fresh_eyes", **NO_GOLD)
    with pytest.raises(Refused, match=f"at least {estimates.smallest_crowd(campaign) + 2} people"):
        chains.add_round(campaign, None, number=4)
    assert fresh(campaign).rounds == 3


def test_a_round_is_refused_for_a_draft_a_closed_campaign_and_too_large_a_tree():
    with pytest.raises(Refused, match="not been launched"):
        chains.add_round(make_campaign(slug="draft", launch=False), None, number=4)
    campaign = make_campaign(rounds=11, keep=None, **NO_GOLD)
    with pytest.raises(ValidationError, match="5,000 paraphrases"):
        chains.add_round(campaign, None, number=12)
    with pytest.raises(Refused, match="closed"):
        chains.add_round(lifecycle.close(campaign, None), None, number=12)
