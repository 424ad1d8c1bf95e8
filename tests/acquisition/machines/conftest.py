import pytest

from acquisition.config import service_urls
from tests.support import chat as stand_in


@pytest.fixture
def chat(db, settings):
    with stand_in.running() as chat:
        settings.OUTBOUND_ALLOW = service_urls.allowed(chat.place)
        yield chat
