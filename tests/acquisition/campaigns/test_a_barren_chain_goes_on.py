"""A chain that ended for lack of a survivor goes on when the votes give it one after all."""

import pytest

from acquisition.background import work
from acquisition.steering import exclusions
from tests.support.campaigns import NO_GOLD, Person, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


def killed_by_one_judge(**values):
    campaign = make_campaign(paraphrases_per_input=1, vote_lead=1, max_votes=1, **NO_GOLD, **values)
    writer, spoiler = Person(campaign), Person(campaign)
    for text in ("A first try", "A second try"):
        writer.do(text=text)
        spoiler.send()
        spoiler.send(answer="no")
        work.drain()
        writer.send()
    assert campaign.chains.get().end == "no_survivor"
    exclusions.rule(campaign, spoiler.worker, "exclude", None)
    work.drain()
    return campaign


@pytest.mark.parametrize(("rounds", "state"), [(1, (1, "finished")), (2, (2, ""))])
def test_excluding_the_judge_who_killed_a_chain_lets_it_go_on(rounds, state):
    campaign = killed_by_one_judge(rounds=rounds)
    judge = Person(campaign)
    for _ in range(4):
        judge.do(answer="yes")
    assert campaign.chains.values_list("round", "end").get() == state
    assert_verified()


def test_it_ends_again_if_the_new_votes_agree():
    campaign = killed_by_one_judge()
    judge = Person(campaign)
    judge.do(answer="no")
    assert judge.do(answer="no").kind == "done" and campaign.chains.get().end == "no_survivor"
    assert_verified()


def test_with_fresh_eyes_it_stays_ended_because_nobody_was_held_back_for_it():
    campaign = killed_by_one_judge(independence="fresh_eyes")
    assert campaign.chains.get().end == "no_survivor"
    assert_verified()
