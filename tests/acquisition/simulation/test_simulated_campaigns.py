from collections import Counter

import pytest

from acquisition.campaigns import estimates
from acquisition.exports import rows
from acquisition.simulation.crowd import Mix, simulate
from hits.errors import Refused
from tests.support.campaigns import NO_GOLD, Person, assert_verified, make_campaign
from tests.support.corpus_rows import corpus_rows

pytestmark = pytest.mark.django_db


def test_a_mixed_crowd_finishes_and_the_always_yes_worker_is_excluded():
    campaign = make_campaign(4)
    outcome = simulate(campaign, Mix(careful=7, always_yes=1, abandoning=1))
    assert (outcome.state, outcome.excluded) == ("finished", 1)
    excluded = campaign.workers.get(trust="untrusted")
    assert (excluded.gold_seen, excluded.gold_missed, excluded.done) == (10, 5, 10)
    assert campaign.assignments.filter(state="expired").exists()
    assert Counter(campaign.chains.values_list("end", flat=True)) == {"finished": 4}
    assert {row["origin"] for row in corpus_rows(campaign)} == {"simulated"}
    assert_verified()


def test_a_worker_who_turns_bad_late_has_votes_replaced_and_text_withdrawn():
    campaign = make_campaign(14, gold_rate=0.3)
    assert simulate(campaign, Mix(careful=6, turning=1)).state == "finished"
    turned = campaign.workers.get(trust="untrusted")
    assert set(turned.sentences.values_list("status", flat=True)) == {"withdrawn"}
    theirs = [vote for vote in rows.vote_rows(campaign) if vote["worker"] == turned.pseudonym]
    assert theirs and not any(vote["counted"] for vote in theirs)
    for row in corpus_rows(campaign):
        assert all(votes["yes"] - votes["no"] >= 2 for votes in row["votes"].values())
    assert set(campaign.chains.values_list("end", flat=True)) == {"finished"}
    assert_verified()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("values", [{"max_votes": 3, "vote_lead": None}, {"keep": 2, "rounds": 4}])
def test_with_fresh_eyes_the_smallest_crowd_finishes_every_chain(seed, values):
    campaign = make_campaign(3, independence="fresh_eyes", **NO_GOLD, **values)
    size = estimates.smallest_crowd(campaign)
    assert simulate(campaign, Mix(careful=size - 3, sloppy=3), seed=seed).state == "finished"
    for chain in campaign.chains.all():
        for sentence in chain.sentences.filter(round__gt=1):
            earlier = {
                chain.source,
                *chain.sentences.filter(round__lt=sentence.round - 1).values_list("text", flat=True),
            }
            before = sentence.worker.assignments.filter(id__lt=sentence.assignment_id)
            assert not earlier & {text for task in before for text in task.hit.payload.values()}
    assert_verified()


def test_the_same_seed_gives_the_same_corpus():
    def corpus(slug, seed):
        campaign = make_campaign(2, slug=slug, rounds=2)
        simulate(campaign, Mix(careful=4, sloppy=3), seed=seed)
        return [(row["paraphrase"], row["status"], row["votes"]) for row in corpus_rows(campaign, everything=True)]

    assert corpus("a", 1) == corpus("b", 1) != corpus("c", 2)


def test_a_campaign_that_people_have_worked_on_refuses_a_simulated_crowd():
    campaign = make_campaign(preset="pilot")
    Person(campaign)
    with pytest.raises(Refused, match="People have worked"):
        simulate(campaign, Mix())
