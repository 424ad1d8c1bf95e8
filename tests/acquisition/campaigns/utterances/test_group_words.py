"""The words of a group's sources are counted by the background, and not in the request that launches."""

import pytest

from acquisition.background import work
from acquisition.campaigns import sources
from acquisition.reading import SourceRow
from acquisition.studies import lifecycle
from tests.support.campaigns import NO_GOLD, assert_verified, make_campaign

pytestmark = pytest.mark.django_db


def add(campaign, *texts):
    rows = [SourceRow(line, text, "", {"intent": intent}) for line, (text, intent) in enumerate(texts, 1)]
    sources.add(campaign, sources.screen(campaign, rows), None)


def words(campaign):
    return list(campaign.chains.order_by("id").values_list("group_words", flat=True))


def test_they_come_after_the_launch_and_later_sources_leave_them_alone():
    campaign = make_campaign([], preset="utterances", taboo_words=2, launch=False, **NO_GOLD)
    add(campaign, ("Play [jazz](genre)", "music"), ("Play a song", "music"), ("Stop it", ""))
    campaign = lifecycle.launch(campaign, None)
    assert words(campaign) == [None] * 3 and campaign.hits.count() == 3
    work.drain()
    first = [{"play": 1, "song": 0.5}] * 2 + [{}]
    assert words(campaign) == first
    add(campaign, ("Skip a song", "music"))
    work.drain()
    assert words(campaign) == [*first, {"play": 2 / 3, "song": 2 / 3, "skip": 1 / 3}]
    assert_verified()
