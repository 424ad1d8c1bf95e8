import pytest

from acquisition.background import work
from acquisition.steering import chains, queues, rulings
from acquisition.studies import lifecycle
from hits.errors import Refused
from hits.trust import gold
from hits.work import answering
from scoring import meaning
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.support.campaigns import assert_verified, make_campaign

pytestmark = pytest.mark.django_db
YES, CLOSE_YES, CLOSE_NO = (True, True), (True, False, True), (True, False, False)


def queue(campaign):
    return [(sentence.pk, queues.question(sentence)) for sentence in queues.to_review(campaign)]


def test_a_ruling_shows_at_once_and_undoing_it_restores_the_votes():
    campaign, sentence = one_paraphrase(YES, CLOSE_YES)
    rulings.rule(campaign, sentence, "equivalence", False, None)
    assert (fresh(sentence).status, queue(campaign)) == ("not_equivalent", [])
    assert_verified()
    rulings.rule(campaign, sentence, "equivalence", None, None)
    assert (fresh(sentence).status, queue(campaign)) == ("accepted", [(sentence.pk, "equivalence")])
    assert verbs(campaign)[-2:] == ["overrule", "undo_ruling"]
    assert_verified()


@pytest.mark.parametrize(
    ("grammar", "meaning", "flagged", "kind"),
    [
        (YES, YES, False, None),
        (YES, (True, False), False, None),  # still being voted on
        (YES, CLOSE_NO, False, "equivalence"),
        (CLOSE_NO, (), False, "grammaticality"),
        (CLOSE_YES, CLOSE_YES, False, "grammaticality"),
        (YES, YES, True, "equivalence"),
        ((False, False), (), True, None),
    ],
)
def test_the_queue_holds_close_votes_and_flags(grammar, meaning, flagged, kind):
    campaign, sentence = one_paraphrase(grammar, meaning)
    campaign.sentences.update(flagged=flagged)
    assert queue(campaign) == ([(sentence.pk, kind)] if kind else [])


def test_ruling_a_paraphrase_grammatical_sends_it_on_to_be_judged_for_meaning():
    campaign, sentence = one_paraphrase(CLOSE_NO)
    rulings.rule(campaign, sentence, "grammaticality", True, None)
    assert campaign.hits.filter(open=True, kind="equivalence", subject=sentence.pk).exists()
    assert_verified()


def test_a_chain_that_had_no_survivor_goes_on_when_a_ruling_gives_it_one():
    campaign, sentence = one_paraphrase(YES, CLOSE_NO, rounds=2)
    answer(join(campaign), sentence.text)  # the retry brings only a duplicate
    assert (campaign.chains.get().end, fresh(campaign).state) == ("no_survivor", "finished")
    rulings.rule(campaign, sentence, "grammaticality", True, None)
    assert campaign.chains.get().end == "no_survivor"
    rulings.rule(campaign, sentence, "equivalence", True, None)
    assert (fresh(sentence).advanced, campaign.chains.get().round, fresh(campaign).state) == (True, 2, "running")
    assert_verified()


def test_a_ruling_in_a_closed_campaign_changes_the_corpus_and_posts_nothing():
    campaign, sentence = one_paraphrase(YES, (True,))
    rulings.rule(lifecycle.close(campaign, None), sentence, "equivalence", True, None)
    assert (fresh(sentence).status, campaign.hits.filter(open=True).count()) == ("accepted", 0)
    assert_verified()


def test_a_chain_that_needs_the_meaning_model_is_left_to_the_background(monkeypatch):
    campaign = make_campaign(1, rounds=1, gold_min_seen=0, gold_rate=0.0)
    first, second = join(campaign), join(campaign)
    answer(first, "Built in 1850, the bridge still carries traffic.")
    answering.submit(answering.ask(second), {"text": "The bridge of 1850 is still in use."})
    type(campaign).objects.update(meaning_check=True)
    sentence = campaign.sentences.get()
    monkeypatch.setattr(meaning, "load", lambda name: pytest.fail("the model was loaded during the request"))
    rulings.rule(campaign, sentence, "equivalence", False, None)
    type(campaign).objects.update(meaning_check=False)
    work.drain()
    assert (fresh(sentence).status, campaign.sentences.count()) == ("not_equivalent", 2)


def with_gold(**values):
    campaign = make_campaign(1, rounds=2, paraphrases_per_input=1, gold_min_seen=0, gold_rate=0.01, **values)
    author = join(campaign)
    answer(author, "Built in 1850, the bridge still carries traffic.")
    return campaign, campaign.sentences.get(), author


def test_a_paraphrase_made_gold_is_dealt_to_others_but_never_to_its_author():
    campaign, sentence, author = with_gold(independence="none")
    unit = rulings.make_gold(campaign, sentence, "equivalence", False, None, "It drops the town.")
    assert (unit.payload, unit.expected) == ({"a": sentence.chain.source, "b": sentence.text}, {"answer": False})
    assert fresh(sentence).status == "not_equivalent"
    assert -unit.pk not in gold.unseen(fresh(campaign), author)
    author.person = "someone else"
    assert -unit.pk in gold.unseen(fresh(campaign), author)
    with pytest.raises(Refused, match="already a gold unit"):
        rulings.make_gold(campaign, sentence, "equivalence", True, None)
    assert fresh(sentence).equivalence_ruling is False
    assert_verified()


@pytest.mark.parametrize(("later", "in_use"), [(None, False), (True, False), (False, True)])
def test_gold_made_from_a_ruling_goes_when_the_ruling_does(later, in_use):
    campaign, sentence, _ = with_gold()
    unit = rulings.make_gold(campaign, sentence, "equivalence", False, None)
    rulings.rule(campaign, sentence, "grammaticality", True, None)
    rulings.rule(campaign, sentence, "equivalence", later, None)
    assert (fresh(unit).open, "retire_gold" not in verbs(campaign)) == (in_use, in_use)
    assert_verified()


def test_with_fresh_eyes_only_an_ended_chain_gives_gold_and_it_then_stays_ended():
    campaign, sentence, _ = with_gold(independence="fresh_eyes")
    with pytest.raises(Refused, match="later writers"):
        rulings.make_gold(campaign, sentence, "grammaticality", True, None)
    for kind in ("grammaticality", "equivalence"):
        rulings.rule(campaign, sentence, kind, True, None)
    answer(join(campaign), "Traffic still crosses the bridge of 1850.")
    for kind in ("grammaticality", "equivalence"):
        rulings.rule(campaign, campaign.sentences.get(round=2), kind, True, None)
    rulings.make_gold(campaign, sentence, "equivalence", True, None)
    assert chains.add_round(campaign, None, number=3, crowd_size=20) == 0
    work.drain()
    assert campaign.chains.get().end == "finished"
    assert_verified()


def test_nothing_is_made_gold_when_gold_is_off():
    campaign, sentence = one_paraphrase()
    with pytest.raises(Refused, match="Gold is off"):
        rulings.make_gold(campaign, sentence, "equivalence", True, None)
