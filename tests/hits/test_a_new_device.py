from acquisition.simulation.visitor import Visitor
from hits.models import Invitation
from hits.work import answering
from tests.acquisition.recruiting.people import Guest
from tests.support.campaigns import NO_GOLD, make_campaign


def test_one_click_brings_a_task_to_someone_who_had_stopped(db):
    campaign = make_campaign(2, **NO_GOLD)
    url = Invitation.objects.create(pool_id=campaign.pk).url
    answering.leave(Guest(campaign, url).worker)
    phone = Visitor(url)
    assert "Look for a task" in phone.page.markup
    assert phone.send().kind == "paraphrase"
