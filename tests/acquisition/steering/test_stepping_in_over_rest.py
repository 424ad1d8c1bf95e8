import pytest

from acquisition.models import Member
from hits.work import answering
from tests.acquisition.steering.scenes import answer, join, one_paraphrase
from tests.support.campaigns import api_client, assert_verified, make_campaign, researcher
from tests.support.jobs import make_job, work_through

pytestmark = pytest.mark.django_db
ROOT = "/api/v1/campaigns/study/"


def post(route, name="researcher", **body):
    return api_client(name).post(ROOT + route, body, format="json")


def listed(route, root=ROOT):
    return api_client().get(root + route).json()["results"]


def test_a_close_vote_is_reviewed_overruled_and_logged():
    _, sentence = one_paraphrase((True, True), (True, False, True))
    (row,) = listed("review/")
    assert (row["id"], row["kind"], row["equivalence_no"]) == (sentence.pk, "equivalence", 1)
    route = f"paraphrases/{sentence.pk}/ruling/"
    assert post(route, kind="equivalence", answer=False).json()["status"] == "not_equivalent"
    assert listed("review/") == []
    entry = listed("log/")[-1]
    assert (entry["researcher"], entry["verb"], entry["detail"]["answer"]) == ("researcher", "overrule", False)
    assert post(route, kind="equivalence", answer=None).json()["status"] == "accepted"
    assert post("add-round/", number=2).json() == {"number": 2, "reopened": 1}
    assert post(f"sources/{sentence.chain_id}/end/").json()["end"] == "ended"
    assert_verified()


def test_a_stall_is_listed_and_decided():
    campaign, _ = one_paraphrase((True,))
    assert len(listed("stalls/?waiting=true")) == 1
    for worker in campaign.workers.all():
        answering.ask(worker)
    (row,) = listed("stalls/")
    assert (row["kind"], row["yes"], row["no"]) == ("grammaticality", 1, 0)
    assert post(f"stalls/{row['id']}/decide/").json() == {"answer": True}
    assert post(f"stalls/{row['id']}/decide/").status_code == 409


def test_gold_is_made_and_retired_and_workers_are_ruled_on():
    campaign = make_campaign(1, gold_min_seen=0, gold_rate=0.01)
    worker = join(campaign)
    graded = answer(worker, "1850").gold_id
    made = post(f"paraphrases/{campaign.sentences.get().pk}/gold/", kind="grammaticality", answer=False)
    assert (made.status_code, made.json()["origin"], made.json()["texts"]) == (201, "researcher", {"a": "1850"})
    assert [(unit["id"], unit["miss_rate"]) for unit in listed("gold-units/") if unit["seen"]] == [(graded, 0)]
    assert post(f"gold-units/{graded}/retire/").json() == {"workers": 1, "returned": [], "excluded": [], "held": []}
    for move, trust, ruling in [("exclude", "untrusted", False), ("reinstate", "trusted", True)]:
        row = post(f"workers/{worker}/{move}/", reason="Checked.").json()
        assert (row["trust"], row["ruling"]) == (trust, ruling)
    assert post(f"workers/{worker}/follow-gold/").json()["ruling"] is None
    assert api_client().get(f"{ROOT}workers/{worker}/").json()["written"][0]["text"] == "1850"


def test_a_job_has_workers_and_a_log_too():
    worker = work_through(make_job(2), lambda page: {"score": "7"}).worker
    root = "/api/v1/jobs/job/"
    (row,) = listed("workers/", root)
    assert (row["tasks"], list(row["seconds"])) == (2, ["rating"])
    assert api_client().post(f"{root}workers/{worker}/exclude/").json()["trust"] == "untrusted"
    assert listed("log/", root)[-1]["verb"] == "exclude"


def test_bad_input_names_its_field():
    _, sentence = one_paraphrase()
    for route, body, field in [
        (f"paraphrases/{sentence.pk}/ruling/", {"kind": "style", "answer": True}, "kind"),
        (f"paraphrases/{sentence.pk}/ruling/", {"kind": "equivalence"}, "answer"),
        (f"paraphrases/{sentence.pk}/gold/", {"kind": "equivalence", "answer": None}, "answer"),
        (f"workers/{sentence.worker}/exclude/", {"reason": "a\0b"}, "reason"),
        ("add-round/", {}, "number"),
    ]:
        response = post(route, **body)
        assert (response.status_code, list(response.json())) == (400, [field])


def test_a_viewer_changes_nothing_and_no_route_reaches_into_another_campaign():
    other, sentence = one_paraphrase(slug="other")
    campaign = make_campaign(1)
    Member.objects.create(pool_id=campaign.pk, user=researcher("viewer"), role="viewer")
    for route in [
        f"paraphrases/{sentence.pk}/ruling/",
        f"paraphrases/{sentence.pk}/gold/",
        f"sources/{sentence.chain_id}/end/",
        f"stalls/{other.hits.get(open=True).pk}/decide/",
        f"workers/{sentence.worker}/exclude/",
        f"gold-units/{other.hits.get(open=True).pk}/retire/",
    ]:
        assert (post(route, "viewer").status_code, post(route).status_code) == (403, 404)
