from pathlib import Path

import pytest

from tests.support.axe import assert_accessible
from tests.support.campaigns import add_sources, sentence
from tests.support.researchers import share_session


@pytest.fixture
def signed_in(admin, retold, live_server, new_page):
    def open_page(**options):
        page = new_page(base_url=f"{live_server.url}/admin/campaigns/study/", **options)
        share_session(admin, page, live_server)
        return page

    return open_page


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_the_pages_are_accessible_and_fit(signed_in, retold, theme, width):
    page = signed_in(color_scheme=theme, viewport={"width": width, "height": 800})
    for route in ("./", "chains/", f"chains/{retold.chains.earliest('id').pk}/"):
        assert page.goto(route).ok
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_dashboard_keeps_up_by_itself_and_its_chart_downloads(signed_in, retold):
    page = signed_in()
    page.clock.install()
    page.goto("./")
    add_sources(retold, [sentence(1)])
    page.clock.fast_forward(11_000)
    page.wait_for_selector('[data-figure="chains-open"]:text-is("2")')
    with page.expect_download() as download:
        page.get_by_label("CSV of Divergence").click()
    assert "All accepted,2," in Path(download.value.path()).read_text(encoding="utf-8-sig")
