import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from acquisition.models import Job
from acquisition.studies import lifecycle
from tests.support.campaigns import Person, api_client, make_campaign
from tests.support.servers import ROOT

pytestmark = pytest.mark.django_db


def test_a_post_without_the_final_slash_is_sent_on_as_a_post():
    response = api_client().post("/api/v1/campaigns", {"name": "A study", "slug": "study"}, format="json")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/campaigns/")


def test_a_wrong_choice_is_answered_with_the_right_ones():
    response = api_client().post("/api/v1/campaigns/", {"name": "A", "slug": "a", "metric": "BLEU"}, format="json")
    assert "pinc, bleu, lesk" in response.json()["metric"][-1]


def test_an_export_follows_its_files_name_or_says_that_it_cannot(tmp_path):
    person = Person(make_campaign(preset="pilot"))
    person.do(text="Other words")
    person.do(answer="yes")
    call_command("export", "study", "-o", tmp_path / "votes.jsonl")
    assert json.loads((tmp_path / "votes.jsonl").read_text())["label"] == "yes"
    with pytest.raises(CommandError, match="ends in .csv"):
        call_command("export", "study", "-o", tmp_path / "corpus.xlsx")


def test_a_job_is_not_taken_for_a_missing_campaign():
    lifecycle.create(Job, {"name": "Ratings", "slug": "ratings", "kind": "rating"}, None)
    with pytest.raises(CommandError, match="annotation job"):
        call_command("export", "ratings")


def test_verify_does_not_vouch_for_an_empty_database(capsys):
    call_command("verify")
    assert "Nothing was checked" in capsys.readouterr().out


def test_a_malformed_database_url_gets_one_line_without_its_password():
    env = os.environ | {"DATABASE_URL": "retold:hunter2@127.0.0.1/retold"}
    done = subprocess.run([sys.executable, "manage.py", "verify"], cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "DATABASE_URL should look like" in done.stderr
    assert len(done.stderr.splitlines()) == 1 and "hunter2" not in done.stderr
