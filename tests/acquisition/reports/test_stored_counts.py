"""A large study is counted again when it has changed, and only then."""

import json

import pytest

from acquisition import reports
from acquisition.background import work
from acquisition.jobs import drawing, findings
from acquisition.jobs import reports as job_reports
from acquisition.models import Campaign, Job, Snapshot
from acquisition.recruiting import erasure
from acquisition.reports import snapshots
from acquisition.simulation.crowd import Mix, simulate
from acquisition.steering import chains, exclusions, rulings
from acquisition.studies import lifecycle
from tests.support.campaigns import NO_GOLD, Person, add_sources, api_client, make_campaign, sentence
from tests.support.jobs import make_job, work_through
from tests.support.researchers import open_and_wait, signed_in

pytestmark = pytest.mark.django_db(transaction=True)
SMALL = {"rounds": 1, "max_votes": 1, "vote_lead": 1, "prices": {"paraphrase": 50_000}, **NO_GOLD}


@pytest.fixture(autouse=True)
def counts(monkeypatch):
    """Every study is large. Gives the subjects that have been counted."""
    for limit in ("MOST_SOURCES", "MOST_ANNOTATIONS"):
        monkeypatch.setattr(snapshots, limit, 0)
    counted, counter = [], snapshots._count
    monkeypatch.setattr(snapshots, "_count", lambda study, subject: counted.append(subject) or counter(study, subject))
    return counted


def served(plural="campaigns", slug="study"):
    answer = api_client().get(f"/api/v1/{plural}/{slug}/report/").json()
    return {name: figure for name, figure in answer.items() if name not in ("time_left", "warnings")}


def as_json(figures):
    return json.loads(json.dumps(figures))


def test_an_unchanged_campaign_is_counted_once_for_rest_and_the_dashboard(counts):
    Person(make_campaign(2, **SMALL)).do(text="Since 1850 a bridge has carried traffic over the river.")
    work.sweep()
    first = served()
    work.sweep()  # it takes the lock of every running study
    Snapshot.objects.update(due_at="2000-01-01T00:00Z")
    page = open_and_wait(signed_in(), "/admin/campaigns/study/")
    assert (first["written"], served(), counts.count("report")) == (1, first, 1)
    assert "data-figure" in page and "has changed since" not in page


def test_rest_shows_each_kind_of_change_at_once():
    campaign, rest = make_campaign(2, **SMALL), api_client()

    def accepted():
        return campaign.sentences.filter(status="accepted").first()

    changes = [
        lambda: simulate(campaign, Mix(careful=4), seed=1),
        lambda: rulings.rule(campaign, accepted(), "equivalence", False, None),
        lambda: rest.patch("/api/v1/campaigns/study/", {"budget": "99"}, format="json"),
        lambda: chains.add_round(campaign, None, number=2),
        lambda: add_sources(campaign, [sentence(7)]),
        lambda: lifecycle.pause(campaign, None),
        lambda: erasure.erase(campaign, accepted().worker, None),
        lambda: exclusions.rule(campaign, campaign.workers.filter(erased_at=None, done__gt=0).first(), "exclude", None),
        lambda: lifecycle.close(campaign, None),
    ]
    for number, change in enumerate(changes):
        before = served()
        change()
        assert before != served() == as_json(reports.report(Campaign.objects.get())), number
        work.drain()
        assert served() == as_json(reports.report(Campaign.objects.get())), number


def test_a_change_during_the_count_outdates_it(monkeypatch):
    campaign = make_campaign(1, **SMALL)
    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "report", lambda c: (reports.report(c), add_sources(campaign, [sentence(7)]))[0])
        assert served()["sources"] == 1
    assert served()["sources"] == 2


def test_the_dashboard_says_when_its_count_is_outdated():
    campaign = make_campaign(1, **SMALL)
    served()
    add_sources(campaign, [sentence(7)])
    assert "the campaign has changed since" in " ".join(signed_in().get("/admin/campaigns/study/").text.split())


def test_another_release_counts_for_itself(monkeypatch, counts):
    make_campaign(1, **SMALL)
    served()
    monkeypatch.setattr(snapshots, "__version__", "99")
    assert snapshots.of_campaign(Campaign.objects.get()).pending
    served()
    assert counts == ["report", "report"]


def test_an_audit_and_its_findings_follow_the_job_and_the_campaign(counts):
    campaign = make_campaign(2, **SMALL)
    simulate(campaign, Mix(careful=4), seed=1)
    job = make_job(0, kind="audit", launch=False)
    drawing.draw(job, campaign, None, 0, None)
    job = lifecycle.launch(job, None)
    assert served("jobs", "job") == served("jobs", "job") and counts == ["report"]

    changes = [
        lambda: work_through(job, lambda page: {"answer": "yes"}),
        lambda: erasure.erase(campaign, campaign.sentences.filter(status="accepted").first().worker, None),
        lambda: api_client().patch("/api/v1/campaigns/study/publication/", {"left_out_jobs": ["job"]}, format="json"),
    ]
    for change in changes:
        before = findings.audit_findings(campaign)
        change()
        Snapshot.objects.update(due_at="2000-01-01T00:00Z")
        open_and_wait(signed_in(), "/admin/campaigns/study/")
        open_and_wait(signed_in(), "/admin/campaigns/study/")
        assert before != snapshots.of_findings(Campaign.objects.get()).figures == findings.audit_findings(campaign)
        assert served("jobs", "job") == as_json(job_reports.report(Job.objects.get()))
