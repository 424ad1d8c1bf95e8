"""Nobody is asked to rewrite or rate the text of someone who has withdrawn."""

import pytest
from django.apps import apps
from django.utils import timezone

from acquisition.background import work
from acquisition.jobs import drawing
from acquisition.studies import lifecycle
from hits.db.locking import locked
from hits.trust import standing
from hits.work import answering, joining
from tests.acquisition.exports.test_entry import MIGRATION
from tests.acquisition.steering.scenes import fresh, join, one_paraphrase
from tests.support.campaigns import assert_verified, researcher
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db(transaction=True)


def advanced():
    campaign, sentence = one_paraphrase([True, True], [True, True], rounds=2)
    assert sentence.advanced
    return campaign, sentence


def drawn(campaign, slug):
    job = make_job(0, launch=False, slug=slug)
    drawing.draw(job, campaign, None, 1, researcher())
    return job


def test_their_advanced_text_is_taken_back_and_the_chain_ends():
    campaign, sentence = advanced()
    job, draft = lifecycle.launch(drawn(campaign, "job"), None), drawn(campaign, "draft")
    held = answering.ask(join(campaign))
    assert held.hit.payload["input"] == sentence.text
    joining.withdraw(sentence.worker)
    work.drain()
    assert fresh(held).state == "expired"
    assert answering.ask(join(campaign)) is None and answering.ask(join(job)) is None
    assert not lifecycle.launch(draft, None).hits.exists()
    assert (campaign.chains.get().end, fresh(campaign).state) == ("skipped", "finished")
    assert_verified()


def test_a_stored_campaign_stops_handing_it_out():
    campaign, sentence = advanced()
    job = lifecycle.launch(drawn(campaign, "job"), None)
    with locked(campaign.pk) as pool:  # all that an earlier release did
        worker = sentence.worker
        worker.withdrawn_at = timezone.now()
        worker.save(update_fields=["withdrawn_at"])
        standing.review(pool, worker)
    work.drain()
    assert campaign.hits.get(open=True).payload["input"] == sentence.text
    MIGRATION.stop_rewriting_withdrawn(apps, None)
    MIGRATION.stop_annotating_withdrawn(apps, None)
    work.drain()
    assert answering.ask(join(job)) is None
    assert answering.ask(join(campaign)) is None and campaign.chains.get().end == "skipped"
    assert_verified()
