import pytest

from acquisition.background import work
from acquisition.jobs import drawing
from acquisition.models import Job
from acquisition.recruiting import erasure, payments, ways_in
from acquisition.studies import lifecycle
from tests.acquisition.recruiting.people import (
    CENT,
    DOLLAR,
    Guest,
    arrive,
    fresh,
    recruited_campaign,
    whole_database,
)
from tests.support.campaigns import api_client, assert_verified, researcher
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
THEIR_TEXT = "My own unmistakable wording about that bridge."


def small_campaign(**values):
    values = {"paraphrases_per_input": 1, "max_votes": 1, "prices": {"paraphrase": 5 * CENT}} | values
    return recruited_campaign(1, recruiter={"tasks": 50}, **values)


def write(guest):
    guest.send(text=THEIR_TEXT)
    work.drain()
    return guest.worker


def test_someone_who_withdraws_keeps_their_pay_and_their_text_stops_counting():
    campaign = small_campaign()
    guest = arrive(campaign, "p1")
    write(guest)
    campaign.sittings.update(verified=True)  # or one task would be too little for the reward
    address = f"/work/{campaign.handle}/withdraw/"
    assert "cannot be undone" in guest.open(address).markup
    assert guest.worker.withdrawn_at is None
    assert guest.open(guest.client.post(address)["Location"]).texts["code"] == "DONE"
    work.drain()
    assert campaign.sentences.get().status == "withdrawn"
    assert payments.make_payout(campaign, None).total == 2 * DOLLAR + 5 * CENT
    assert_verified()


def test_withdrawing_before_any_task_gives_the_place_back():
    campaign = small_campaign()
    guest = arrive(campaign, "p1")
    page = guest.open(guest.client.post(f"/work/{campaign.handle}/withdraw/")["Location"])
    assert (page.kind, page.texts, fresh(campaign).committed) == ("done", {}, 0)
    assert_verified()


@pytest.mark.parametrize(
    "steps", range(5), ids=["being-judged", "half-judged", "being-rewritten", "rewritten", "again"]
)
def test_after_an_erasure_the_id_and_the_text_are_nowhere_and_totals_stand(steps):
    campaign = small_campaign(rounds=3)
    worker = write(arrive(campaign, "person-5f3a", "visit-77aa"))
    arrive(campaign, "person-5f3a", "visit-77aa")  # in a second browser
    other = Guest(campaign, campaign.worker_url)
    other.answer(min(steps, 3))
    if steps == 4:
        Guest(campaign, campaign.worker_url).answer(3)
    lifecycle.pause(campaign, None)
    payments.grant_bonus(campaign, worker, DOLLAR, researcher())
    payments.make_payout(campaign, researcher())
    lifecycle.resume(campaign, None)
    before, descendants = fresh(campaign).spent, list(campaign.sentences.exclude(worker=worker).values_list("text"))
    secrets = ("person-5f3a", "visit-77aa", THEIR_TEXT, worker.person)
    assert all(secret in whole_database() for secret in secrets)

    signed_in().post(f"/admin/campaigns/study/workers/{worker}/erase/", follow=True)

    assert not [secret for secret in secrets if secret in whole_database()]
    assert fresh(campaign).spent == before
    assert list(campaign.sentences.exclude(worker=worker).values_list("text")) == descendants
    assert_verified()
    newcomer = Guest(campaign, campaign.worker_url)
    assert "" not in newcomer.page.texts.values()
    for name in ("corpus.jsonl?include=all", "votes.jsonl", "report/"):
        response = api_client().get(f"/api/v1/campaigns/study/{name}")
        assert (response.status_code, THEIR_TEXT.encode() in response.getvalue()) == (200, False)


def test_erasing_a_voter_reopens_the_verdict():
    campaign = small_campaign()
    write(arrive(campaign, "p1"))
    (invitation,) = ways_in.invite(campaign, ["ada@example.org"], None)
    voter = Guest(campaign, invitation.url)
    voter.answer(2)
    assert campaign.sentences.get().status == "accepted"
    assert api_client().post(f"/api/v1/campaigns/study/workers/{voter.worker}/erase/").status_code == 204
    work.drain()
    assert campaign.sentences.get().status == "pending"
    assert "ada@example.org" not in whole_database()
    assert_verified()


def test_erasure_reaches_the_copies_in_a_job():
    campaign = small_campaign()
    worker = write(arrive(campaign, "p1"))
    Guest(campaign, campaign.worker_url).answer(2)
    job = lifecycle.create(Job, {"name": "Ratings", "slug": "ratings", "kind": "rating"}, researcher())
    drawing.draw(job, campaign, None, 0, None)
    rater = Guest(job, lifecycle.launch(job, None).worker_url)
    assert rater.page.texts["b"] == THEIR_TEXT
    erasure.erase(campaign, worker, None)
    work.drain()
    assert THEIR_TEXT not in whole_database()
    assert_verified()
    for tab in ("recruiting", "pay"):
        assert signed_in().get(f"/admin/jobs/ratings/{tab}/").status_code == 200
