import pytest

from acquisition.background import work
from acquisition.steering import chains, rulings
from hits.errors import Refused
from hits.work import answering, stalls
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("votes", "majority", "status"),
    [((True,), True, "accepted"), ((False,), False, "not_equivalent"), ((True, False), None, "unjudged")],
)
def test_a_waiting_vote_is_decided_by_the_majority_in_hand(votes, majority, status):
    campaign, sentence = one_paraphrase((True, True), votes)
    hit = campaign.hits.get(open=True)
    assert rulings.decide(campaign, hit, None) is majority
    assert (fresh(sentence).status, verbs(campaign)[-1]) == (status, "decide_task")
    with pytest.raises(Refused, match="nothing to decide"):
        rulings.decide(campaign, hit, None)
    assert_verified()


def test_a_stalled_writing_task_goes_on_with_the_paraphrases_in_hand():
    campaign = make_campaign(1, validate="end", **NO_GOLD)
    alone = join(campaign)
    answer(alone, "Built in 1850, the bridge still carries traffic.")
    assert answering.ask(alone) is None
    rulings.decide(campaign, stalls.stalled(campaign).get(), None)
    assert (campaign.sentences.get().advanced, campaign.chains.get().round) == (True, 2)
    assert_verified()


def test_an_ended_chain_offers_nothing_but_pays_for_the_task_under_way():
    campaign = make_campaign(1, prices={"paraphrase": 50_000}, budget=10**7, **NO_GOLD)
    worker = join(campaign)
    chains.end(campaign, campaign.chains.get(), None)
    assert (campaign.chains.get().end, fresh(campaign).state, fresh(campaign).earmarked) == ("ended", "finished", 0)
    answer(worker, "A late rewrite.")
    work.drain()
    assert (worker.earned, campaign.sentences.get().status) == (50_000, "unjudged")
    with pytest.raises(Refused, match="already ended"):
        chains.end(campaign, campaign.chains.get(), None)
    assert verbs(campaign).count("end_chain") == 1
    assert_verified()


def test_a_chain_of_a_draft_cannot_be_ended():
    campaign = make_campaign(1, launch=False)
    with pytest.raises(Refused, match="not been launched"):
        chains.end(campaign, campaign.chains.get(), None)
