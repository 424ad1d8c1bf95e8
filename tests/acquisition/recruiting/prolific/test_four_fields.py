import re
from dataclasses import replace

import pytest

from acquisition.models import Campaign, Job
from acquisition.recruiting.prolific import autopilot, start
from acquisition.studies import lifecycle
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import Prolific
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.recruiting.people import DOLLAR
from tests.support.campaigns import make_campaign
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

START, LAUNCH = "/admin/campaigns/study/recruiting/prolific/start/", "/admin/campaigns/study/setup/launch/"
GO = "Launch and start the autopilot"


@pytest.fixture
def stand_in(db, prolific_server, monkeypatch):
    monkeypatch.setenv("RETOLD_PROLIFIC_URL", prolific_server.api_url)
    make_campaign(3, preset="paid", launch=False)
    return prolific_server


def fill(stand_in, address=START, **entered):
    return Tab(signed_in(), address).press("Save and continue", {"token": stand_in.token, "cap": "60", **entered})


def now():
    campaign = Campaign.objects.get()
    return campaign.state, autopilot.state(campaign.recruiter).cap


def test_each_mistake_is_named_beside_its_field(stand_in):
    mistakes = {"token": "wrong", "hourly": "7.99", "cap": "1", "countries": "United Kingdon", "languages": "Elvish"}
    for name, value in mistakes.items():
        refused = fill(stand_in, **{name: value})
        assert list(refused.context["form"].errors) == [name] and stand_in.token not in refused.text
        assert ("Your token is stored" in refused.text) == (name in ("countries", "languages"))
    assert not start.is_ready(Campaign.objects.get())
    fill(stand_in, countries="UK, U.S.A., gb, GBR", languages="en")
    assert start.audience(Campaign.objects.get())[:2] == (["United Kingdom", "United States"], ["English"])


def test_nothing_is_started_unconfirmed_from_a_stale_page_or_where_nobody_could_get_in(stand_in, monkeypatch, settings):
    assert fill(stand_in).url == LAUNCH
    stale = Tab(signed_in(), LAUNCH)
    assert "Tick the box" in stale.press(GO, follow=True).text
    lifecycle.update(Campaign.objects.get(), {"budget": 900 * DOLLAR}, None)
    assert "out of date" in stale.press(GO, {"confirm": "on"}, follow=True).text
    settings.BASE_URL = "http://127.0.0.1:8000"
    monkeypatch.setattr(account, "is_live", lambda: True)
    assert "could not get in" in Tab(signed_in(), LAUNCH).press(GO, {"confirm": "on"}, follow=True).text
    assert now() == ("draft", None) and not stand_in.studies


def test_a_launch_that_fails_half_way_is_taken_up_again(stand_in):
    start.choose(Campaign.objects.get(), None)
    assert "Prolific’s highest" in signed_in().get(START).text
    fill(stand_in, minutes=30)
    page = " ".join(signed_in().get(LAUNCH).text.split())
    said = re.search(r'id="sum">(.*?)</p>', page)[1]
    total, pay, sessions, reward, hours, rate, fee, percent = map(float, re.findall(r"[\d.]+", said))
    assert (sessions * reward, pay * percent / 100) == pytest.approx((pay, fee), abs=0.011)
    assert (hours * rate, pay + fee) == pytest.approx((pay, total), abs=0.011)
    assert "paid in full even if work runs out" in page
    stand_in.fail("/cost/", 400, times=2)
    assert "nothing was bought" in Tab(signed_in(), LAUNCH).press(GO, {"confirm": "on"}, follow=True).text
    assert now() == ("draft", None)
    Tab(signed_in(), LAUNCH).press(GO, {"confirm": "on"})
    assert now() == ("running", 60 * DOLLAR)
    assert [(each["reward"], each["estimated_completion_time"]) for each in stand_in.studies.values()] == [(600, 30)]
    Tab(signed_in(), START.replace("start", "autopilot")).press("Confirm", {"cap": "90", "confirm": "on"})
    assert now() == ("running", 90 * DOLLAR) and Campaign.objects.get().budget == 90 * DOLLAR


def test_the_currency_follows_the_account_and_the_amounts_are_shown_again(stand_in, monkeypatch):
    check_token = Prolific.check_token
    monkeypatch.setattr(Prolific, "check_token", lambda client: replace(check_token(client), currency="GBP"))
    assert fill(stand_in).url == START
    assert "Spending cap, in GBP" in signed_in().get(START).text


def test_a_job_starts_from_the_same_page(stand_in):
    make_job(2, launch=False)
    address = "/admin/jobs/job/recruiting/prolific/start/"
    assert fill(stand_in, address).url == address
    Tab(signed_in(), address).press(GO, {"confirm": "on"})
    assert (Job.objects.get().state, autopilot.state(Job.objects.get().recruiter).on) == ("running", True)
