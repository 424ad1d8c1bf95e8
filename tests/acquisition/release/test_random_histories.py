"""Whatever a researcher does, it has the effects that were foretold, and every figure tells the truth about it."""

import itertools
import os
import random
from collections import Counter

import pytest

from acquisition.background import work
from acquisition.recruiting import erasure
from acquisition.steering import chains, effect_wording, effects, exclusions, rulings
from acquisition.studies import lifecycle
from acquisition.troubles.listing import troubles
from hits.db.locking import locked
from hits.recruiting import brake
from hits.work import answering, joining
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.conftest import chat  # noqa: F401
from tests.acquisition.release.claims import KINDS, Release
from tests.acquisition.release.recomputed import Figures
from tests.acquisition.release.releases import files_of, rows, varied
from tests.acquisition.steering.scenes import fresh
from tests.support import chat as stand_in
from tests.support.campaigns import NO_GOLD, add_sources, api_client, assert_verified, expire_leases, make_campaign
from tests.support.crowd import sentence
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
SEEDS = range(int(os.environ.get("RETOLD_TEST_HISTORIES", 6)))


class History:
    def __init__(self, seed, endpoint=None):
        self.chance, self.numbers = random.Random(seed), itertools.count()
        pick = self.chance.choice
        self.launched = make_campaign(
            3,
            rounds=pick([1, 2]),
            keep=pick([1, 1, 2, None]),
            validate=["end", "each_round", "best_first"][seed % 3],
            independence=pick(["own_text", "own_text", "fresh_eyes"]),
            prices={"paraphrase": 100_000, "grammaticality": 10_000, "equivalence": 20_000},
            **pick([{"vote_lead": 2, "max_votes": 3}, {"vote_lead": None, "max_votes": 3}, {"max_votes": 1}]),
            **pick([NO_GOLD, NO_GOLD, {"gold_min_seen": 2, "gold_rate": 0.1, "gold_max_miss": 0.25}]),
        )
        self.people, self.endpoint, self.admin = [], endpoint, signed_in()
        self.unusable, self.splits = Counter(), {}  # by system, and by source

    @property
    def campaign(self):
        return fresh(self.launched)

    def work(self, tasks):
        """So many tasks, or all that there are. Someone new comes whenever nobody can go on."""
        while tasks > 0 and self.campaign.state == "running":
            done = sum(self.answer(worker) for worker in self.people)
            if not done:
                with locked(self.launched.pk) as pool:
                    brake.release(pool)  # so short a probation can exclude enough people to put it on
                self.people.append(joining.join(self.launched, f"person {next(self.numbers)}"))
                self.launched.workers.update(practice_step=None)
            tasks -= done or 1
            self.catch_up()
        expire_leases(self.launched)
        work.drain()

    def catch_up(self):
        self.launched.changes.update(due_at=self.launched.created_at)  # machines' chains would open gradually
        h.background()

    def grow(self, move):
        """Add to the campaign, or drop a system."""
        campaign, name = self.campaign, f"System{next(self.numbers)}"
        sources = list(campaign.chains.order_by("id").values_list("source", flat=True))
        if move == "sources":
            add_sources(campaign, [sentence(len(sources) + more) for more in range(2)])
        elif move == "upload":
            some = self.chance.sample(sources, self.chance.choice([1, 3]))
            texts = [(source, varied(source, next(self.numbers))) for source in some for _ in range(2)]
            spoiled = self.chance.sample([(some[0], ""), (some[-1], some[-1])], self.chance.randrange(3))
            self.unusable[name] = len(spoiled)
            assert h.upload([(*row, name) for row in texts + spoiled]).json()["added"] >= len(texts)
        elif move == "writer" and not campaign.machine_writers:
            self.endpoint.script.append(lambda request: self.cut_off(name))
            h.add_writer(self.endpoint, name=name, input_price="100", output_price="500")
        elif move == "drop" and (system := campaign.systems.filter(dropped=False).order_by("id").first()):
            api_client().delete(f"{h.API}{'writers' if system.is_writer else 'candidates'}/{system.pk}/")
        self.catch_up()

    def cut_off(self, name):
        self.unusable[name] += 1
        return stand_in.completion("Since 1850 the", "length")

    def check(self):
        campaign = self.campaign
        files = files_of(campaign)
        Release(files, campaign).check()
        report, page = api_client().get(h.API + "report/").json(), self.admin.get(h.ADMIN).text
        Figures(files, report, page, self.unusable).check()
        for row in rows(files, "paraphrases.jsonl") + rows(files, "machines/paraphrases.jsonl") + h.rows():
            assert self.splits.setdefault(row["source_id"], row["split"]) == row["split"] in ("train", "dev", "test")

    def answer(self, worker):
        # Gold is dealt by a chance that a seed decides only for simulated workers.
        self.launched.workers.update(simulated=True)
        if task := answering.ask(worker):
            right = self.chance.random() < 0.85
            answer = {"answer": (task.gold.expected["answer"] if task.gold else True) == right}
            if task.hit.kind == "paraphrase":
                answer["text"] = varied(task.shown["input"], next(self.numbers)) if right else "The same again."
            answering.submit(task, answer)
        self.launched.workers.update(simulated=False)
        return bool(task)

    def step_in(self):
        """Returns what was foretold, if anything."""
        campaign, pick = self.campaign, self.chance.choice
        workers = list(campaign.workers.filter(withdrawn_at=None).order_by("id"))
        sentences = list(campaign.sentences.order_by("id"))
        excluded = [worker for worker in workers if not worker.counts]
        ruled = [(s, kind) for s in sentences for kind in KINDS if getattr(s, f"{kind}_ruling") is not None]
        moves = ["exclude"] * 3 * bool(workers) + ["erase"] * bool(workers) + ["reinstate"] * 4 * bool(excluded)
        moves += ["rule"] * 3 * bool(sentences) + ["undo"] * 3 * bool(ruled) + ["close"]
        move = pick(moves + ["add_round"] * 2 * (campaign.rounds < 3 and not campaign.closed))
        if move == "close":
            lifecycle.close(campaign, None)
            return None
        if move == "add_round":
            foretold = effects.of_round(campaign)
            assert chains.add_round(campaign, None, number=campaign.rounds + 1, crowd_size=12) == foretold.reopened
            return None
        if move in ("rule", "undo"):
            ruling = (*pick(ruled), None) if move == "undo" else (pick(sentences), pick(KINDS), pick([True, False]))
            foretold = effects.of_ruling(campaign, *ruling)
            rulings.rule(campaign, *ruling, None)
            return foretold
        worker = pick(excluded if move == "reinstate" else workers)
        foretold = effects.of_counting(campaign, [worker], counts=move == "reinstate", erased=move == "erase")
        if move == "erase":
            erasure.erase(campaign, worker, None)
        else:
            exclusions.rule(campaign, worker, move, None)
        return foretold


def accepted(campaign):
    return set(campaign.sentences.filter(status="accepted").values_list("id", flat=True))


def check_effects(campaign, before, was_finished, foretold):
    lost = campaign.sentences.filter(pk__in=before - accepted(campaign))
    if foretold is None:
        assert not lost
        return
    fates = Counter(sentence.status for sentence in lost)
    assert (foretold.accepted, foretold.accepted_after) == (len(before), len(accepted(campaign)))
    assert (foretold.asked_again, foretold.left_unjudged) == (fates["pending"], fates["unjudged"])
    assert foretold.withdrawn == fates["withdrawn"]
    assert foretold.runs_again == (was_finished and campaign.state == "running")
    for text in lost.filter(status="pending"):
        # Best first and fresh eyes hold a round's votes back until it is written.
        asked = campaign.hits.filter(open=True, topic=text.chain_id)
        assert asked.filter(subject=text.pk).exclude(kind="paraphrase") or asked.filter(kind="paraphrase")
    if unjudged := lost.filter(status="unjudged"):
        assert "no votes will be asked for" in " ".join(effect_wording.sentences(campaign, foretold))
        assert campaign.closed or campaign.validate == "best_first" or campaign.hits.filter(given_up=True)
        if foretold.answers < 0 and campaign.closed and not unjudged.filter(equivalence_ruling=True):
            assert "lost_votes" in [trouble.code for trouble in troubles(campaign)]


def check_ends(campaign):
    for chain in campaign.chains.filter(end="finished"):
        assert chain.sentences.filter(round=chain.round, status__in=["accepted", "pending"])


@pytest.mark.parametrize("seed", SEEDS)
def test_after_each_step_the_effects_are_as_foretold_and_the_release_is_true(seed, chat):  # noqa: F811
    history = History(seed, chat)
    if seed % 6:  # the others begin with people alone
        history.grow("upload" if seed % 2 else "writer")
    history.work(history.chance.choice([10, 40, 200, 200]))
    for _ in range(8):
        before, was_finished = accepted(history.campaign), history.campaign.state == "finished"
        foretold = history.step_in()
        history.catch_up()
        campaign = history.campaign
        check_effects(campaign, before, was_finished, foretold)
        check_ends(campaign)
        history.check()
        if not campaign.closed and history.chance.random() < 0.5:
            history.grow(history.chance.choice(["sources", "sources", "upload", "writer", "drop"]))
        history.work(history.chance.choice([0, 10, 60]))
    history.check()
    assert_verified()


def test_the_check_notices_a_wrong_number_a_missing_deviation_and_an_unknown_sentence():
    history = History(1)
    history.work(8)
    campaign = lifecycle.close(history.campaign, None)
    files = files_of(campaign)
    Release(files, campaign).check()
    first, *rest = files["paper/methods.tex"].splitlines(keepends=True)
    for methods in (first.replace("of 3", "of 4") + "".join(rest), "".join(rest), first + "".join(rest) + "Hello.\n"):
        with pytest.raises(AssertionError):
            Release(files | {"paper/methods.tex": methods}, campaign).check()
