"""What a late exclusion or an undone ruling does to chains that have ended."""

from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.apps import apps

from acquisition import migrations
from acquisition.background import work
from acquisition.steering import chains, exclusions, rulings
from acquisition.studies import lifecycle
from hits.models import Change
from hits.work import answering
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


def judged_in_two_rounds():
    """A `paper` campaign that got a second round after it had finished, and a judge of its first."""
    campaign, first = one_paraphrase([True] * 3, [True] * 3, validate="end", vote_lead=None, keep=None)
    judge = campaign.workers.order_by("id")[1]
    chains.add_round(campaign, None, number=2)
    work.drain()
    answer(join(campaign), "Traffic has crossed the bridge since 1850.")
    for worker in [join(campaign) for _ in range(3)] * 2:
        answer(worker, True)
    assert (fresh(campaign).state, campaign.sentences.filter(status="accepted").count()) == ("finished", 2)
    return campaign, first, judge


def test_votes_lost_in_a_round_that_is_no_longer_the_last_are_asked_for_again():
    campaign, first, judge = judged_in_two_rounds()
    exclusions.rule(campaign, judge, "exclude", None)
    work.drain()
    assert (fresh(first).status, fresh(campaign).state) == ("pending", "running")
    newcomer = join(campaign)
    answer(newcomer, True)
    answer(newcomer, True)
    assert (fresh(first).status, fresh(campaign).state) == ("accepted", "finished")
    assert_verified()


def test_a_reinstated_twin_from_an_unjudged_round_is_judged_in_place_of_the_accepted_text():
    campaign = make_campaign(1, rounds=2, paraphrases_per_input=1, validate="end", max_votes=1, **NO_GOLD)
    early, second, third, judge = (join(campaign) for _ in range(4))
    answering.submit(answering.ask(early), {"text": "The same words."})
    exclusions.rule(campaign, early, "exclude", None)
    work.drain()
    answer(second, "Other words.")
    answer(third, "The same words.")
    for _ in range(2):
        answer(judge, True)
    exclusions.rule(campaign, early, "reinstate", None)
    work.drain()
    twins = campaign.sentences.filter(text="The same words.").order_by("id")
    assert list(twins.values_list("round", "status")) == [(1, "pending"), (2, "duplicate")]
    assert_verified()


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("independence", ["own_text", "fresh_eyes"])
def test_a_chain_is_finished_only_while_its_last_round_has_a_survivor(independence, closed):
    campaign, sentence = one_paraphrase([True, True], [False, False], independence=independence)
    answer(join(campaign), "A second try.")
    for _ in range(2):
        answer(join(campaign), False)
    if closed:
        lifecycle.close(campaign, None)
    ends = [campaign.chains.get().end]
    for ruling in (True, None):
        rulings.rule(campaign, sentence, "equivalence", ruling, None)
        ends.append(campaign.chains.get().end)
    assert ends == ["no_survivor", "finished", "no_survivor"]
    assert_verified()


@pytest.mark.parametrize("independence", ["own_text", "fresh_eyes"])
def test_excluding_the_only_writer_of_a_finished_chain_and_reinstating_them_asks_for_no_work(independence):
    campaign, sentence = one_paraphrase([True, True], [True, True], independence=independence)
    for move, end in [("exclude", "no_survivor"), ("reinstate", "finished")]:
        exclusions.rule(campaign, sentence.worker, move, None)
        work.drain()
        assert (campaign.chains.get().end, fresh(campaign).state) == (end, "finished")
        assert_verified()


def test_closing_cuts_short_a_finished_chain_whose_survivors_wait_for_new_votes():
    campaign, _ = one_paraphrase([True, True], [True, True])
    exclusions.rule(campaign, campaign.workers.latest("id"), "exclude", None)
    work.drain()
    lifecycle.close(campaign, None)
    assert campaign.chains.get().end == "closed"
    assert_verified()


def test_the_upgrade_has_stored_chains_with_these_faults_planned_again_and_no_others():
    campaign, first, judge = judged_in_two_rounds()
    emptied, sentence = one_paraphrase([True, True], [True, True], slug="emptied")
    one_paraphrase([True, True], [True, True], slug="sound")
    exclusions.rule(campaign, judge, "exclude", None)
    campaign.changes.all().delete()
    campaign.sentences.filter(pk=first.pk).update(status="unjudged")
    emptied.sentences.update(status="not_equivalent", equivalence_ruling=False)
    (name,) = [found.name for found in iter_modules(migrations.__path__) if "replan_ended_chains" in found.name]
    import_module(f"acquisition.migrations.{name}").replan(apps, None)
    assert set(Change.objects.values_list("topic", flat=True)) == {first.chain_id, sentence.chain_id}
    work.drain()
    assert (fresh(first).status, emptied.chains.get().end) == ("pending", "no_survivor")
    assert_verified()
