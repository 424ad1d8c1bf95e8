import pytest

from tests.acquisition.release.releases import worked_campaign


@pytest.fixture
def campaign(transactional_db):
    """Three finished chains of two rounds, with some negatives."""
    return worked_campaign(people=2)
