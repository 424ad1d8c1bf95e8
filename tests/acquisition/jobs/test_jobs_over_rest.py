import json

import pytest

from acquisition.models import Job
from tests.support.campaigns import api_client, assert_verified
from tests.support.jobs import as_file, make_job, pair_rows, work_through

pytestmark = pytest.mark.django_db(transaction=True)
JOBS = "/api/v1/jobs/"
NEW = {"name": "A job", "slug": "job", "kind": "rating", "raters": 2}


def download(client, name):
    return b"".join(client.get(f"{JOBS}job/{name}").streaming_content).decode()


def test_a_rating_job_runs_from_four_fields_to_its_means():
    client = api_client()
    assert client.post(JOBS, NEW, format="json").status_code == 201
    assert client.post(f"{JOBS}job/launch/").status_code == 409
    rows = [*pair_rows(2), *pair_rows(1), {"source": "Alone.", "paraphrase": ""}]
    imported = client.post(f"{JOBS}job/pairs/", {"file": as_file(rows)}, format="multipart").json()
    assert (imported["added"], [skip["line"] for skip in imported["skipped"]]) == (2, [3, 4])
    assert len(client.get(f"{JOBS}job/pairs/").json()["results"]) == 2
    assert client.post(f"{JOBS}job/launch/").json()["state"] == "running"

    for score in ("0", "7"):
        work_through(Job.objects.get(), lambda page, score=score: {"score": score})

    assert client.get(f"{JOBS}job/").json()["state"] == "finished"
    found = [json.loads(line) for line in download(client, "results.jsonl").splitlines()]
    assert [(r["source"], r["paraphrase"], r["mean"]) for r in found] == [(*r.values(), 3.5) for r in rows[:2]]
    assert client.get(f"{JOBS}job/report/").json()["rating"]["meaning"]["mean"] == 3.5
    assert_verified()


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"kind": "poem"}, "kind"),
        ({"raters": 0}, "raters"),
        ({"kind": "audit", "collect": 5}, "collect"),
        ({"independence": "fresh_eyes"}, "independence"),
        ({"prices": {"audit": "0.05"}}, "prices"),
    ],
)
def test_bad_settings_name_their_field(values, field):
    response = api_client().post(JOBS, NEW | values, format="json")
    assert (response.status_code, list(response.json())) == (400, [field])


def test_the_kind_never_changes_and_the_raters_freeze_at_launch():
    client = api_client()
    make_job(launch=False)
    assert "kind" in client.patch(f"{JOBS}job/", {"kind": "audit"}, format="json").json()
    assert client.patch(f"{JOBS}job/", {"raters": 4}, format="json").json()["raters"] == 4
    client.post(f"{JOBS}job/launch/")
    assert client.patch(f"{JOBS}job/", {"raters": 5}, format="json").status_code == 400


def test_a_comparison_without_its_second_paraphrase_names_the_line_and_adds_nothing():
    job = make_job(0, kind="comparison", launch=False)
    rows = [*pair_rows(1, other="It is an old bridge."), *pair_rows(2, other="")]
    response = api_client().post(f"{JOBS}job/pairs/", {"file": as_file(rows)}, format="multipart")
    assert (response.status_code, response.json()["line"], job.pairs.count()) == (400, 2, 0)


def test_text_stays_text_on_the_page_and_in_the_spreadsheet():
    job = make_job([{"source": "<script>alert(1)</script> 😀", "paraphrase": "=1+1 is two"}])
    pages = []
    work_through(job, lambda page: pages.append(page) or {"score": "5"})
    assert pages[0].texts["a"] == "<script>alert(1)</script> 😀"
    assert "<script>alert" not in pages[0].markup
    assert ",'=1+1 is two," in download(api_client(), "results.csv")


def test_another_researcher_sees_nothing_of_a_job():
    make_job()
    client = api_client("stranger")
    assert {client.get(f"{JOBS}job/{part}").status_code for part in ("", "pairs/", "report/", "results.jsonl")} == {404}
