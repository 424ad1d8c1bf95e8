import re
from datetime import timedelta

import pytest
from django.utils import timezone

from acquisition.background import work
from acquisition.campaigns import new_sentences
from acquisition.models import Campaign, Member
from acquisition.studies import lifecycle
from hits.models import Change
from hits.trust import gold
from hits.work import joining
from scoring import meaning
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase
from tests.support.campaigns import NO_GOLD, Person, make_campaign, researcher

DASHBOARD = "/admin/campaigns/study/"


def troubles(admin):
    return re.findall(r'data-trouble="(.+?)"', admin.get(DASHBOARD).text)


def test_a_draft_leads_to_its_set_up(admin):
    make_campaign(launch=False)
    assert admin.get(DASHBOARD).url == f"{DASHBOARD}setup/"


def test_a_new_campaign_asks_for_workers(admin):
    make_campaign()
    assert "Share the worker link" in admin.get(DASHBOARD).text
    assert troubles(admin) == []


def test_peoples_work_is_not_called_simulated_and_an_audit_is_offered(admin, retold):
    page = admin.get(DASHBOARD).text
    assert "imulated" not in page
    assert "/admin/new-job/?campaign=study" in page


def test_a_stall(admin):
    Person(make_campaign(**NO_GOLD)).do(text="Something else entirely.")
    assert troubles(admin) == ["stall"]


@pytest.mark.parametrize(
    ("change", "away", "active", "usable"),
    [
        ({}, 60, 1, 1),
        ({}, 360, 0, 1),
        ({"simulated": True}, 60, 0, 1),
        ({"wait": "barred"}, 0, 0, 1),
        ({"trust": "untrusted"}, 0, 0, 0),
        ({"way": "platform"}, 0, 0, 0),  # with no sitting under way
    ],
)
def test_time_left_counts_only_those_who_can_work_and_are_here(admin, retold, change, away, active, usable):
    retold.workers.update(**{"wait": "", "seen_at": timezone.now() - timedelta(seconds=away)} | change)
    Campaign.objects.update(state="running")
    page = admin.get(DASHBOARD).text
    assert ("with 1 at work" if active else "nobody is at work") in page
    assert ("0 people can work just now, and these settings can need 1" in " ".join(page.split())) == (not usable)


def test_a_withdrawn_text_is_lost_at_a_step_of_its_own(admin, retold):
    assert "Not withdrawn" not in admin.get(DASHBOARD).text
    retold.sentences.filter(round=2).update(status="withdrawn")
    page = admin.get(DASHBOARD).text
    assert page.index('funnel-kept">1<') < page.index("1 withdrawn") < page.index('funnel-distinct">1<')


def test_verdicts_that_a_withdrawal_has_opened_again(admin):
    campaign, sentence = one_paraphrase((True, True), (True, True))
    assert troubles(admin) == []
    joining.withdraw(campaign.workers.latest("id"))
    work.drain()
    assert troubles(admin) == ["reopened"]
    newcomer = join(campaign)
    for _ in range(2):
        answer(newcomer, True)
    assert troubles(admin) == [] and fresh(sentence).status == "accepted"


def test_a_used_up_budget(admin):
    campaign = make_campaign(2, preset="pilot", prices={"paraphrase": 1_000_000}, budget=100_000_000)
    lifecycle.update(campaign, {"budget": 1}, None)
    assert troubles(admin) == ["budget"]


def test_answers_that_nobody_attends_to(admin):
    Person(make_campaign(preset="pilot")).send(text="Something else entirely.")
    assert troubles(admin) == []
    Change.objects.update(due_at=timezone.now() - timedelta(minutes=2))
    assert troubles(admin) == ["unattended"]
    work.drain()
    assert troubles(admin) == []


@pytest.mark.parametrize(("error", "code"), [(ValueError, "failing"), (meaning.MeaningUnavailable, "meaning_model")])
def test_failing_background_work_shows_its_error_as_text(admin, monkeypatch, error, code):
    def fail(*arguments):
        raise error("<b>no room</b>")

    monkeypatch.setattr(new_sentences, "score", fail)
    Person(make_campaign(preset="pilot")).do(text="Something else entirely.")
    assert troubles(admin) == [code]
    assert "&lt;b&gt;no room" in admin.get(DASHBOARD).text


def test_a_worker_who_has_seen_all_gold_of_one_kind(admin):
    campaign = make_campaign()
    worker = Person(campaign).worker
    campaign.workers.update(gold_seen=1)
    assert troubles(admin) == []
    campaign.workers.update(gold_dealt=worker.gold_dealt + gold.unseen(Campaign.objects.get(), worker, ["equivalence"]))
    assert troubles(admin) == ["gold_seen"]


def test_only_ones_own_campaigns_share_the_chart(admin, retold):
    other = make_campaign(slug="other", name="The other", preset="pilot")
    assert "The other: all accepted" in admin.get(DASHBOARD, {"compare": "other"}).text
    Member.objects.filter(pool=other).update(user=researcher("stranger"))
    assert "The other" not in admin.get(DASHBOARD, {"compare": "other"}).text
