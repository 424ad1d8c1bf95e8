import random

import pytest

from acquisition.background import work
from acquisition.campaigns import invariants, long_chains
from hits.work import answering, joining
from tests.support.campaigns import make_campaign

pytestmark = pytest.mark.django_db


def test_an_answer_reads_only_the_texts_around_the_last_place(monkeypatch):
    values = {"rounds": 3, "paraphrases_per_input": 4, "keep": 14, "validate": "best_first", "check_grammar": False}
    campaign, chance = make_campaign(1, preset="pilot", **values), random.Random(0)
    people, words = [joining.join(campaign, name) for name in "abcd"], campaign.chains.get().source.split()
    windows, read = [], long_chains.Window.plan
    monkeypatch.setattr(long_chains.Window, "plan", lambda self, *args: windows.append(self) or read(self, *args))
    while tasks := list(filter(None, map(answering.ask, people))):
        for task in tasks:
            text = " ".join(chance.sample(words, chance.choice([1, 3, 6])))
            answering.submit(task, {"text": text, "answer": chance.random() < 0.8})
            if chance.random() < 0.6:
                work.drain()
        work.drain()
        assert list(invariants.chain_faults(campaign)) == []
    assert campaign.chains.get().end == "finished"
    assert sum(window.above > 0 for window in windows) > 20
    assert sum(window.has_whole_round for window in windows) <= 12  # when a round's writing or judging ends
