import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.validators import validate_slug
from hypothesis import given, strategies

from acquisition.models import Campaign, Job
from acquisition.studies.slugs import free_slug
from tests.support.campaigns import api_client
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Äußerungen", "ausserungen"),
        ("Łódź på dansk: søer", "lodz-pa-dansk-soer"),
        ("Işık ölçümü", "isik-olcumu"),
        ("Пересказ 2", "pereskaz-2"),
        ("释义", "shiyi"),
        ("?!", "campaign"),
    ],
)
def test_a_name_in_any_script_keeps_its_letters(name, slug):
    assert free_slug(Campaign, name) == slug


@given(strategies.text(max_size=200))
def test_any_name_gives_a_slug_with_room_for_a_number(name):
    validate_slug(slug := free_slug(Job, name))
    assert len(slug) <= 50


def test_pages_and_rest_give_the_same_slug_and_number_it():
    name, pages, rest = "Äußerungen", signed_in(), api_client()
    pages.post("/admin/new-campaign/", {"name": name, "language": "de", "task": "paraphrase"})
    pages.post("/admin/new-job/", {"name": name, "kind": "rating", "language": "de", "raters": 1})
    rest.post("/api/v1/campaigns/", {"name": name}, format="json")
    rest.post("/api/v1/jobs/", {"name": name, "kind": "rating"}, format="json")
    for model in (Campaign, Job):
        assert sorted(model.objects.values_list("slug", flat=True)) == ["ausserungen", "ausserungen-2"]


def test_a_campaign_file_without_a_slug_takes_it_from_the_name():
    content = {"format": "retold-campaign", "version": 1, "settings": {"name": "Äußerungen"}, "sources": []}
    file = SimpleUploadedFile("campaign.json", json.dumps(content).encode())
    assert api_client().post("/api/v1/campaign-files/", {"file": file}).json()["slug"] == "ausserungen"


def test_a_slug_that_was_asked_for_is_never_numbered():
    rest = api_client()
    answers = [rest.post("/api/v1/campaigns/", {"name": "A", "slug": "mine"}, format="json") for _ in range(2)]
    assert [answer.status_code for answer in answers] == [201, 400]
