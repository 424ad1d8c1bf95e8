import pytest
from django.conf import settings

from acquisition.accounts import teams
from acquisition.models import Errand
from acquisition.setup import uploads
from acquisition.simulation import rehearsal
from tests.acquisition.setup.helpers import SETUP
from tests.support.axe import assert_accessible
from tests.support.campaigns import make_campaign, researcher, sentence
from tests.support.researchers import share_session


@pytest.fixture
def phone(live_server, owner, new_page):
    page = new_page(base_url=live_server.url, viewport={"width": 360, "height": 800})
    share_session(owner, page, live_server)
    return page


def test_every_page_is_accessible_and_fits_a_phone(phone):
    campaign = make_campaign(2, launch=False)
    upload = uploads.hold(campaign, researcher(), "a.csv", f"id,text\n1,{sentence(7)}\n2,Short.".encode())
    invitation = teams.invite(campaign, "viewer", researcher())[1].removeprefix(settings.BASE_URL)
    steps = ["sources/", f"sources/{upload.pk}/", "instructions/", "gold-and-pay/", "launch/", "settings/"]
    for url in ["/admin/new-campaign/", *(SETUP + step for step in steps), "/admin/campaigns/study/team/", invitation]:
        if url == invitation:
            phone.context.clear_cookies()
        assert phone.goto(url).ok and phone.url.endswith(url)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, url
        assert phone.evaluate("document.activeElement.tagName") != "IFRAME"
        assert_accessible(phone)


def test_a_rehearsals_progress_and_end_appear_without_a_reload(phone):
    rehearsal.request(make_campaign(1, launch=False), researcher(), workers=6, quality="mixed")
    Errand.objects.update(state="running", progress=0.4)
    phone.goto(SETUP)
    assert phone.get_by_text("Rehearsing: 40%").is_visible()
    Errand.objects.update(state="failed", error="It was stopped.")
    phone.get_by_text("It was stopped.").wait_for()
    assert phone.get_by_role("button", name="Rehearse").is_visible()
