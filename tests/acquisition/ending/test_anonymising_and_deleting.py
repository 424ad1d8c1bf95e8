"""The end of a study. The searches walk every table, a backup and the database's own files."""

import gzip
import io
import subprocess
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from acquisition.background import errands, work
from acquisition.ending import deleting, obstacles
from acquisition.jobs import drawing
from acquisition.models import Campaign, Correction, Errand, Job
from acquisition.recruiting import erasure, payments, ways_in
from acquisition.simulation.visitor import Visitor
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from hits.models import Pool, Recruiter, Report, Worker
from hits.views.pages import COOKIE
from tests.acquisition.recruiting.conftest import later  # noqa: F401
from tests.acquisition.recruiting.people import CENT, Guest, arrive, fresh, recruited_campaign, whole_database
from tests.acquisition.recruiting.piloted import Piloted
from tests.support.campaigns import (
    NO_GOLD,
    api_client,
    assert_verified,
    expire_leases,
    make_campaign,
    researcher,
    sentence,
)
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)
API = "/api/v1/campaigns/study/"
QUESTIONS = [
    {"name": "pet", "text": "Pet?", "when": "before", "choices": ["Cat", "Dog"]},
    {"name": "mail", "text": "Mail?", "when": "before"},
]
PLANTED = ["PLANTEDpid", "PLANTEDvisit", "planted@invited.example", "planted@unused.example", "planted@typed.example"]
PLANTED += ["planted comment", "planted reason"]


def background():
    work.sweep()
    while errands.run_next():
        pass


def found(needles, folder):
    """Those that any table, a fresh backup or, on SQLite, the raw file or its log still holds."""
    backup = folder / f"backup-{len(list(folder.iterdir()))}"
    call_command("backup", str(backup), stdout=io.StringIO())
    stored = [whole_database().encode(), gzip.decompress(backup.read_bytes())]
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored += [read_elsewhere(file) for file in database.parent.glob(f"{database.name}*")]
    return [needle for needle in needles if any(needle.encode() in each for each in stored)]


def read_elsewhere(file):
    """Closing a file in this process would drop SQLite's locks on it."""
    return subprocess.run(["/bin/cat", file], capture_output=True, check=True).stdout


def pay(study):
    payments.settle(payments.make_payout(study, None), None, paid=True)


def worked_study():
    """It has finished and owes money, and has people from a platform and an invitation, who also work elsewhere."""
    texts = [sentence(number).replace(" ", " plantedsource ", 1) for number in range(2)]
    values = {"vote_lead": 1, "max_votes": 1, "prices": {"paraphrase": 10 * CENT}, "questions": QUESTIONS}
    study = recruited_campaign(texts, recruiter={"tasks": 50}, name="plantedname", **values)
    used, _ = ways_in.invite(study, PLANTED[2:4], None)
    people = [arrive(study, *PLANTED[:2]), Guest(study, used.url), Guest(study, study.worker_url)]
    for person in people:
        person.send(q_pet="Cat", q_mail=PLANTED[4])
    for person in people * 12:
        if person.page.kind != "done":
            person.answer()
    for person in people:
        person.client.post(f"/work/{study.handle}/", {"comment": PLANTED[5]})
    exclusions.rule(study, people[2].worker, "reinstate", researcher(), PLANTED[6])
    first = study.sentences.first()
    Report.objects.create(pool_id=study.pk, assignment=first.assignment, reason=Report.Reason.values[0])
    Correction.objects.create(sentence=first, text="plantedcorrection")
    background()
    assert fresh(study).state == "finished"
    return fresh(study), people


def downloads():
    client = api_client()
    release = zipfile.ZipFile(io.BytesIO(client.get(f"{API}release.zip").getvalue()))
    files = {name: client.get(f"{API}{name}?include=all").getvalue() for name in ("corpus.jsonl", "corpus.csv")}
    return files | {name: release.read(name) for name in release.namelist()}


def test_anonymising_leaves_the_corpus_and_nothing_that_names_a_worker(tmp_path, monkeypatch):
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
    study, people = worked_study()
    job = make_job(0, launch=False)
    drawing.draw(job, study, None, 0, None)
    client = api_client()
    refusal = client.post(f"{API}anonymise/")
    assert (refusal.status_code, "still owed 2." in refusal.json()["detail"]) == (409, True)
    with monkeypatch.context() as patch:
        patch.setattr(Recruiter, "is_connected", True)
        assert "hands in their completion code" in " ".join(obstacles.to_anonymising(study))
    payout = payments.make_payout(study, None)
    assert "not yet marked as paid" in client.post(f"{API}anonymise/").text
    payments.settle(payout, None, paid=True)
    Errand.objects.create(pool_id=study.pk, user=researcher(), kind="describe", arguments={"name": PLANTED[0]})
    links = [link for worker in study.workers.all() for link in (worker.person, worker.token, worker.code)]
    before, writer = downloads(), study.sentences.last().worker
    assert found(PLANTED + links, tmp_path) == PLANTED + links

    done = client.post(f"{API}anonymise/")

    assert (done.status_code, "Earlier backups" in done.json()["detail"]) == (200, True)
    assert found(PLANTED + links, tmp_path) == []
    assert downloads() == before
    assert b'"answers": {"pet": "Cat"}' in client.get(f"{API}workers.jsonl").getvalue()
    assert client.post(f"{API}anonymise/").json() == done.json()
    assert people[1].client.post(f"/work/{study.handle}/", {"comment": "late"}).status_code == 404
    assert client.post(f"{API}workers/{writer}/bonus/", {"amount": "1"}).status_code == 409
    record = signed_in().get(f"/admin/campaigns/study/workers/{writer}/record/").text
    assert "no further pay" in record and "Grant the bonus" not in record and "Own completion code" not in record
    assert fresh(study).closed
    assert_verified()

    written = list(study.sentences.filter(worker=writer).values_list("text", flat=True))
    erasure.erase(study, Worker.objects.get(pk=writer.pk), None)  # by the pseudonym, which still finds their texts
    Errand.objects.filter(kind="scrubbing").update(due_at=study.created_at)
    background()
    assert found(written, tmp_path) == []


def counts():
    ours = [model for model in apps.get_models() if model._meta.app_label in ("hits", "acquisition")]
    return {model.__name__: model._base_manager.count() for model in ours if model.__name__ != "ApiToken"}


@pytest.mark.parametrize("in_background", [False, True])
def test_deleting_leaves_no_row_and_no_text_and_spares_other_studies(tmp_path, monkeypatch, in_background):
    other = make_campaign(slug="other", **NO_GOLD)
    bystander = Guest(other, other.worker_url)
    background()
    before = counts()
    study, people = worked_study()
    texts = ["plantedsource", "plantedname", "plantedcorrection", *study.sentences.values_list("text", flat=True)]
    client, address = api_client(), f"{API}?confirm=study"
    signed_in(study, "editor")
    assert "give its slug" in client.delete(API).text
    assert "give its slug" in client.delete(f"{API}?confirm=other").text
    assert "still owed" in client.delete(address).text
    pay(study)
    assert api_client("editor").delete(address).status_code == 403
    monkeypatch.setattr(deleting, "BATCH", 3)
    monkeypatch.setattr(deleting, "AT_ONCE", 1 if in_background else 1000)

    assert client.delete(address).status_code == (202 if in_background else 204)

    assert client.get(API).status_code == people[0].client.get(f"/work/{study.handle}/").status_code == 404
    assert_verified()
    Errand.objects.all().delete()  # as if its process had died
    background()
    assert counts() == before
    assert found(texts + PLANTED, tmp_path) == []
    assert bystander.answer().kind != "done"
    assert_verified()


def test_every_table_is_reached_from_its_study_or_belongs_to_none():
    """Or a deletion would leave its rows behind."""
    reached, models = {Pool}, [m for m in apps.get_models() if m._meta.app_label in ("hits", "acquisition")]
    for _ in models:
        for model in models:
            keys = (key for key in model._meta.fields if key.related_model in reached)
            reached |= {model for key in keys if not key.null or key.remote_field.on_delete.__name__ == "CASCADE"}
    assert {model.__name__ for model in set(models) - reached} == {"ApiToken", "MailOptOut", "Receipt", "SignInAttempt"}


def test_a_job_keeps_its_pairs_when_their_campaign_goes_and_then_ends_on_its_page():
    study, _ = worked_study()
    job, client = make_job(0, launch=False), signed_in()
    drawing.draw(job, study, None, 0, None)
    job = lifecycle.launch(job, None)
    pay(study)
    assert "Jobs that were drawn from it" in client.get("/admin/campaigns/study/ending/").text
    client.post("/admin/campaigns/study/ending/", {"action": "delete", "confirm": "study"})
    assert (Campaign.objects.count(), job.pairs.exists()) == (0, True)
    assert_verified()

    page = f"/admin/jobs/{job.slug}/ending/"
    ways_in.invite(job, PLANTED[2:3], None)
    confirmed = {"action": "anonymise", "confirm": job.slug}
    assert "Close it first" in client.post(page, confirmed, follow=True).text
    lifecycle.close(job, None)
    assert "Nothing was changed" in client.post(page, {"action": "anonymise"}, follow=True).text
    assert PLANTED[2] in whole_database()
    assert "It is anonymised. Earlier backups" in client.post(page, confirmed, follow=True).text
    assert PLANTED[2] not in whole_database()
    said = client.post(page, {"action": "delete", "confirm": job.slug}, follow=True).text
    assert ("It is deleted. Earlier backups" in said, Job.objects.count()) == (True, 0)


def test_anonymising_a_job_leaves_its_campaigns_writers_known():
    """Or they could rate their own texts in the next job."""
    study, people = worked_study()
    job = make_job(0, launch=False)
    drawing.draw(job, study, None, 0, None)
    job = lifecycle.launch(job, None)
    Guest(job, job.worker_url, secret=people[0].client.cookies[COOKIE].value)
    expire_leases(job)
    lifecycle.close(job, None)
    writer, authors = people[0].worker.person, list(job.pairs.values_list("authors", flat=True))
    assert job.workers.get().person == writer

    assert api_client().post(f"/api/v1/jobs/{job.slug}/anonymise/").status_code == 200

    assert job.workers.get().person != writer == people[0].worker.person
    assert list(job.pairs.values_list("authors", flat=True)) == authors


def test_the_promised_day_is_kept_once_everyone_is_paid(later):  # noqa: F811
    study = recruited_campaign(anonymise_after_days=30)
    assert "30 days after the study ends" in Visitor(study.worker_url).page.markup
    arrive(study, PLANTED[0]).answer(3)
    for days in (31, None):
        assert "only go down" in api_client().patch(API, {"anonymise_after_days": days}, format="json").text
    lifecycle.close(study, None)
    later(days=29)
    background()
    assert not study.events.filter(message__contains="promised").exists()
    later(days=1)
    background()
    assert "still owed 2.00" in study.events.get(message__contains="promised").message
    assert "promised that it would be anonymised" in signed_in().get("/admin/").text
    assert PLANTED[0] in whole_database()
    pay(study)
    later(minutes=11)
    background()
    assert PLANTED[0] not in whole_database()


def test_a_study_on_prolific_ends_only_when_its_places_are_closed(prolific_server, monkeypatch):
    run = Piloted(prolific_server, monkeypatch, 1).confirm()
    assert "open places on Prolific" in run.call("delete", "?confirm=study", 409)["detail"]
    spent = run.run().campaign.spent
    run.call("post", "anonymise/")
    run.wait(hours=2)
    ids = [row[name] for row in prolific_server.submissions.values() for name in ("id", "participant")]
    assert (bool(ids), [each for each in ids if each in whole_database()], run.campaign.spent) == (True, [], spent)
    run.call("put", "prolific/token/", 409, token=prolific_server.token)
    assert_verified()
