import pytest
from django.apps import apps

from acquisition.models import Campaign, Errand
from acquisition.recruiting import ways_in
from hits.models import Pool
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db


def test_a_draft_goes_with_all_that_it_holds_after_a_confirmation(client):
    campaign = make_campaign(3, launch=False)
    ways_in.set_recruiter(campaign, {"platform": "prolific", "reward": 1_000_000, "tasks": 30}, None)
    client.force_login(researcher())
    assert "/admin/campaigns/study/delete/" in client.get("/admin/campaigns/study/setup/").text
    assert "Delete this draft?" in client.get("/admin/campaigns/study/delete/").text
    assert Campaign.objects.exists()

    assert "The draft is deleted." in client.post("/admin/campaigns/study/delete/", follow=True).text
    ours = [model for app in ("hits", "acquisition") for model in apps.get_app_config(app).get_models()]
    assert [model for model in ours if model.objects.exists()] in ([], [Errand])  # SQLite's file is scrubbed


def test_over_rest_a_draft_is_deleted_and_a_launched_campaign_needs_its_slug():
    campaign, api = make_campaign(), api_client()
    job = make_job(launch=False)
    assert api.delete(f"/api/v1/jobs/{job.slug}/").status_code == 204
    refused = api.delete("/api/v1/campaigns/study/")
    assert refused.status_code == 409 and "give its slug" in refused.json()["detail"]
    assert [pool.pk for pool in Pool.objects.all()] == [campaign.pk]
