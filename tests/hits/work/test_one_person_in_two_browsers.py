"""A platform's id is one person, however many browsers they bring."""

import pytest

from tests.acquisition.recruiting.people import arrive, recruited_campaign
from tests.support.campaigns import assert_verified, expire_leases

pytestmark = pytest.mark.django_db
LONG_SITTINGS = {"tasks": 50}


def held(guest):
    return guest.worker.assignments.filter(state="leased").values_list("hit", flat=True).first()


def test_they_cannot_cast_both_votes_of_a_verdict():
    campaign = recruited_campaign(3, paraphrases_per_input=1, recruiter=LONG_SITTINGS)
    arrive(campaign, "writer").answer()
    first = arrive(campaign, "judge")
    assert first.page.kind == "grammaticality"
    second = arrive(campaign, "judge")
    assert second.page.kind == "paraphrase"
    assert held(arrive(campaign, "other")) == held(first)
    assert_verified()


def test_a_lost_lease_does_not_come_back_once_their_other_browser_has_the_hit():
    campaign = recruited_campaign(2, recruiter=LONG_SITTINGS)
    first = arrive(campaign, "writer")
    hit = held(first)
    expire_leases(campaign)
    assert held(arrive(campaign, "writer")) == hit
    first.send(text="Late words")
    assert held(first) not in (hit, None)


def test_with_fresh_eyes_they_do_not_rewrite_after_seeing_the_source_in_the_other_browser():
    values = {"rounds": 2, "paraphrases_per_input": 1, "validate": "end", "independence": "fresh_eyes"}
    campaign = recruited_campaign(2, recruiter=LONG_SITTINGS, **values)
    skipper = arrive(campaign, "skipper")
    skipper.send(skip="1")
    arrive(campaign, "writer").answer()
    second_round = campaign.hits.get(blind_below=1).pk
    assert held(arrive(campaign, "skipper")) != second_round
    assert held(arrive(campaign, "newcomer")) == second_round
