import json

import pytest
from django.template.loader import render_to_string

from acquisition.jobs import drawing, findings
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from hits.errors import Refused
from scoring.intervals import by_source, share_over_sources
from tests.support.campaigns import NO_GOLD, Person, api_client, assert_verified, make_campaign
from tests.support.jobs import make_job, results_of, work_through

pytestmark = pytest.mark.django_db(transaction=True)
QUICK = {"rounds": 1, "paraphrases_per_input": 3, "max_votes": 1, "vote_lead": 1, **NO_GOLD}


@pytest.fixture
def campaign():
    campaign = make_campaign(4, **QUICK)
    simulate(campaign, Mix(careful=5), seed=1)
    return campaign


def drawn(campaign, size=None, seed=0, **values):
    job = make_job(0, launch=False, **values)
    drawing.draw(job, campaign, size, seed, None)
    return lifecycle.launch(job, None)


def test_a_seed_decides_the_sample(campaign):
    jobs = [drawn(campaign, 4, seed, slug=f"job-{n}") for n, seed in enumerate((1, 1, 2))]
    first, again, other = ({row["paraphrase_id"] for row in results_of(job)} for job in jobs)
    assert first == again != other
    assert len(first) == 4
    assert first <= set(campaign.sentences.filter(status="accepted").values_list("id", flat=True))


def test_the_findings_give_both_shares_beside_the_papers(campaign):
    audit, comparison = drawn(campaign, 5, kind="audit", slug="a"), drawn(campaign, kind="comparison", slug="c")
    assert findings.audit_findings(campaign) is None
    answers = iter([{"answer": "no", "fault": "missing_information"}, *[{"answer": "yes"}] * 4])
    work_through(audit, lambda page: next(answers))
    pinc = dict(campaign.sentences.values_list("text", "pinc"))
    work_through(comparison, lambda page: {"answer": "yes" if pinc[page.texts["a"]] > pinc[page.texts["b"]] else "no"})

    found = json.loads(json.dumps(findings.audit_findings(campaign)))
    faulty = share_over_sources(by_source((row["source"], not row["label"]) for row in results_of(audit)))
    assert [found["faulty"][key] for key in ("share", "low", "high")] == pytest.approx([0.2, *faulty[1:]])
    assert (found["faults"]["missing_information"], found["simulated"]) == (1, False)
    assert found["preferred"]["count"] == found["preferred"]["n"] == comparison.pairs.count() > 1
    assert {pair.swapped for pair in comparison.pairs.all()} == {True, False}
    markup = render_to_string("workbench/jobs/findings.html", {"findings": found})
    assert all(figure in markup for figure in (">20%<", ">8%<", ">100%<", ">88%<"))

    files = {name: list(rows) for name, rows in findings.release_files(campaign).items()}
    assert files == {"audit-a.jsonl": results_of(audit), "comparison-c.jsonl": results_of(comparison)}
    assert_verified()


def test_a_paraphrase_that_two_audits_disagree_on_counts_once_and_as_faulty(campaign):
    for answer in ("yes", "no"):
        work_through(drawn(campaign, 1, kind="audit", slug=answer), lambda page, answer=answer: {"answer": answer})
    faulty = findings.audit_findings(campaign)["faulty"]
    assert (faulty["count"], faulty["n"]) == (1, 1)


def test_nobody_audits_what_they_wrote_in_the_campaign():
    campaign = make_campaign(**QUICK | {"paraphrases_per_input": 1})
    writer = Person(campaign)
    writer.do(text="A stone bridge from 1850 still takes heavy traffic over the river.")
    with pytest.raises(Refused, match="no accepted paraphrase"):
        drawn(campaign, slug="early")
    work_through(campaign, lambda page: {"answer": "yes"})
    job = drawn(campaign, kind="audit")
    writer.open(job.worker_url)
    assert writer.send(consent="yes").kind == "wait"
    expert = Person(job)
    assert "named a fault" in expert.do(answer="yes", fault="ill_formed").markup
    assert expert.do(answer="yes").kind == "done"


def test_drawing_needs_a_campaign_of_ones_own(campaign):
    stranger, body = api_client("stranger"), {"campaign": "study", "size": 2}
    stranger.post("/api/v1/jobs/", {"name": "Theirs", "slug": "theirs", "kind": "audit"}, format="json")
    assert list(stranger.post("/api/v1/jobs/theirs/draw/", body, format="json").json()) == ["campaign"]
    make_job(0, launch=False)
    assert api_client().post("/api/v1/jobs/job/draw/", body, format="json").json()["added"] == 2
    assert api_client().get("/api/v1/jobs/job/").json()["campaign"] == "study"
