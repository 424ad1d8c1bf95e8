import pytest
from django.db import transaction

from acquisition.background import work
from acquisition.campaigns import long_chains, reconciling
from hits.work import answering, board, joining
from tests.acquisition.steering.test_random_steering import Scene
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


def picture(campaign):
    """All that planning writes. Sentences go by their assignments, as a rollback does not give ids back."""
    names = {0: 0} | dict(campaign.sentences.values_list("id", "assignment"))
    hits = {
        (h.topic, h.kind, names[h.subject], h.attempt): (h.open, h.seats, bool(h.ticket), h.reserve, h.earmark)
        for h in campaign.hits.exclude(topic=None)
    }
    sentences = {sentence.assignment_id: reconciling.state(sentence) for sentence in campaign.sentences.all()}
    chains = {chain.pk: reconciling.state(chain) for chain in campaign.chains.all()}
    return chains, sentences, hits, campaign.state, campaign.earmarked, campaign.changes.count()


@pytest.mark.parametrize("seed", range(100, 112))
def test_a_part_gives_the_same_plan_as_the_whole_chain(seed, monkeypatch):
    scene = Scene(seed)

    def both_ways():
        monkeypatch.setattr(long_chains, "LONG", 10**6)
        before = transaction.savepoint()
        work.drain()
        whole = picture(scene.campaign)
        transaction.savepoint_rollback(before)
        monkeypatch.setattr(long_chains, "LONG", 0)
        work.drain()
        assert picture(scene.campaign) == whole

    def one_answer():
        scene.answer(scene.chance.choice(scene.people), right=scene.chance.random() < 0.75)
        both_ways()

    events = [one_answer] * 10 + [scene.work] * 3 + [scene.step_in, scene.skip, scene.expire]
    for _ in range(50):
        scene.chance.choice(events)()
    both_ways()
    assert_verified()


def test_most_answers_read_a_handful_of_hits_however_long_the_chain(monkeypatch):
    campaign = make_campaign(1, preset="pilot", rounds=6, paraphrases_per_input=2, keep=None, validate="end", **NO_GOLD)
    people, read, with_answers = [joining.join(campaign, name) for name in "ab"], [], board._with_answers
    monkeypatch.setattr(
        board, "_with_answers", lambda numbers, hits: read.append(len(hits)) or with_answers(numbers, hits)
    )
    answers = 0
    while tasks := list(filter(None, map(answering.ask, people))):
        for task in tasks:
            answers += 1
            answering.submit(task, {"text": f"Wording {answers}.", "answer": True})
            work.drain()
    assert (answers, campaign.chains.get().end) == (126 + 2 * 64, "finished")
    assert sum(count > 10 for count in read) <= 6  # once at the end of each long round
    assert_verified()
