"""The Recruiting tab's warning about its links, and the form for a platform."""

import pytest

from acquisition.config import public_address
from acquisition.recruiting import ways_in
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.recruiting.people import recruited_campaign
from tests.support.researchers import signed_in

TAB = "/admin/campaigns/study/recruiting/"


@pytest.mark.parametrize(
    ("hosts", "reach"),
    [
        ("localhost:8000 127.0.0.1 [::1]:8000 0.0.0.0 lab.localhost LOCALHOST.", "on this computer"),
        ("10.1.2.3 192.168.0.9:8000 172.16.0.1 100.64.0.1 [fd00::1] labserver pc.local", "inside your own network"),
        ("retold.example.org 8.8.8.8 [2606:4700::1] localhost.example.org", ""),
    ],
)
def test_an_address_is_judged_by_its_text(settings, hosts, reach):
    for host in hosts.split():
        settings.BASE_URL = f"http://{host}"
        assert public_address.warning().partition("opens only ")[2].partition(".")[0] == reach, host


def test_the_tab_warns_of_links_that_outsiders_cannot_open(db, settings):
    recruited_campaign(1)
    settings.BASE_URL = "http://127.0.0.1:8000"
    assert "opens only on this computer" in signed_in().get(TAB).text
    settings.BASE_URL = "https://retold.example.org"
    assert 'id="address"' not in signed_in().get(TAB).text


def test_the_form_sets_minutes_of_work_and_keeps_seconds_that_someone_else_has_set(db):
    campaign = recruited_campaign(1)
    tab = Tab(signed_in(), TAB + "platform/prolific/")
    ways_in.set_recruiter(campaign, {"task_seconds": {"equivalence": 30}}, None)
    assert "3600" in tab.press("Save", {"seconds_paraphrase": 4000}).text
    entered = {"work_minutes": 20, "seconds_paraphrase": 75, "repeat": "on", "autopilot": "on"}
    page = " ".join(tab.press("Save", entered, follow=True).text.split())
    assert "for 20 minutes of work." in page and "does nothing until you confirm a cap" in page
    recruiter = ways_in.recruiter_of(campaign)
    assert (recruiter.task_seconds, recruiter.repeat) == ({"equivalence": 30, "paraphrase": 75}, True)
    Tab(tab.client, tab.address).press("Save", {"seconds_paraphrase": "", "seconds_equivalence": ""})
    assert ways_in.recruiter_of(campaign).task_seconds is None
    assert 'name="autopilot"' not in tab.client.get(TAB + "platform/sona/").text
