"""A withdrawn writer's text leaves the gold, and the pages on which researchers read it."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from acquisition.setup import clones
from acquisition.steering import rulings
from hits import migrations
from hits.models import Hit
from hits.trust import gold
from hits.work import joining
from tests.acquisition.release.releases import work_on
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db


def with_gold():
    """A finished chain of two writers, each with a text that is gold, and a clone."""
    campaign = make_campaign(1, preset="pilot", rounds=2, independence="own_text")
    work_on(campaign, lambda text, number: f"The bridge still stands in wording{number}x.", people=2)
    campaign.gold_rate = 0.1
    campaign.save(update_fields=["gold_rate"])
    first, second = campaign.sentences.order_by("round")
    assert first.worker != second.worker
    for sentence in (first, second):
        rulings.make_gold(campaign, sentence, "equivalence", True, None, f"“{sentence.text}” is sound.")
    return campaign, clones.clone(campaign, researcher()), first, second


def holding(text):
    return [unit.pool_id for unit in Hit.objects.filter(topic=None) if text in f"{unit.payload}{unit.explanation}"]


def test_it_is_neither_dealt_nor_shown():
    campaign, clone, gone, stays = with_gold()
    admin, api = Client(), api_client()
    admin.force_login(researcher())
    workers = [f"workers/{each.worker.pseudonym}/" for each in (gone, stays)]

    def showing(text):
        pages = {path: api.get(API + path) for path in ["gold-units/", *workers]}
        pages["clone"] = api.get(f"/api/v1/campaigns/{clone.slug}/gold-units/")
        for path in ["gold/", f"chains/{gone.chain_id}/", *workers]:
            pages[f"admin {path}"] = admin.get(f"/admin/campaigns/study/{path}")
        assert {page.status_code for page in pages.values()} == {200}
        return [path for path, page in pages.items() if text in strip_tags(page.text)]

    assert len(showing(gone.text)) == 8
    before = showing(stays.text)
    joining.withdraw(gone.worker)
    campaign.refresh_from_db()
    newcomer = campaign.workers.model(person="new")
    assert [Hit.objects.get(pk=card).subject for card in gold.unseen(campaign, newcomer)] == [stays.pk]
    assert (showing(gone.text), showing(stays.text)) == ([], before)


def test_whoever_holds_such_a_unit_loses_it():
    campaign, _, gone, stays = with_gold()
    gold.units(campaign.pk).filter(subject=stays.pk).update(open=False)
    type(campaign).objects.filter(pk=campaign.pk).update(gold_min_seen=1, check_writers=False, state="running")
    campaign.workers.update(ruling=True)
    judge = Person(campaign)
    assert gone.text in judge.page.texts.values()
    joining.withdraw(gone.worker)
    assert gone.text not in judge.send(answer="yes").markup and judge.worker.gold_seen == 0
    assert_verified()


def test_an_upgrade_takes_out_the_gold_of_those_who_withdrew_before():
    campaign, clone, gone, stays = with_gold()
    campaign.workers.filter(pk=gone.worker_id).update(withdrawn_at=timezone.now())
    (migration,) = Path(migrations.__file__).parent.glob("*_gold_of_withdrawn_writers.py")
    import_module(f"hits.migrations.{migration.stem}").blank(apps, None)
    assert (holding(gone.text), sorted(holding(stays.text))) == ([], [campaign.pk, clone.pk])
    assert Hit.objects.filter(topic=None, open=True).count() == 2
