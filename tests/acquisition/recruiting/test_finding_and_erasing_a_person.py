import pytest

from acquisition.campaigns import gold as campaign_gold
from acquisition.reading import GoldRow
from acquisition.recruiting import erasure, ways_in
from acquisition.setup import clones
from acquisition.simulation.visitor import Visitor
from acquisition.steering import exclusions, rulings
from acquisition.studies import lifecycle
from hits.models import Hit
from tests.acquisition.recruiting.people import Guest, arrive, recruited_campaign, whole_database
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign, researcher
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
ADMIN = "/admin/campaigns/study"
THEIR_TEXT = "My own unmistakable wording about that bridge."


def find(client, quoted):
    return client.post(f"{ADMIN}/recruiting/", {"action": "find", "quoted": quoted})


def test_a_person_is_found_by_whatever_they_quote():
    campaign, client = recruited_campaign(), signed_in()
    worker = arrive(campaign, "5f3a", "visit77").worker
    invited = Guest(campaign, ways_in.invite(campaign, ["Ada@example.org"], None)[0].url).worker
    for quoted in (" 5F3A ", "5f3a@email.prolific.com", "visit77", worker.pseudonym, worker.code.lower()):
        assert find(client, quoted)["Location"] == f"{ADMIN}/workers/{worker}/record/"
    assert find(client, "ada@example.org")["Location"] == f"{ADMIN}/workers/{invited}/record/"
    assert "Nobody in the studies" in find(client, "5f3").text
    assert [find(client, quoted).status_code for quoted in ("", "a\0", "@email.prolific.com")] == [200] * 3
    editors, viewers = (each.get(f"{ADMIN}/workers/").text for each in (client, signed_in(campaign, "viewer")))
    assert [('name="quoted"' in page, 'name="q"' in page) for page in (editors, viewers)] == [
        (True, False),
        (False, True),
    ]
    campaign.workers.filter(pk=worker.pk).update(screened_out=True, trust="untrusted")
    screened, excluded = (client.get(f"{ADMIN}/workers/?trust={each}") for each in ("screened", "untrusted"))
    assert (screened.context["counts"]["screened"], screened.context["counts"]["untrusted"]) == (1, 0)
    assert worker.pseudonym in screened.text and worker.pseudonym not in excluded.text


def test_the_search_covers_just_the_studies_that_one_may_edit():
    campaign, second, viewed = (recruited_campaign(1, slug=slug) for slug in ("study", "second", "viewed"))
    here, there, hidden = (arrive(study, "5f3a").worker for study in (campaign, second, viewed))
    viewed.members.update(role="viewer")
    page = find(signed_in(), "5f3a").text
    assert f"{ADMIN}/workers/{here}/erase/" in page
    assert f"/admin/campaigns/second/workers/{there}/erase/" in page
    assert hidden.pseudonym not in page
    assert find(signed_in(campaign, "viewer"), "5f3a").status_code == 403


def test_the_workers_page_offers_erasure_to_editors_until_it_is_done():
    campaign, owner = recruited_campaign(), signed_in()
    worker = arrive(campaign, "p1").worker
    page = f"{ADMIN}/workers/{worker}/"
    assert f"{page}erase/" in owner.get(page).text
    assert f"{page}erase/" not in signed_in(campaign, "viewer").get(page).text
    owner.post(f"{page}erase/")
    assert f"{page}erase/" not in owner.get(page).text


def test_the_warning_counts_the_reward_that_erasure_itself_makes_due():
    guest = arrive(recruited_campaign(), "p1")
    guest.answer()
    assert "not yet been paid 2.00" in signed_in().get(f"{ADMIN}/workers/{guest.worker}/erase/").text


@pytest.mark.parametrize(("platform", "same"), [("sona", False), ("connect", True)])
def test_equal_ids_in_two_studies_are_one_person_only_where_ids_name_people(platform, same):
    workers = []
    for slug in ("study", "second"):
        campaign = make_campaign(**NO_GOLD, slug=slug)
        values = {"platform": platform, "tasks": 3, "finish_url": "https://platform.example/{id}"}
        recruiter = ways_in.set_recruiter(campaign, values, None)
        workers.append(Guest(campaign, f"{recruiter.url}?{recruiter.id_parameter}=17").worker)
    page = signed_in().get(f"{ADMIN}/workers/{workers[0]}/erase/").text
    assert (workers[1].pseudonym in page) == same


def test_erasure_reaches_a_reason_in_the_log_that_names_the_person():
    campaign = recruited_campaign()
    worker, other = (arrive(campaign, pid).worker for pid in ("person-5f3a", "p2"))
    exclusions.rule(campaign, worker, "exclude", researcher(), "person-5f3a wrote to say that they used a chatbot")
    exclusions.rule(campaign, other, "exclude", researcher(), "Too fast")
    erasure.erase(campaign, worker, None)
    assert ("person-5f3a" in whole_database(), "Too fast" in whole_database()) == (False, True)


@pytest.mark.parametrize("launched", [False, True], ids=["gold-of-a-draft", "practice"])
def test_erasure_reaches_the_gold_that_a_clone_took_along(launched):
    campaign = make_campaign(launch=False, gold_min_seen=0, gold_rate=0.1, starter_gold=False, check_writers=False)
    sides = [(kind, answer) for kind in campaign_gold.JUDGING for answer in (True, False)]
    own = [GoldRow(n, kind, f"Unit {n}.", "Another.", answer, "") for n, (kind, answer) in enumerate(sides)]
    campaign_gold.add(campaign, own, None)
    writer = Guest(campaign, lifecycle.launch(campaign, None).worker_url)
    writer.send(text=THEIR_TEXT, answer="yes")
    lifecycle.method(campaign).reconcile(campaign, [campaign.chains.get().pk])
    rulings.make_gold(campaign, campaign.sentences.get(), "grammaticality", True, None, f"“{THEIR_TEXT}” is sound.")
    clone, worker = clones.clone(campaign, researcher()), writer.worker
    if launched:
        learner = Visitor(lifecycle.launch(clone, None).worker_url)
        assert learner.send(consent="yes").texts["a"] == THEIR_TEXT

    erasure.erase(campaign, worker, None)

    assert not [secret for secret in (THEIR_TEXT, worker.person) if secret in whole_database()]
    assert clone.hits.filter(role=Hit.Role.GOLD, open=True).count() == len(own)
    if launched:
        learner.open(clone.worker_url)
        assert learner.send().kind == "paraphrase"
    assert_verified()
