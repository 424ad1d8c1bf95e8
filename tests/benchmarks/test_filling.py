from acquisition import reports
from benchmarks import filling
from tests.support.campaigns import assert_verified


def test_a_filled_campaign_is_sound_and_has_every_copy(transactional_db, monkeypatch):
    for name, value in {"SEED_SOURCES": 2, "MOST_CREWS": 3, "COPIES_AT_ONCE": 2}.items():
        monkeypatch.setattr(filling, name, value)
    campaign = filling.fill("large", 12, unstarted=1)
    report = reports.report(campaign)
    assert (campaign.state, report["sources"], report["chains"]["open"]) == ("running", 13, 1)
    assert report["written"] >= 60 and report["written"] % 6 == 0
    assert campaign.workers.count() == 30
    assert_verified()
