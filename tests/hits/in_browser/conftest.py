import pytest

from tests.hits.in_browser.working import PHONE, consent


@pytest.fixture
def served(live_server, settings, transactional_db):
    settings.BASE_URL = live_server.url
    return live_server.url


@pytest.fixture
def join(served, new_page):
    """Opens a study's link on a phone-sized page, and consents."""

    def join_study(study, **options):
        page = new_page(viewport=PHONE, **options)
        page.goto(study.worker_url)
        consent(page)
        return page

    return join_study
