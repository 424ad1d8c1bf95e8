"""Every row of the table reaches every place that shows or carries settings."""

import io
import json
import zipfile

import pytest

from acquisition import release
from acquisition.models import Campaign, Job
from acquisition.models.settings import GROUPS, SETTINGS
from acquisition.setup import campaign_file, clones
from docs import tables
from tests.acquisition.setup.helpers import API, SETUP
from tests.support.campaigns import api_client, make_campaign
from tests.support.researchers import signed_in


def test_every_editable_field_has_one_row_and_every_row_a_field():
    for model in (Campaign, Job):
        fields = {field.name for field in model._meta.concrete_fields if field.editable and not field.auto_created}
        assert model.settings().keys() == fields | {"texts"}
        assert not [field.name for field in model._meta.fields if field.help_text], "The row gives the help."
    assert SETTINGS.keys() == Campaign.settings().keys() | Job.settings().keys()
    assert len(SETTINGS) == sum(map(len, GROUPS.values()))


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_the_manuals_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert "<!-- table: " in text and text == tables.rewritten(page), "Run: make docs"


def test_every_setting_is_on_a_form_and_in_rest(db):
    make_campaign(launch=False)
    admin = signed_in()
    pages = "".join(admin.get(url).text for url in (f"{SETUP}settings/", f"{SETUP}gold-and-pay/"))
    assert {name for name in Campaign.settings() if f'name="{name}"' not in pages} == {
        "texts",
        "prices",
        "licence",
        "questions",
    }
    assert api_client().get(API).json().keys() >= Campaign.settings().keys()


def test_changed_values_reach_a_clone_a_file_and_the_release(transactional_db):
    flipped = {name: not value for name in Campaign.settings() if isinstance(value := getattr(Campaign(), name), bool)}
    campaign = make_campaign(launch=False, **flipped)
    loaded = campaign_file.load(io.BytesIO(b"".join(campaign_file.save(campaign))), None)
    for copy in (clones.clone(campaign, None), loaded):
        assert {name: getattr(Campaign.objects.get(pk=copy.pk), name) for name in flipped} == flipped
    archive = zipfile.ZipFile(io.BytesIO(b"".join(release.build(campaign))))
    released, card = json.loads(archive.read("settings.json")), archive.read("README.md").decode()
    assert flipped.keys() - released.keys() == {name for name in flipped if not SETTINGS[name].published}
    for name in flipped.keys() & released.keys():
        assert released[name] == flipped[name] and f"| `{name}` | `{json.dumps(flipped[name])}` |" in card
    assert not released.keys() & {"budget", "prices", "slug", "texts"}
