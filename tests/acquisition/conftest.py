import pytest

from tests.support.campaigns import researcher


@pytest.fixture
def owner(db, client):
    """A browser without JavaScript, signed in as the researcher who owns `make_campaign`'s campaigns."""
    client.force_login(researcher())
    return client
