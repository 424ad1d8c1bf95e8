import json

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from acquisition.background import errands
from acquisition.jobs import drawing, findings, reports
from acquisition.models import Snapshot
from acquisition.reports import snapshots
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from tests.support.axe import assert_accessible
from tests.support.campaigns import NO_GOLD, make_campaign
from tests.support.jobs import make_job, work_through
from tests.support.researchers import open_and_wait, share_session, signed_in

pytestmark = pytest.mark.django_db(transaction=True)
RESULTS, DASHBOARD = "/admin/jobs/job/", "/admin/campaigns/study/"


@pytest.fixture(autouse=True)
def two_is_large(monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_ANNOTATIONS", 1)


def test_a_small_job_is_always_fresh():
    make_job(1)
    assert "0 of 1 pair complete" in open_and_wait(signed_in(), RESULTS)
    assert not Snapshot.objects.exists()


def test_a_large_one_shows_its_last_count_with_its_age():
    job, client = make_job(2), signed_in()
    first = open_and_wait(client, RESULTS)
    assert "being counted" in first and "Download CSV" in first and "Nobody has annotated" not in first

    work_through(job, lambda page: {"score": "9"})
    page = open_and_wait(client, RESULTS)
    assert "0 of 2 pairs complete" in page and "These figures were counted" in " ".join(page.split())

    Snapshot.objects.update(due_at=timezone.now())
    open_and_wait(client, RESULTS)
    assert "2 of 2 pairs complete" in open_and_wait(client, RESULTS)
    assert json.dumps(Snapshot.objects.get().figures) == json.dumps(reports.report(job))  # charts need the order


def test_a_large_audit_of_a_small_campaign_holds_up_only_its_findings():
    campaign = make_campaign(2, rounds=1, paraphrases_per_input=1, max_votes=1, vote_lead=1, **NO_GOLD)
    simulate(campaign, Mix(careful=4), seed=1)
    job, client = make_job(0, kind="audit", launch=False), signed_in()
    drawing.draw(job, campaign, None, 0, None)
    work_through(lifecycle.launch(job, None), lambda page: {"answer": "yes"})

    first = open_and_wait(client, DASHBOARD)
    assert "data-figure" in first and "This audit is large" in first and "Faulty paraphrases" not in first
    assert "Faulty paraphrases" in open_and_wait(client, DASHBOARD)
    assert Snapshot.objects.get().figures == findings.audit_findings(campaign)


def test_the_first_count_appears_without_a_reload(page, live_server):
    make_job(2)
    share_session(signed_in(), page, live_server)
    page.goto(live_server.url + RESULTS)
    expect(page.get_by_text("being counted")).to_be_visible()
    assert errands.run_next()
    expect(page.get_by_text("0 of 2 pairs complete")).to_be_visible(timeout=20_000)
    assert_accessible(page)
