"""A researcher steps in at random while people work at random. The invariants hold, and the campaign can finish."""

import itertools
import random
from contextlib import suppress

import pytest

from acquisition import reports
from acquisition.background import work
from acquisition.recruiting import erasure
from acquisition.steering import chains, exclusions, queues, rulings
from acquisition.studies import lifecycle
from hits.errors import Refused
from hits.trust import gold
from hits.work import answering, joining
from tests.acquisition.steering.scenes import fresh
from tests.support.campaigns import NO_GOLD, add_sources, assert_verified, expire_leases, make_campaign
from tests.support.corpus_rows import corpus_rows
from tests.support.crowd import sentence

pytestmark = pytest.mark.django_db
KINDS = ["grammaticality", "equivalence"]


class Scene:
    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), itertools.count(10)
        pick = self.chance.choice
        self.launched = make_campaign(
            2,
            rounds=pick([1, 2, 3]),
            paraphrases_per_input=pick([1, 2]),
            keep=pick([1, 2, None]),
            validate=pick(["each_round", "end", "best_first"]),
            independence=pick(["own_text", "none", "fresh_eyes"]),
            vote_lead=pick([1, 2, None]),
            max_votes=pick([1, 3]),
            prices={"paraphrase": 7_001, "grammaticality": 1_003, "equivalence": 2_005},
            budget=pick([None, 150_000]),
            **pick([NO_GOLD, {"gold_min_seen": 2, "gold_rate": 0.2, "gold_max_miss": 0.5}]),
        )
        self.people = [self.newcomer() for _ in range(6)]

    @property
    def campaign(self):
        return fresh(self.launched)

    def newcomer(self):
        worker = joining.join(self.launched, f"person {next(self.numbers)}", simulated=True)
        self.launched.workers.filter(pk=worker.pk).update(practice_step=None)
        return worker

    def one(self, rows):
        if found := list(rows.order_by("id")):
            return self.chance.choice(found)
        raise Refused("There is none yet.")

    def answer(self, worker, right=True):
        if task := answering.ask(worker):
            assert all(task.shown.values()), "a task shows an erased text"
            answer = {"answer": (task.gold.expected["answer"] if task.gold else True) == right}
            if task.hit.kind == "paraphrase":
                answer["text"] = f"Wording {next(self.numbers) if right else 0}."
            answering.submit(task, answer)
        return task

    def work(self):
        for worker in self.chance.sample(self.people, 4):
            self.answer(worker, right=self.chance.random() < 0.85)

    def skip(self):
        if task := answering.ask(self.chance.choice(self.people)):
            answering.skip(task)

    def expire(self):
        expire_leases(self.launched)

    def step_in(self):
        campaign, pick, one = self.campaign, self.chance.choice, self.one
        texts = campaign.sentences.all()
        move = pick(
            [
                lambda: rulings.rule(campaign, one(texts), pick(KINDS), pick([True, False, None]), None),
                lambda: rulings.make_gold(campaign, one(texts), pick(KINDS), pick([True, False]), None),
                lambda: rulings.decide(campaign, one(queues.waiting(campaign)), None),
                lambda: exclusions.rule(campaign, one(campaign.workers), pick(list(exclusions.MOVES)), None),
                lambda: exclusions.retire(campaign, one(gold.units(campaign.pk).exclude(gradings=None)), None),
                lambda: erasure.erase(campaign, one(campaign.workers), None),
                lambda: chains.end(campaign, one(campaign.chains), None),
                lambda: chains.add_round(campaign, None, number=min(campaign.rounds + 1, 4), crowd_size=12),
                lambda: add_sources(campaign, [sentence(next(self.numbers))]),
                lambda: lifecycle.update(campaign, {"budget": campaign.committed + 80_000}, None),
                lambda: self.people.append(self.newcomer()),
            ]
        )
        with suppress(Refused):
            move()

    def finish(self):
        """Careful people take over, and more come whenever nobody can go on."""
        lifecycle.update(self.campaign, {"budget": None}, None)
        expire_leases(self.launched)
        work.drain()
        crowd = []
        while self.campaign.state != "finished":
            if not [worker for worker in crowd if self.answer(worker)]:
                assert len(crowd) < 40, "the campaign stalls, however many people come"
                crowd.append(self.newcomer())
            work.drain()


@pytest.mark.parametrize("seed", range(6))
def test_whatever_a_researcher_does_the_campaign_stays_sound_and_can_finish(seed):
    scene = Scene(seed)
    events = [scene.work] * 4 + [work.drain] * 4 + [scene.step_in] * 3 + [scene.skip, scene.expire]
    for step in range(60):
        scene.chance.choice(events)()
        if step % 10 == 0:
            assert_verified()
    scene.finish()

    assert_verified()
    campaign = scene.campaign
    rows = list(corpus_rows(campaign, everything=True))
    assert not campaign.chains.filter(end="").exists()
    assert [row for row in rows if row["status"] == "pending"] == []
    assert all(row["paraphrase"] or row["status"] == "withdrawn" for row in rows)
    assert reports.report(campaign)["accepted"] == sum(row["status"] == "accepted" for row in rows)
