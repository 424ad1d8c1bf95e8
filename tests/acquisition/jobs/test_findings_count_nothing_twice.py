import pytest

from acquisition.background import work
from acquisition.jobs import drawing, findings
from acquisition.studies import lifecycle
from hits import answering, joining
from tests.acquisition.release.releases import files_of, varied, work_on
from tests.support.campaigns import make_campaign
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def campaign():
    campaign = make_campaign(1, preset="pilot", rounds=1, paraphrases_per_input=4)
    work_on(campaign, varied, people=4)
    return campaign


def annotated(campaign, kind, slug, answers):
    """A job on one drawn pair, with each named person's answer."""
    job = make_job(0, kind=kind, slug=slug, raters=len(answers), launch=False)
    drawing.draw(job, campaign, 1, 0, None)
    job = lifecycle.launch(job, None)
    for person, answer in answers.items():
        answering.submit(answering.ask(joining.join(job, person)), {"answer": answer})
    work.drain()


def test_drawing_again_does_not_compare_a_chain_twice(campaign):
    job = make_job(0, kind="comparison", launch=False)
    assert [drawing.draw(job, campaign, None, seed, None)["added"] for seed in range(6)] == [1, 0, 0, 0, 0, 0]


def test_an_expert_who_met_a_paraphrase_in_two_jobs_has_one_vote(campaign):
    annotated(campaign, "audit", "trial", {"ana": True})
    annotated(campaign, "audit", "main", {"ana": True, "ben": False})
    faulty = findings.audit_findings(campaign)["faulty"]
    assert (faulty["count"], faulty["n"]) == (1, 1)


def test_a_comparison_with_only_ties_is_still_reported(campaign):
    annotated(campaign, "comparison", "ties", {"ana": True, "ben": False})
    assert "1 comparison on which the auditors were evenly split" in files_of(campaign)["paper/methods.tex"]
