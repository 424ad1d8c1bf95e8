import pytest

from acquisition.steering import chains
from tests.acquisition.recruiting.people import fresh, recruited_campaign

pytestmark = pytest.mark.django_db


def test_a_second_round_doubles_what_a_chain_needs_of_the_rewards_for_sittings():
    campaign = recruited_campaign(1)
    chains.add_round(campaign, None, number=2)
    assert fresh(campaign).topic_reward == pytest.approx(2 * campaign.topic_reward, abs=1)
    assert campaign.topic_reward > 0
