import pytest

from acquisition.campaigns import estimates
from acquisition.models import Campaign
from acquisition.simulation.crowd import Mix, simulate
from acquisition.troubles.listing import troubles
from tests.acquisition.campaigns.utterances.helpers import FLIGHT, draft, running
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import api_client

pytestmark = pytest.mark.django_db


def test_without_the_vote_on_grammar_no_task_or_gold_is_counted_for_it():
    campaign = running([FLIGHT], rounds=1, gold_min_seen=4, gold_rate=0.0)
    assert estimates.effort(campaign, chains=1, workers=3, dispute=0).tasks == {"paraphrase": 2, "equivalence": 4 + 12}
    simulate(campaign, Mix(careful=1))
    assert "gold_seen" not in [trouble.code for trouble in troubles(Campaign.objects.get())]


def test_the_launch_check_warns_of_a_column_that_the_file_or_a_page_lacks():
    draft([{"text": "hello"}], texts={"paraphrase_question": "Ask for {topic}"})
    warnings = " ".join(api_client().get(f"{API}launch-check/").json()["warnings"])
    assert "No source has the column “intent”" in warnings and "{topic}" in warnings
