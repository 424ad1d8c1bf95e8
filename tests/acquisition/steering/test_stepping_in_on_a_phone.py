import pytest

from acquisition.admin import pages
from acquisition.simulation.crowd import Mix, simulate
from tests.support.axe import assert_accessible
from tests.support.campaigns import make_campaign
from tests.support.researchers import share_session, signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def test_tables_show_their_main_column_and_a_ruling_keeps_its_place(live_server, new_page):
    campaign = make_campaign(1, rounds=2, paraphrases_per_input=3, gold_min_seen=2, max_votes=1)
    simulate(campaign, Mix(careful=4))
    page = new_page(viewport={"width": 360, "height": 640})
    share_session(signed_in(), page, live_server)
    for name, heading in [("dashboard", "Lesk divergence"), ("workers", "Right on gold"), ("gold", "Missed")]:
        page.goto(live_server.url + pages.url(campaign, name))
        box = page.locator(f"table.stacked td[data-label='{heading}']").first.bounding_box()
        assert box["x"] + box["width"] <= 360, name
    page.goto(live_server.url + pages.url(campaign, "corpus"))
    assert_accessible(page)

    page.goto(live_server.url + pages.url(campaign, "chain", campaign.chains.get().pk))
    node = page.locator(f"#{page.locator('.tree > li:has(.step-in)').last.get_attribute('id')}")
    assert node.bounding_box()["y"] > 640
    node.get_by_role("link", name="Overrule").click()
    page.get_by_label("Equivalent: no").click()
    node.get_by_text("ruled no").wait_for()
    page.wait_for_function("() => document.querySelector(':target').getBoundingClientRect().top < innerHeight")
