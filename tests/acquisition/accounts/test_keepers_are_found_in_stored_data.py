"""The migrations' own functions, on rows that have no keeper, as those of an earlier release have none."""

from importlib import import_module
from pathlib import Path

from django.apps import apps

from acquisition import migrations
from acquisition.accounts import access, teams
from tests.support.campaigns import make_campaign, researcher


def find_keepers(subject):
    [file] = Path(migrations.__file__).parent.glob(f"*_{subject}_have_a_keeper.py")
    import_module(f"acquisition.migrations.{file.stem}").find_keepers(apps, None)


def test_a_stored_webhook_goes_on_only_if_its_maker_may_still_edit(db):
    study = make_campaign(preset="pilot")
    teams.add(study, researcher("viewer").username, "viewer", researcher())
    for name in ("researcher", "viewer", researcher("leaver").username):
        study.webhooks.create(added_by=name)
    find_keepers("webhooks")
    found = study.webhooks.order_by("id").values_list("keeper__username", "enabled")
    assert list(found) == [("researcher", True), (None, False), (None, False)]


def test_a_stored_writer_is_kept_by_whoever_last_gave_its_key(db):
    study = make_campaign(preset="pilot")
    ada = teams.add(study, researcher("ada").username, "editor", researcher()).user
    study.systems.create(name="Tiny", base_url="about:blank")
    access.log(study, researcher(), "add_writer", system="Tiny")
    access.log(study, ada, "change_writer", system="Tiny", fields=["api_key"])
    access.log(study, researcher(), "change_writer", system="Tiny", fields=["temperature"])
    find_keepers("writers")
    assert study.systems.get().keeper == ada
