import io

import pytest

from acquisition.background import work
from acquisition.jobs import drawing, findings, pairs, reports
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from hits.work import answering, joining
from tests.acquisition.release.releases import files_of, varied, work_on
from tests.support.campaigns import make_campaign
from tests.support.jobs import make_job, work_through
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def campaign():
    campaign = make_campaign(1, preset="pilot", rounds=1, paraphrases_per_input=4)
    work_on(campaign, varied, people=4)
    return campaign


def annotated(campaign, kind, slug, answers, *, seed=0, raters=None):
    """A job on one drawn pair, with each named person's answer."""
    job = make_job(0, kind=kind, slug=slug, raters=raters or len(answers), launch=False)
    drawing.draw(job, campaign, 1, seed, None)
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


def test_an_audited_text_that_has_left_the_corpus_is_in_no_figure(campaign):
    annotated(campaign, "audit", "main", {"ana": False})
    assert "1 of 1 accepted paraphrase (100%, all of one source)" in files_of(campaign)["README.md"]
    exclusions.rule(campaign, campaign.jobs.get().pairs.get().sentence.worker, "exclude", None)
    work.drain()
    assert findings.audit_findings(campaign) is None


def test_a_comparison_with_only_ties_is_still_reported(campaign):
    annotated(campaign, "comparison", "ties", {"ana": True, "ben": False})
    assert "1 comparison on which the auditors were evenly split" in files_of(campaign)["paper/methods.tex"]


def test_two_comparison_jobs_count_a_chain_once(campaign):
    for seed in range(4):
        annotated(campaign, "comparison", f"job-{seed}", {f"expert {seed}": True}, seed=seed)
    assert len(set(campaign.jobs.values_list("pairs__other_sentence"))) > 1
    found = findings.audit_findings(campaign)
    assert (found["preferred"]["n"] if found["preferred"] else 0) + found["ties"] == 1


def test_a_pair_with_only_some_of_its_answers_is_in_no_figure(campaign):
    annotated(campaign, "audit", "main", {"ana": True})
    annotated(campaign, "audit", "abandoned", {"ben": False}, raters=3)
    found = findings.audit_findings(campaign)
    assert (found["faulty"]["count"], found["faulty"]["n"], found["incomplete"]) == (0, 1, 1)
    methods = files_of(campaign)["paper/methods.tex"]
    assert "left out 1 audited pair with only some" in methods and "In an audit by 1 auditor," in methods


def test_a_job_can_be_left_out_and_taken_back_and_the_methods_say_so(campaign):
    annotated(campaign, "audit", "trial", {"ana": False})
    client, tab = signed_in(), "/admin/campaigns/study/corpus/"
    client.post(tab, {"licence": "mit", "left_out_jobs": ["trial"]})
    files = files_of(campaign)
    assert findings.audit_findings(campaign) is None and "jobs/audit-trial.jsonl" not in files
    assert "leave out the results of 1 annotation job" in files["paper/methods.tex"]
    client.post(tab, {"licence": "mit"})
    assert findings.audit_findings(campaign)["faulty"]["n"] == 1


def test_uploaded_pairs_are_not_counted_as_top_pinc(campaign):
    job = make_job(0, kind="comparison", raters=1, launch=False)
    drawing.draw(job, campaign, 1, 0, None)
    pairs.upload(job, io.BytesIO(b"source,paraphrase,other\nIt rains.,Rain falls.,It is wet.\n"), "more.csv", None)
    work_through(lifecycle.launch(job, None), lambda page: {"answer": "yes"})
    figures = reports.report(job)["comparison"]
    assert [figures[name]["n"] for name in ("preferred", "drawn", "uploaded")] == [2, 1, 1]
    assert findings.audit_findings(campaign)["preferred"] == figures["drawn"]
    shown = signed_in().get("/admin/jobs/job/").text
    assert "Top-PINC paraphrase preferred" in shown and "preferred to “other”" in shown
