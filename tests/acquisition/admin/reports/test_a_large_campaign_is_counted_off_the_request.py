import pytest
from django.utils import timezone

from acquisition import reports
from acquisition.models import Snapshot
from acquisition.reports import snapshots
from tests.support.campaigns import add_sources, api_client, sentence
from tests.support.researchers import open_and_wait


@pytest.fixture
def visit(admin, retold):
    return lambda: open_and_wait(admin, "/admin/campaigns/study/")


def test_a_small_campaign_is_always_fresh(visit):
    assert "data-figure" in visit()
    assert not Snapshot.objects.exists()


def test_a_large_one_shows_its_last_count_with_its_age(visit, retold, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_PARAPHRASES", 1)
    assert "being counted" in visit()
    assert Snapshot.objects.get().figures | {"diversity": None} == reports.report(retold) | {"diversity": None}

    add_sources(retold, [sentence(1)])
    visit()
    page = visit()
    assert 'chains-open">1<' in page and "These figures were counted" in " ".join(page.split())
    assert api_client().get("/api/v1/campaigns/study/report/").json()["chains"]["open"] == 2

    Snapshot.objects.update(due_at=timezone.now())
    visit()
    assert 'chains-open">2<' in visit()


def test_a_count_that_fails_says_why(visit, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_PARAPHRASES", 1)
    monkeypatch.setattr(snapshots, "report", lambda campaign: 1 / 0)
    visit()
    assert "ZeroDivisionError" in visit()
