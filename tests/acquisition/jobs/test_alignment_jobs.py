import json

import pytest

from acquisition.background import work
from acquisition.jobs import reports
from acquisition.reading.webanno import read_webanno
from hits.kinds import KINDS
from scoring import alignment
from tests.support import needs
from tests.support.alignment import A, B, build
from tests.support.campaigns import api_client, assert_verified
from tests.support.jobs import as_file, make_job, results_of, work_through

pytestmark = pytest.mark.django_db(transaction=True)
PAIRS = "/api/v1/jobs/job/pairs/"


def test_samesame_imports_into_a_job_with_every_link_accounted_for(public_data):
    job, client = make_job(0, kind="alignment", raters=2, launch=False), api_client()
    with (public_data / "samesame" / "samesame.zip").open("rb") as file:
        done = client.post(PAIRS, {"file": file}, format="multipart").json()
    assert (done["added"], [links["read"] for links in done["links"].values()]) == (39, [111, 192, 643])
    stored = sum(len(annotation["links"]) for row in results_of(job) for annotation in row["annotations"])
    assert stored == sum(links["kept"] for links in done["links"].values())
    direct = alignment.agreement_by_level(read_webanno(public_data / "samesame").pairs)
    reported = client.get("/api/v1/jobs/job/report/").json()["alignment"]["agreement"]
    assert [level["kappa"] for level in reported.values()] == pytest.approx([level.kappa for level in direct.values()])


def test_a_broken_webanno_file_is_named():
    make_job(0, kind="alignment", launch=False)
    response = api_client().post(PAIRS, {"file": as_file([{}], "broken.xmi")}, format="multipart")
    assert response.status_code == 400
    assert "broken.xmi" in response.json()["file"][0]


def test_sentence_kappa_equals_scikit_learns():
    needs.need_module("sklearn", "test")
    from sklearn.metrics import cohen_kappa_score

    labels = [["sure", "none", "unsure", "sure", "none"], ["sure", "none", "sure", "unsure", "none"]]
    job = make_job(
        [{"source": A, "paraphrase": f"{n} {B}"} for n in range(5)], kind="alignment", raters=2, language="de"
    )
    for own in labels:
        work_through(
            job,
            lambda page, own=own: {"alignment": json.dumps(build(A, page.texts["b"], own[int(page.texts["b"][0])]))},
        )
    assert reports.report(job)["alignment"]["agreement"]["sentence"]["kappa"] == pytest.approx(
        cohen_kappa_score(*labels)
    )
    assert [row["label"] for row in results_of(job)] == [1, 0, 1, 1, 0]
    assert_verified()


def test_the_parser_proposes_events_in_the_background():
    if not alignment.is_available():
        needs.missing("spaCy's English model", "python -m spacy download en_core_web_sm")
    job = make_job([{"source": "Mia fed the cat.", "paraphrase": "The cat was fed."}], kind="alignment")
    assert (job.state, job.hits.count()) == ("running", 0)
    work.drain()
    assert job.hits.get().payload["proposals"]["a"] == alignment.propose_events("Mia fed the cat.") != []
    assert_verified()


@pytest.mark.parametrize(("verdict", "passes"), [("sure", True), ("unsure", True), ("none", False)])
def test_gold_grades_the_sentence_link(verdict, passes):
    assert KINDS["alignment"].grade(build(verdict=verdict), {"answer": True}) is passes
