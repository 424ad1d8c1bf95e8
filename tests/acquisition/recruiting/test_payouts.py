from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from acquisition.recruiting import payments
from hits.pay import payees, payouts
from tests.acquisition.recruiting.people import CENT, DOLLAR, arrive, csv_rows, fresh, recruited_campaign
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, make_campaign
from tests.support.researchers import signed_in

API = "/api/v1/campaigns/study"


@given(st.lists(st.lists(st.integers(0, 35_000), min_size=5, max_size=5), min_size=1, max_size=8))
def test_payouts_add_up_to_the_whole_cents_earned_however_often_they_are_made(periods):
    owed = dict.fromkeys(range(5), 0)
    for earnings in periods:
        owed = {worker: owed[worker] + earned for worker, earned in enumerate(earnings)}
        for worker, amount in payouts.in_cents(owed).items():
            assert amount > 0
            assert amount % CENT == 0
            owed[worker] -= amount
        assert 0 <= sum(owed.values()) < CENT
        assert all(-CENT < rest < 2 * CENT for rest in owed.values())


@pytest.mark.django_db
def test_a_payout_holds_rewards_piece_rates_and_bonuses_once():
    campaign = recruited_campaign(prices={"paraphrase": 15_000}, fee=Decimal("0.5"))
    guest, api = arrive(campaign, "p1"), api_client()
    guest.answer(3)
    assert api.post(f"{API}/workers/{guest.worker}/bonus/", {"amount": "0.50"}).status_code == 204
    pay = api.get(f"{API}/pay/").data
    assert (pay["spent"], pay["fees"], pay["due"]) == ("3.8175", "1.2725", "2.54")

    first = api.post(f"{API}/payouts/").data["id"]
    (row,) = csv_rows(api.get(f"{API}/payouts/{first}/payout.csv"))
    assert (row["platform_id"], row["rewards"], row["pay"], row["amount"]) == ("p1", "2.00", "0.54", "2.54")
    assert api.post(f"{API}/payouts/").status_code == 409

    for _ in range(2):
        assert api.post(f"{API}/payouts/{first}/settle/", {"paid": False}).data["state"] == "cancelled"
    assert api.post(f"{API}/payouts/{first}/settle/", {"paid": True}).status_code == 409
    second = api.post(f"{API}/payouts/").data["id"]
    signed_in().post(f"/admin/campaigns/study/pay/{second}/", {"paid": "yes"})
    pay = api.get(f"{API}/pay/").data
    assert (pay["paid"], pay["due"], payees.unpaid(guest.worker)) == ("2.54", "0.00", 0)
    assert_verified()


@pytest.mark.django_db
@pytest.mark.parametrize(("minutes", "hourly", "warned"), [(10, 12, False), (15, 8, False), (20, 6, True)])
def test_hourly_pay_under_prolifics_minimum_brings_a_warning(minutes, hourly, warned):
    campaign = recruited_campaign()
    for number, length in enumerate([1, minutes, 100]):
        guest = arrive(campaign, f"p{number}")
        guest.answer(3)
        guest.worker.sittings.update(started_at=F("ended_at") - timedelta(minutes=length))
    assert payments.median_hourly(campaign) == hourly * DOLLAR
    assert ('id="underpaid"' in signed_in().get("/admin/campaigns/study/pay/").text) == warned


@pytest.mark.django_db
def test_hourly_pay_at_piece_rates_counts_time_on_tasks():
    campaign = make_campaign(**NO_GOLD, prices={"paraphrase": 10 * CENT})
    person = Person(campaign)
    campaign.assignments.update(leased_at=F("leased_at") - timedelta(hours=1))
    person.send(text="Other words.")
    assert payments.median_hourly(campaign) == 10 * CENT


@pytest.mark.django_db
def test_platform_ids_reach_only_editors_and_only_on_the_record_and_in_the_payout_file():
    campaign = recruited_campaign()
    guest = arrive(campaign, "secret-id")
    guest.answer(3)
    payout, owner, viewer = payments.make_payout(fresh(campaign), None), signed_in(), signed_in(campaign, "viewer")
    admin = "/admin/campaigns/study"
    for path in (f"workers/{guest.worker}/record/", f"pay/{payout.pk}.csv"):
        assert b"secret-id" in owner.get(f"{admin}/{path}").getvalue()
        assert viewer.get(f"{admin}/{path}").status_code == 403
    for path in ("recruiting/", "pay/"):
        assert "secret-id" not in owner.get(f"{admin}/{path}").text
        assert viewer.get(f"{admin}/{path}").status_code == 200
        assert viewer.post(f"{admin}/{path}", {"action": "payout"}).status_code == 403
    for path in ("corpus.jsonl?include=all", "votes.jsonl"):
        assert b"secret-id" not in api_client().get(f"{API}/{path}").getvalue()
    for path in (f"payouts/{payout.pk}/payout.csv", "invitations.csv", "recruiter/"):
        assert api_client("viewer").get(f"{API}/{path}").status_code == 403
        assert api_client("stranger").get(f"{API}/{path}").status_code == 404
