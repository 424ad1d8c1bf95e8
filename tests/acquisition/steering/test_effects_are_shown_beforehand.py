import pytest

from acquisition.admin import pages
from acquisition.admin.reports import chains as chain_pages
from acquisition.admin.steering import workers
from acquisition.background import work
from acquisition.recruiting import erasure
from acquisition.reports import chain_search
from acquisition.steering import chains, exclusions, rulings
from acquisition.steering import effects as steering_effects
from acquisition.studies import lifecycle
from acquisition.troubles.listing import troubles
from hits.errors import Refused
from hits.trust import gold
from hits.work import joining
from tests.acquisition.release.releases import worked_campaign
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.acquisition.steering.test_overruling_verdicts import with_gold
from tests.support.campaigns import NO_GOLD, api_client, assert_verified, make_campaign
from tests.support.jobs import make_job, work_through
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
PRICES = {"paraphrase": 100_000, "grammaticality": 10_000, "equivalence": 20_000}


def accepted_one(**values):
    """A finished campaign, its one paraphrase, and a judge of it."""
    campaign, sentence = one_paraphrase([True, True], [True, True], prices=PRICES, **values)
    return campaign, sentence, campaign.workers.latest("id")


def shown(campaign, *address):
    return " ".join(signed_in().get(pages.url(campaign, *address)).text.split())


def effects(plural="campaigns/study", **query):
    return api_client().get(f"/api/v1/{plural}/effects/", query)


def test_the_tasks_and_the_cost_of_an_exclusion_are_those_foretold():
    campaign, sentence, judge = accepted_one()
    log, found = verbs(campaign), effects(action="exclude", worker=judge.pseudonym).json()
    assert found["summary"] == [
        "2 answers stop counting.",
        "The corpus goes from 1 to 0 accepted paraphrases.",
        "1 verdict is lost.",
        "1 accepted paraphrase waits outside the corpus for new votes.",
        "1 chain reopens.",
        "Expect about 2 more tasks, costing about 0.03 USD with fees.",
        "The finished campaign runs again, and needs workers.",
    ]
    for name in ("worker", "worker_erase"):
        assert all(line in shown(campaign, name, judge) for line in found["summary"])
    assert (verbs(campaign), fresh(sentence).status, fresh(judge).counts) == (log, "accepted", True)
    said = signed_in().post(pages.url(campaign, "worker", judge), {"move": "exclude"}, follow=True).text
    assert "1 verdict is lost." in said
    work.drain()
    assert "goes from 0 to 1" in shown(campaign, "worker", judge)
    newcomer = join(campaign)
    for _ in range(found["tasks"]):
        answer(newcomer, True)
    assert (fresh(campaign).state, fresh(campaign).spent - campaign.spent, found["cost"]) == (
        "finished",
        30_000,
        "0.03",
    )


def test_texts_are_said_to_be_written_again_only_if_they_will_be():
    campaign, sentence, _ = accepted_one()
    assert "Nobody is asked to write the withdrawn texts again" in shown(campaign, "worker", sentence.worker)
    assert "redo" not in shown(campaign, "worker", sentence.worker)
    running, sentence = one_paraphrase(slug="running")
    assert "1 of them writing" in shown(running, "worker", sentence.worker)


@pytest.mark.parametrize("closed", [False, True])
def test_a_verdict_that_cannot_be_restored_is_announced_before_and_noticed_after(closed):
    campaign, sentence = one_paraphrase([True, True], [True, True], rounds=2)
    judge = campaign.workers.latest("id")
    lifecycle.close(campaign, None) if closed else chains.end(campaign, sentence.chain, None)
    assert "becomes unjudged, and no votes will be asked for" in shown(campaign, "worker", judge)
    joining.withdraw(judge)
    work.drain()
    assert 'data-trouble="lost_votes"' in shown(campaign)
    for kind in ("grammaticality", "equivalence"):
        rulings.rule(campaign, sentence, kind, True, None)
    assert troubles(fresh(campaign)) == []


def test_work_that_the_background_has_yet_to_see_is_not_taken_for_an_effect():
    campaign, sentence, judge = accepted_one()
    exclusions.rule(campaign, judge, "exclude", None)
    found = effects(action="reinstate", worker=judge.pseudonym).json()
    assert (fresh(sentence).status, found["accepted"], found["accepted_after"]) == ("accepted", 0, 1)


def test_too_small_a_budget_is_foretold():
    campaign, _, judge = accepted_one()
    lifecycle.update(campaign, {"budget": campaign.committed}, None)
    assert "The budget will not pay for all of this" in shown(campaign, "worker", judge)
    assert "The budget will not pay for all of this" in shown(campaign, "add_round")


def test_each_ruling_is_shown_with_its_effects():
    campaign, sentence = one_paraphrase([True, False, False], prices=PRICES)
    assert "Expect about 2 more tasks" in shown(campaign, "review")
    campaign, sentence, _ = accepted_one(slug="other")
    page = shown(campaign, "overrule", sentence.pk)
    assert page.count("1 accepted paraphrase is rejected") == page.count("The corpus stays as it is") == 2
    asked = {"action": "ruling", "paraphrase": sentence.pk, "kind": "equivalence", "answer": "false"}
    assert effects("campaigns/other", **asked).json()["rejected"] == 1
    assert effects("campaigns/other", action="add_round").json()["reopened"] == 1


def test_a_job_foretells_the_pairs_that_reopen():
    job = make_job(3, raters=1, prices={"rating": 50_000})
    worker = work_through(job, lambda page: {"score": "7"}).worker
    found = effects("jobs/job", action="exclude", worker=worker.pseudonym).json()
    assert (found["reopened"], found["tasks"], found["cost"], found["runs_again"]) == (3, 3, "0.15", True)
    assert list(effects("jobs/job", action="add_round").json()) == ["action"]


def test_a_bad_question_about_effects_names_its_field():
    make_campaign()
    assert [list(effects(**query).json()) for query in ({}, {"action": "erase"})] == [["action"], ["worker"]]
    assert effects(action="exclude", worker="nobody").status_code == 404


def test_many_chains_are_sampled_and_the_page_says_so(monkeypatch):
    campaign = worked_campaign(4, rounds=1, paraphrases_per_input=1)
    monkeypatch.setattr(steering_effects, "MOST_TOPICS", 2)
    found = effects(action="exclude", worker=campaign.workers.get().pseudonym).json()
    assert (found["answers"], found["sampled"]) == (-campaign.workers.get().done, True)
    assert found["summary"][-1] == "These figures are estimated from a sample."


def test_the_same_gold_can_be_made_again_after_an_undo():
    campaign, sentence, _ = with_gold()
    unit = rulings.make_gold(campaign, sentence, "equivalence", True, None)
    rulings.rule(campaign, sentence, "equivalence", None, None)
    assert rulings.make_gold(campaign, sentence, "equivalence", True, None, "Clear.") == unit
    assert (fresh(unit).explanation, fresh(sentence).equivalence_ruling) == ("Clear.", True)
    assert unit.pk in gold.unseen(fresh(campaign), campaign.workers.model(person="someone else"))
    assert_verified()


def test_the_text_of_someone_who_withdrew_is_not_made_gold():
    campaign, sentence, author = with_gold()
    joining.withdraw(author)
    with pytest.raises(Refused, match="withdrawn"):
        rulings.make_gold(campaign, sentence, "equivalence", True, None)


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda campaign, judge: exclusions.rule(campaign, judge, "exclude", None), "a judge was excluded."),
        (lambda campaign, judge: joining.withdraw(judge), "a judge has withdrawn."),
        (lambda campaign, judge: erasure.erase(campaign, judge, None), "a judge was erased."),
    ],
)
def test_a_reopening_gives_its_own_reason_and_stalls_does_not_offer_to_end_the_chain(act, reason):
    campaign, _, judge = accepted_one()
    act(campaign, judge)
    work.drain()
    assert [trouble.cause.split(": ")[1] for trouble in troubles(fresh(campaign))] == [reason]
    page = shown(campaign, "stalls")
    assert "Decide yes" in page and "End the chain" not in page


def test_an_undone_ruling_is_given_as_the_reason():
    campaign, sentence = one_paraphrase([True, True], [True])
    assert "End the chain" in shown(campaign, "stalls")
    for ruling in (True, None):
        rulings.rule(campaign, sentence, "equivalence", ruling, None)
    assert [trouble.cause.split(": ")[1] for trouble in troubles(fresh(campaign))] == ["a ruling was undone."]


def test_an_erased_person_is_not_said_to_have_withdrawn():
    campaign, _, judge = accepted_one()
    erasure.erase(campaign, judge, None)
    for address in [("workers",), ("worker", judge), ("worker_record", judge)]:
        page = shown(campaign, *address).lower()
        assert "erased" in page and "withdrew" not in page


def test_a_ruling_leads_back_to_its_paraphrase_on_whatever_page(monkeypatch):
    monkeypatch.setattr(chain_pages, "NODES_A_PAGE", 1)
    campaign, client = worked_campaign(1, people=2, rounds=1), signed_in()
    for sentence in campaign.sentences.all():
        back = client.post(pages.url(campaign, "overrule", sentence.pk), {"kind": "equivalence", "answer": "no"}).url
        assert back.endswith(f"#paraphrase-{sentence.pk}") and f'id="paraphrase-{sentence.pk}"' in client.get(back).text


@pytest.mark.parametrize("stored", ["The mayor's “old” bridge", 'The mayor’s "old" bridge'])
def test_search_takes_straight_and_curly_marks_alike(stored):
    campaign = make_campaign([stored, "The mayors old bridge"], min_words=0, self_contained=False, launch=False)
    for text in ("MAYOR's", "mayor’s", '"old"', "“old”"):
        assert [chain.source for chain in chain_search.search(campaign, text=text).chains] == [stored]


@pytest.mark.parametrize(("sort", "order"), [("accuracy", [2, 3, 1, 0]), ("-accuracy", [1, 3, 2, 0])])
def test_workers_are_sorted_by_accuracy_across_pages_with_the_ungraded_last(monkeypatch, sort, order):
    monkeypatch.setattr(workers, "PAGE", 3)
    campaign, client = make_campaign(1, **NO_GOLD), signed_in()
    joined = [join(campaign) for _ in range(4)]
    for worker, (seen, missed) in zip(joined, [(0, 0), (10, 1), (4, 2), (20, 5)], strict=True):
        campaign.workers.filter(pk=worker.pk).update(gold_seen=seen, gold_missed=missed)
    first = client.get(pages.url(campaign, "workers"), {"sort": sort}).context
    second = client.get(pages.url(campaign, "workers"), {"sort": sort, "after": first["after"]}).context
    assert [row.worker for row, *_ in first["rows"] + second["rows"]] == [joined[place] for place in order]
