"""Random events against the invariants, and the cursors against a scan of every HIT."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from acquisition.background import work
from acquisition.campaigns import invariants
from acquisition.studies import lifecycle
from hits import invariants as market
from hits.db.locking import locked, locked_again
from hits.models import Hit, Worker
from hits.pay import money
from hits.trust import standing
from hits.work import answering, eligibility, joining, late_answers, leasing, queues
from tests.hits.work.timed_crowd import next_task
from tests.support.campaigns import expire_leases, make_campaign

people = st.integers(0, 4)


class Marketplace(RuleBasedStateMachine):
    @initialize(
        independence=st.sampled_from(["own_text", "none", "fresh_eyes", "fresh_if_possible"]),
        validate=st.sampled_from(["each_round", "end", "best_first"]),
        keep=st.sampled_from([1, None]),
        budget=st.sampled_from([None, 90_000, 200_000]),
        probation=st.sampled_from([0, 2]),
        check_writers=st.booleans(),
        max_votes=st.sampled_from([1, 3]),
    )
    def launch(self, probation, **values):
        prices = {"paraphrase": 7_001, "grammaticality": 1_003, "equivalence": 2_005}
        gold = {"gold_min_seen": probation, "gold_rate": probation / 10, "gold_max_miss": 0.5}
        self.campaign = make_campaign(
            3, slug=f"c{Hit.objects.count()}", rounds=2, prices=prices, fee="0.333", **gold, **values
        )
        self.workers = [joining.join(self.campaign, str(n), simulated=True) for n in range(5)]
        self.campaign.workers.update(practice_step=None)
        self.acknowledged, self.advanced, self.old = {}, set(), []

    @rule(person=people, times=st.integers(1, 4), yes=st.sampled_from([True] * 3 + [False]), word=st.integers(0, 20))
    def answer(self, person, times, yes, word):
        for _ in range(times):
            if task := next_task(self.workers[person]):
                self.old.append(task)
                self.send(task, {"answer": task.gold.expected["answer"] == yes if task.gold else yes}, word)

    def send(self, task, answer, word):
        if task.hit.kind == "paraphrase":
            answer["text"] = f"text {word} {task.hit.subject % 2}"
        stored = answering.submit(task, answer)
        if stored.state == "submitted":
            self.acknowledged.setdefault(task.pk, stored.answer)

    @rule(person=people)
    def take(self, person):
        self.old += filter(None, [answering.ask(self.workers[person])])

    @rule(which=st.integers(0, 100))
    def send_an_old_form(self, which):
        if self.old:
            self.send(self.old[which % len(self.old)], {"answer": False}, 99)

    @rule(which=st.integers(0, 100))
    def send_late(self, which):
        if lost := list(self.campaign.assignments.filter(state="expired").order_by("id")):
            late_answers.submit(lost[which % len(lost)], {"text": "late", "answer": False})

    @rule(person=people)
    def skip(self, person):
        if task := leasing.current(self.workers[person]):
            answering.skip(task)

    @rule(reap=st.booleans())
    def expire(self, reap):
        expire_leases(self.campaign, reap=reap)

    @rule(person=people, ruling=st.sampled_from([True, False, None]))
    def rule_on_a_worker(self, person, ruling):
        with locked(self.campaign.pk) as pool:
            worker = Worker.objects.get(pk=self.workers[person].pk)
            worker.ruling = ruling
            standing.review(pool, worker)

    @rule()
    def raise_the_budget(self):
        self.campaign.refresh_from_db()
        if self.campaign.budget:
            lifecycle.update(self.campaign, {"budget": self.campaign.budget + 20_000}, None)

    @rule()
    def catch_up(self):
        work.drain()
        assert not self.campaign.changes.exists()

    @rule()
    def everyone_works(self):
        for person in range(5):
            self.answer(person, 1, True, person + len(self.old))
            work.drain()

    @invariant()
    def invariants_hold_and_history_stands(self):
        with locked_again(self.campaign) as campaign:
            assert [*market.faults(campaign), *invariants.chain_faults(campaign)] == []
        assert dict(campaign.assignments.filter(state="submitted").values_list("id", "answer")) == self.acknowledged
        advanced = set(campaign.sentences.filter(advanced=True).values_list("id", flat=True))
        assert advanced >= self.advanced
        self.advanced = advanced

    @invariant()
    def cursors_find_what_a_scan_finds(self):
        self.campaign.refresh_from_db()
        pool = self.campaign
        claimable = list(pool.hits.exclude(ticket=None).order_by("queue", "ticket"))
        met = set(pool.assignments.exclude(state="expired").values_list("worker", "hit"))
        for worker in pool.workers.exclude(assignments__state="leased"):
            scan = (
                hit
                for hit in claimable
                if (worker.pk, hit.pk) not in met
                and eligibility.access(pool, worker, eligibility.Offer.read(worker, hit)) is eligibility.Access.YES
                and money.can_lease(pool, hit)
                and (hit.queue != Hit.Queue.START or money.can_start_topic(pool))
            )
            assert queues.find(pool, worker) == next(scan, None)


@pytest.mark.django_db
def test_invariants_hold_under_random_events():
    run_state_machine_as_test(Marketplace, settings=settings(max_examples=14, stateful_step_count=35))
