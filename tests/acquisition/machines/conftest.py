import pytest

from acquisition.config import _outside
from tests.support import chat as stand_in


@pytest.fixture
def chat(db, settings):
    with stand_in.running() as chat:
        settings.OUTBOUND_ALLOW = _outside.allowed(chat.place)
        yield chat
