import random

import pytest

from acquisition.background import work
from acquisition.simulation.crowd import Mix, simulate
from acquisition.steering import chains, exclusions, queues, rulings, units
from hits.db.locking import locked
from hits.errors import Refused
from hits.trust import gold
from hits.work import answering, joining
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.support.campaigns import assert_verified, make_campaign

pytestmark = pytest.mark.django_db


def on_probation(misses):
    """A worker who missed the first so many of ten units, and those units in order."""
    campaign = make_campaign(1, check_writers=False)
    worker, dealt = join(campaign), []
    for position in range(10):
        dealt.append(answering.ask(worker).hit)
        answer(worker, dealt[-1].expected["answer"] != (position < misses))
    return campaign, worker, dealt


def test_excluding_a_writer_withdraws_their_text_and_reinstating_brings_it_back():
    campaign, sentence = one_paraphrase((True, True), (True, True))
    for move, status in [("exclude", "withdrawn"), ("reinstate", "accepted"), ("follow_gold", "accepted")]:
        exclusions.rule(campaign, sentence.worker, move, None)
        work.drain()
        assert (fresh(sentence).status, verbs(campaign)[-1]) == (status, move)
        assert_verified()


def test_a_worker_who_withdrew_cannot_be_reinstated():
    campaign, sentence = one_paraphrase()
    joining.withdraw(sentence.worker)
    with pytest.raises(Refused, match="withdrawn their consent"):
        exclusions.rule(campaign, sentence.worker, "reinstate", None)


def test_a_worker_excluded_only_through_a_unit_comes_back_and_finishes_probation():
    campaign, worker, dealt = on_probation(misses=4)
    assert worker.trust == "untrusted"
    assert exclusions.retire(campaign, dealt[0], None).returned == [worker.pseudonym]
    assert (fresh(worker).trust, fresh(worker).gold_seen, fresh(worker).gold_missed) == ("probation", 9, 3)
    answer(worker, answering.ask(worker).hit.expected["answer"])
    assert worker.trust == "trusted"
    with pytest.raises(Refused, match="already retired"):
        exclusions.retire(campaign, dealt[0], None)
    assert_verified()


def test_a_worker_who_cannot_pass_probation_is_held_until_enough_missed_units_are_retired():
    campaign, worker, dealt = on_probation(misses=5)
    for unit in (dealt[9], dealt[0]):
        assert exclusions.retire(campaign, unit, None).held == [worker.pseudonym]
        assert not fresh(worker).counts and not worker.assignments.filter(counted=True).exists()
        assert_verified()
    assert exclusions.retire(campaign, dealt[1], None).returned == [worker.pseudonym]
    assert (fresh(worker).ruling, exclusions.held(campaign)) == (None, set())
    assert_verified()


def test_regrading_never_lifts_a_researchers_own_exclusion():
    campaign, worker, dealt = on_probation(misses=4)
    exclusions.retire(campaign, dealt[9], None)
    exclusions.rule(campaign, worker, "exclude", None)
    assert exclusions.retire(campaign, dealt[0], None).returned == []
    assert not fresh(worker).counts


def test_a_worker_who_passed_only_through_a_unit_is_excluded():
    campaign, worker, dealt = on_probation(misses=3)
    type(campaign).objects.update(gold_min_seen=9)  # so that nine grades are enough to judge
    assert exclusions.retire(campaign, dealt[9], None).excluded == [worker.pseudonym]
    assert_verified()


def test_a_unit_retired_during_a_lease_is_paid_but_not_graded():
    campaign = make_campaign(1, check_writers=False)
    worker = join(campaign)
    unit = answering.ask(worker).hit
    exclusions.retire(campaign, unit, None)
    answer(worker, not unit.expected["answer"])
    assert (worker.done, worker.gold_seen) == (1, 0)
    assert_verified()


def test_missed_units_come_first_and_retired_ones_last():
    campaign, _, dealt = on_probation(misses=2)
    exclusions.retire(campaign, dealt[0], None)
    first, *_, last = units.worst_first(campaign)
    assert (first.unit, first.seen, first.miss_rate) == (dealt[1], 1, 1)
    assert (last.unit, last.miss_rate) == (dealt[0], None)


@pytest.mark.parametrize("seed", range(3))
def test_stepping_in_at_random_while_a_crowd_works_keeps_every_invariant(seed):
    rng, kinds = random.Random(seed), ["grammaticality", "equivalence"]
    validate = ["each_round", "end", "best_first"][seed]
    campaign = make_campaign(3, rounds=2, max_votes=3, gold_min_seen=2, gold_rate=0.3, validate=validate)

    def any_of(rows):
        return rng.choice(list(rows.order_by("id")))

    steps = [
        lambda: rulings.rule(campaign, any_of(campaign.sentences), rng.choice(kinds), rng.choice([True, False]), None),
        lambda: rulings.rule(campaign, any_of(campaign.sentences), rng.choice(kinds), None, None),
        lambda: rulings.decide(campaign, any_of(queues.waiting(campaign)), None),
        lambda: exclusions.rule(campaign, any_of(campaign.workers), rng.choice(list(exclusions.MOVES)), None),
        lambda: exclusions.retire(campaign, any_of(campaign.assignments.exclude(gold_correct=None)).gold, None),
        lambda: chains.end(campaign, any_of(campaign.chains), None),
        lambda: chains.add_round(campaign, None, number=3),
    ]

    def step_in():
        if campaign.sentences.exists():
            try:
                rng.choices(steps, [4, 2, 2, 3, 3, 0.5, 1])[0]()
            except (Refused, IndexError):  # nothing of the kind to act on just now
                return
            work.drain()
            assert_verified()

    simulate(campaign, Mix(careful=5, sloppy=3), seed=seed, on_pass=step_in)
    assert campaign.actions.count() >= 8


def test_a_retired_unit_comes_back_only_with_another_answer():
    campaign = make_campaign(1)
    unit = gold.units(campaign.pk).first()
    same, corrected = (
        gold.Unit(unit.kind, unit.payload, {"answer": answer})
        for answer in (unit.expected["answer"], not unit.expected["answer"])
    )
    with locked(campaign.pk) as pool:
        assert gold.add(pool, [corrected]) == [False]
    exclusions.retire(campaign, unit, None)
    with locked(campaign.pk) as pool:
        assert gold.add(pool, [same, corrected, corrected]) == [False, True, False]
