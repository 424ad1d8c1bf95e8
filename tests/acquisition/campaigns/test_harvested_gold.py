import io
import json
import random
import re
from collections import Counter

import pytest

from acquisition.background import work
from acquisition.campaigns import gold as campaign_gold
from acquisition.reading import GoldRow
from acquisition.setup import campaign_file, clones
from acquisition.steering import chains, exclusions, rulings
from acquisition.studies import harvest, lifecycle
from benchmarks.evidence import turning
from hits.db import lookups
from hits.db.locking import locked
from hits.errors import Refused
from hits.kinds.check_form import ANSWERS
from hits.models import Assignment, Hit, Pool
from hits.trust import gold
from hits.work import answering, joining, leasing
from tests.acquisition.release.releases import files_of
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db
FAULT = "faulty"


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr(gold, "_chance", lambda *_: chance)


class Crowd:
    """Careful people, who have used up the researcher's gold on probation. Every third text is faulty."""

    def __init__(self, sources, people=7, **values):
        settings = {"rounds": 1, "check_grammar": False, "gold_min_seen": 4, "gold_max_miss": 0.3, "gold_rate": 0.3}
        settings |= {"starter_gold": False, "check_writers": False, "independence": "own_text"}
        campaign = make_campaign(sources, launch=False, **settings | values)
        columns = dict.fromkeys(campaign.judge_columns, "4")
        units = [GoldRow(n, "equivalence", "A", f"{n} {FAULT * (n % 2)}", n % 2 == 0, "", columns) for n in range(4)]
        campaign_gold.add(campaign, units, None)
        self.campaign, self.written = lifecycle.launch(campaign, None), 0
        self.people = [Person(self.campaign) for _ in range(people)]
        self.workers = [person.worker for person in self.people]

    def step(self, worker, answer=None):
        task = answering.ask(worker) and lookups.held_task(worker)
        if task and task.hit.kind == "paraphrase":
            self.written += 1
            answering.submit(task, {"text": f"Text {self.written} {FAULT * (self.written % 3 == 0)}", "answer": True})
        elif task:
            answering.submit(task, {"answer": FAULT not in task.hit.payload["b"] if answer is None else answer})
        return task

    def work(self, until=lambda: False, workers=None):
        while not until() and any([self.step(worker) for worker in workers or self.workers]):  # noqa: C419 (all step)
            work.drain()

    def units(self, **filters):
        return gold.units(self.campaign.pk, Hit.Role.HARVEST).filter(**filters)

    def graded(self, answer):
        return self.units(expected={"answer": answer}, gradings__gold_correct=True).first()

    def deal(self, worker, unit, answer):
        """Have this unit come next, and answer it."""
        with locked(worker.pool_id) as pool:
            worker.refresh_from_db()
            if held := leasing.current(worker):
                leasing.release(pool, held, Assignment.State.SKIPPED)
            leasing._lease(pool, worker, unit)
            worker.save(update_fields=["gold_dealt"])
        self.step(worker, answer)

    def sweep(self):
        work.sweep()
        work.sweep()


def masked(markup):
    markup = re.sub(r'(data-text="\w+"[^>]*>).*?</p>', r"\1</p>", markup, flags=re.DOTALL)
    return re.sub(r'value="[\w-]*"|[\d.,]+', "", markup)


def test_a_judge_who_turns_to_yes_is_caught_by_the_campaigns_own_verdicts():
    crowd = Crowd(55)
    campaign, turner = crowd.campaign, crowd.people[0]
    crowd.work(until=lambda: turner.worker.gold_seen >= 12)
    assert turner.worker.gold_missed == 0
    turner.open(campaign.worker_url)
    pages, tasks = {}, 0
    while turner.page.kind != "done" and tasks < 100:
        if turner.page.kind == "equivalence":
            role = campaign.assignments.get(pk=turner.page.hidden["task"]).hit.role
            pages.setdefault(role, set()).add(masked(turner.page.markup))
        tasks += 1
        turner.do(answer="yes", text=f"The turner's text {tasks}")
        for worker in crowd.workers[1:]:
            crowd.step(worker)
    caught = turner.worker
    assert caught.trust == "untrusted" and caught.gold_missed <= 0.3 * caught.gold_seen, "by the run, not the record"
    assert pages["harvest"] <= pages["work"]

    crowd.work()
    crowd.sweep()
    assert list(campaign.workers.filter(trust="untrusted")) == [caught]
    dealt = list(campaign.assignments.filter(hit__role="harvest").select_related("hit"))
    for task in dealt:
        sentence = campaign.sentences.get(pk=task.hit.subject)
        shown = campaign.assignments.filter(hit=task.hit.basis["original"], id__lt=task.pk)
        assert task.worker_id not in [sentence.worker_id, *shown.values_list("worker", flat=True)]
        if task.gold_correct is not None and not task.hit.expected["answer"]:
            earlier = campaign.assignments.filter(hit__in=[task.hit, task.hit.basis["original"]], answer__answer=False)
            assert earlier.exclude(pk=task.pk).count() >= 3
    assert 0.3 < sum(task.hit.expected["answer"] for task in dealt) / len(dealt) < 0.7

    api, votes = api_client(), campaign.assignments.filter(hit__role="work", hit__kind="equivalence", state="submitted")
    assert len(b"".join(api.get("/api/v1/campaigns/study/votes.jsonl")).splitlines()) == votes.count()
    assert (
        sum(len(each.votes("equivalence")) for each in campaign.sentences.all()) == votes.filter(counted=True).count()
    )
    listed = api.get("/api/v1/campaigns/study/gold-units/?page_size=500").json()["results"]
    assert {unit["origin"] for unit in listed} == {"researcher", "judges"}
    campaign.refresh_from_db()
    assert len(json.loads(b"".join(campaign_file.save(campaign)))["gold"]) == 4
    assert clones.clone(campaign, researcher()).hits.count() == 4
    used = crowd.units(gradings__gold_correct__isnull=False).distinct().count()
    assert f"Of the gold units, {used} were taken from this campaign's" in files_of(campaign)["README.md"]

    missed = caught.assignments.filter(gold_correct=False).first().hit
    for backer in campaign.workers.filter(pk__in=missed.basis["backers"][1:]):
        exclusions.rule(campaign, backer, "exclude", None)
    crowd.sweep()
    assert turner.worker.trust == "untrusted", "losing its voters does not show that the unit was wrong"
    rulings.rule(campaign, campaign.sentences.get(pk=missed.subject), "equivalence", True, None)
    crowd.sweep()
    assert turner.worker.gold_run.count("n") == 4
    assert_verified()


def test_a_unit_falls_with_its_verdict_and_its_grades_with_it():
    crowd = Crowd(45)
    campaign = crowd.campaign
    crowd.work(until=lambda: crowd.units(gradings__gold_correct=True).distinct().count() >= 12 and crowd.graded(False))

    def grades(unit):
        return unit.gradings.exclude(gold_correct=None).count()

    overruled = crowd.graded(False)
    rulings.rule(campaign, campaign.sentences.get(pk=overruled.subject), "equivalence", True, None)
    confirmed = crowd.graded(True)
    rulings.rule(campaign, campaign.sentences.get(pk=confirmed.subject), "equivalence", True, None)
    crowd.sweep()
    assert grades(overruled) == 0 < grades(confirmed)
    assert not crowd.units(pk__in=[overruled.pk, confirmed.pk], open=True)

    unit = crowd.units(open=True, expected={"answer": True}, gradings=None).first()
    voter = campaign.workers.get(pk=unit.basis["backers"][0])
    exclusions.rule(campaign, voter, "exclude", None)
    crowd.sweep()
    assert crowd.units().get(pk=unit.pk).basis["stage"] == "struck"
    assert not [each for each in crowd.units(open=True) if voter.pk in each.basis["backers"]]

    unit = crowd.units(open=True).first()
    joining.withdraw(campaign.sentences.get(pk=unit.subject).worker)
    crowd.sweep()
    unit.refresh_from_db()
    assert (unit.open, unit.payload["b"]) == (False, "")
    assert_verified()


def test_a_unit_that_good_judges_miss_is_retired_but_not_while_they_may_have_turned():
    crowd = Crowd(8, gold_rate=0.01)
    crowd.work(until=lambda: crowd.units(expected={"answer": True}).count() >= 2)
    unit, other = crowd.units(expected={"answer": True})[:2]
    judges = [worker for worker in crowd.workers if worker.pk not in unit.basis["barred"]][:2]

    def after_dealing(dealt, answer):
        for judge in judges:
            crowd.deal(judge, dealt, answer)
        Pool.objects.update(harvest_due=1)
        harvest.tend(crowd.campaign)
        return crowd.units().get(pk=unit.pk).open, crowd.campaign.workers.filter(gold_missed=1).count()

    assert after_dealing(unit, False) == (True, 2)
    assert after_dealing(other, True) == (False, 0)


def test_an_open_chains_units_go_only_to_those_who_have_seen_its_source():
    crowd = Crowd(2, people=9, rounds=8, gold_rate=0.4)
    campaign = crowd.campaign
    crowd.work(until=lambda: crowd.units(gradings__isnull=False).exists())
    newcomer = Person(campaign).worker
    campaign.refresh_from_db()
    assert not campaign.chains.exclude(end="") and crowd.units(open=True)
    assert not set(map(abs, gold.unseen(campaign, newcomer))) & {unit.pk for unit in crowd.units()}
    chain = campaign.chains.get(pk=crowd.units(open=True, expected={"answer": True})[0].from_topic)
    chains.end(campaign, chain, None)
    crowd.sweep()
    campaign.refresh_from_db()
    assert {unit.from_topic for unit in crowd.units(pk__in=map(abs, gold.unseen(campaign, newcomer)))} == {chain.pk}


def test_the_stock_is_bounded_balanced_and_renewed(monkeypatch):
    for name, value in {"LIVE": 8, "SPARE_YES": 1, "REFILL": 2, "FEW_LEFT": 2}.items():
        monkeypatch.setattr(harvest, name, value)
    crowd = Crowd(25, people=6)
    crowd.work()
    assert max(Counter(unit.expected["answer"] for unit in crowd.units(open=True)).values()) == 4
    assert crowd.units(open=False, gradings__gold_correct=True), "units rest, and their grades stand"


def test_without_harvest_gold_nothing_is_harvested_and_no_run_is_kept():
    crowd = Crowd(6, people=4, harvest_gold=False)
    crowd.work()
    crowd.sweep()
    assert crowd.campaign.sentences.filter(status="accepted") and not crowd.units()
    assert {worker.gold_run for worker in crowd.campaign.workers.all()} == {""}
    assert not make_campaign(slug="paper", preset="paper").harvest_gold


def test_nine_in_ten_who_turn_are_caught_and_careful_judges_stay():
    assert turning.share_excluded(turning.rules(), turning.Judge(0.95, 200, turns=True), 40) >= 0.9
    assert turning.share_excluded(turning.rules(harvest=False), turning.Judge(0.95, 200, turns=True), 20) < 0.5
    assert turning.share_excluded(turning.rules(), turning.Judge(0.95, 200), 40) <= 0.025


@pytest.mark.parametrize("material", ["sentences", "utterances", "questions"])
def test_one_page_checks_have_gold_and_practice_of_all_three_answers(material):
    campaign = make_campaign(checks="together", material=material)
    for role in ("gold", "practice"):
        units = list(gold.units(campaign.pk, role))
        assert {unit.kind for unit in units} == {"check"}
        assert all(answer in [unit.expected for unit in units] for answer in ANSWERS.values())
    separate = make_campaign(slug="separate", material=material, check_grammar=False)
    assert not separate.hits.filter(expected__has_key="ungrammatical")


def test_an_ungrammatical_unit_is_read_saved_and_loaded_and_skipped_where_nobody_could_say_so():
    table = b"kind,text_a,text_b,answer\nequivalence,It rains.,Rain are fall.,Ungrammatical\ngrammaticality,Yes.,,yes\n"
    api, campaign = api_client(), make_campaign(checks="together")
    make_campaign(slug="separate")

    def upload(slug):
        file = io.BytesIO(table)
        file.name = "gold.csv"
        return api.post(f"/api/v1/campaigns/{slug}/gold/", {"file": file}).json()

    assert upload("study")["added"] == upload("separate")["added"] == 1
    (unit,) = gold.units(campaign.pk).filter(origin="researcher")
    assert (unit.kind, unit.expected) == ("check", ANSWERS["ungrammatical"])
    loaded = campaign_file.load(io.BytesIO(b"".join(campaign_file.save(campaign))), researcher())
    assert [(each.kind, each.expected) for each in campaign_gold.own(loaded)] == [("equivalence", unit.expected)]


def test_one_page_checks_are_harvested_and_a_ruling_makes_one_too():
    crowd = Crowd(12, people=5, check_grammar=True, checks="together", gold_rate=0.01)
    campaign = crowd.campaign
    crowd.work()
    assert {(unit.kind, unit.expected["answer"]) for unit in crowd.units()} == {("check", True), ("check", False)}
    sentence = campaign.sentences.filter(status="accepted").first()
    with pytest.raises(Refused, match="needs your answer on meaning"):
        rulings.make_gold(campaign, sentence, "grammaticality", True, None)
    unit = rulings.make_gold(campaign, sentence, "grammaticality", False, None)
    assert (unit.kind, unit.expected) == ("check", ANSWERS["ungrammatical"])
    rulings.rule(campaign, sentence, "equivalence", None, None)
    assert gold.units(campaign.pk).get(pk=unit.pk).open
    rulings.rule(campaign, sentence, "grammaticality", None, None)
    assert not gold.units(campaign.pk).get(pk=unit.pk).open
