"""After a restore, nobody is paid or called until a researcher confirms it, and then nobody is paid twice."""

import io

import pytest
from django.core.management import call_command

from acquisition import backup
from acquisition.background import errands
from acquisition.config import service_urls
from acquisition.models import Campaign
from acquisition.notifications import webhooks
from acquisition.recruiting import erasure, payments, restores
from acquisition.recruiting.prolific import bonuses, remote_study
from acquisition.studies import lifecycle
from hits.db import sealing
from hits.models import Recruiter, Sitting
from hits.pay import payouts
from tests.acquisition.machines.helpers import add_writer
from tests.acquisition.notifications.conftest import hook, inbox, use_mail  # noqa: F401
from tests.acquisition.notifications.receivers import background, with_address
from tests.acquisition.recruiting.people import CENT, DOLLAR, arrive, fresh, recruited_campaign
from tests.acquisition.recruiting.piloted import Piloted
from tests.support import chat as chat_server
from tests.support.campaigns import NO_GOLD, Person, api_client, make_campaign, researcher
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)
API, ADMIN = "/api/v1/campaigns/study/", "/admin/campaigns/study/"
PRICES = {"paraphrase": 25 * CENT, "grammaticality": 5 * CENT, "equivalence": 5 * CENT}


def saved():
    file = io.BytesIO()
    backup.save(file)
    return file


def restore(file):
    call_command("flush", interactive=False)
    file.seek(0)
    return backup.restore(file)


def confirm(already_paid=False, route=API):
    api = api_client()
    given = {"backup_made_at": api.get(route + "restore/").json()["backup_made_at"], "already_paid": already_paid}
    return api.post(route + "restore/", given, format="json")


def due(study):
    return payments.summary(fresh(study)).due


def one_writer():
    campaign = make_campaign(3, preset="pilot", prices=PRICES, **NO_GOLD)
    Person(campaign).do(text="Since 1850 a stone bridge has carried traffic into the town.")
    return campaign


def pay_on_prolific(study):
    remote_study.approve(study, None)
    total = bonuses.bonuses_due(study, remote_study.review(study)[2]).total
    return bonuses.pay_bonuses(study, total, None)


@pytest.fixture
def piloted(prolific_server, monkeypatch):
    """One person has finished on Prolific, and is not paid yet."""
    piloted = Piloted(prolific_server, monkeypatch, prices=PRICES, recruiter={"repeat": True})
    remote_study.set_places(piloted.campaign, 3, None)
    remote_study.publish(piloted.campaign, remote_study.price(piloted.campaign, piloted.campaign.recruiter, 3), None)
    piloted.first = piloted.finish(piloted.arrive("a" * 24))
    return piloted


def test_a_payout_file_waits_and_the_refusal_names_the_date():
    campaign = one_writer()
    made_at = restore(saved()).made_at
    refusal = api_client().post(API + "payouts/")
    assert refusal.status_code == 409 and f"{made_at:%d %B %Y, %H:%M}" in refusal.json()["detail"]
    Person(campaign).do(text="Another span of 1851 takes lorries to the town.", answer="yes")
    assert api_client().get(API + "corpus.jsonl").status_code == 200
    assert fresh(campaign).spent > 25 * CENT
    assert confirm().json() == {"waiting": False, "backup_made_at": None, "in_doubt": "0.00"}
    assert api_client().post(API + "payouts/").status_code == 201


def test_what_was_already_paid_is_not_due_again_but_later_work_is():
    campaign = one_writer()
    file = saved()
    payments.settle(payments.make_payout(campaign, None), None, paid=True)
    restore(file)
    Person(campaign).do(text="Another span of 1851 takes lorries to the town.", answer="yes")
    later = fresh(campaign).spent - 25 * CENT
    assert api_client().get(API + "restore/").json()["in_doubt"] == "0.25"
    confirm(already_paid=True)
    restores.confirm(campaign, None, already_paid=True)  # a second click
    assert later > 0 and (due(campaign), payments.summary(fresh(campaign)).paid) == (later, 25 * CENT)
    call_command("verify")


def test_rewards_of_another_platform_can_be_declared_paid():
    campaign = recruited_campaign(recruiter={"platform": "connect", "id_parameter": "PROLIFIC_PID"})
    arrive(campaign, "p1").answer(3)
    restore(saved())
    assert due(campaign) == 2 * DOLLAR
    confirm(already_paid=True)
    assert (due(campaign), payments.summary(fresh(campaign)).paid) == (0, 2 * DOLLAR)


def test_the_confirmation_needs_the_date_and_an_answer():
    make_job(1)
    restore(saved())
    api, route = api_client(), "/api/v1/jobs/job/restore/"
    date = api.get(route).json()["backup_made_at"]
    assert api.post(route, {"backup_made_at": date}).status_code == 400
    assert api.post(route, {"backup_made_at": "2001-01-01T00:00Z", "already_paid": "false"}).status_code == 409
    assert api.get(route).json()["waiting"]
    assert api.post(route, {"backup_made_at": date, "already_paid": "false"}).json()["waiting"] is False


def test_every_page_says_so_and_one_confirms_it():
    campaign = one_writer()
    made_at = restore(saved()).made_at
    client = signed_in()
    assert "Review and confirm" in client.get(ADMIN + "pay/").text
    assert f"{made_at:%B %Y, %H:%M}" in client.get(ADMIN + "restore/").text
    assert "Say whether" in client.post(ADMIN + "restore/", follow=True).text and restores.waiting(campaign)
    page = client.post(ADMIN + "restore/", {"already_paid": "yes"}, follow=True).text
    assert "0.25 USD is recorded as paid" in page and "Review and confirm" not in page


def test_a_backup_of_a_waiting_study_keeps_the_first_date():
    campaign = one_writer()
    first = restore(saved()).made_at
    assert restore(saved()).made_at > first == restores.waiting(campaign).backup_made_at


def test_writers_webhooks_and_mail_wait(hook, inbox, settings):  # noqa: F811
    with chat_server.running() as chat:
        settings.OUTBOUND_ALLOW |= service_urls.allowed(chat.place)
        campaign = make_campaign(1, preset="pilot", rounds=1)
        writer = add_writer(chat)
        webhooks.add(campaign, hook.url, with_address())
        lifecycle.MOVES["resume"](lifecycle.MOVES["pause"](campaign, researcher()), researcher())
        restore(saved())
        api_client().post(API + f"writers/{writer.pk}/try/")
        background()
        assert (chat.requests, hook.calls, inbox.messages) == ([], [], [])
        confirm()
        background()
        assert chat.requests and hook.types == ["study.paused"] and len(inbox.messages) == 1


def test_only_the_confirmed_study_goes_on():
    one_writer()
    job = make_job(1)
    restore(saved())
    confirm()
    errands.schedule(job.pk, "telling")
    assert not errands.run_next()
    errands.schedule(Campaign.objects.get().pk, "telling")
    assert errands.run_next()


def test_prolific_hears_nothing_until_then_and_people_still_come_in(piloted):
    restore(saved())
    before = len(piloted.stand_in.requests)
    assert piloted.arrive().page.kind not in ("error", "done")
    piloted.wait(minutes=40)
    for route, body in [("approve/", {}), ("bonuses/", {"total": "0.75"}), ("autopilot/", {"cap": "100"})]:
        assert "restored from a backup" in piloted.call("post", "prolific/" + route, 409, **body)["detail"]
    assert len(piloted.stand_in.requests) == before
    confirm()
    piloted.wait()
    assert Sitting.objects.latest("id").verified


def test_what_prolific_has_paid_is_not_paid_again(piloted):
    file, owed = saved(), sum(payouts.pay_due(piloted.campaign).values())
    pay_on_prolific(piloted.campaign)
    restore(file)
    assert due(piloted.campaign) == owed > 0
    assert confirm().status_code == 200
    assert (due(piloted.campaign), payments.summary(piloted.campaign).paid) == (0, 3 * DOLLAR + owed)
    call_command("verify")


def test_someone_who_is_erased_again_before_the_confirmation_is_not_paid_again(piloted):
    file = saved()
    pay_on_prolific(piloted.campaign)
    restore(file)
    erasure.erase(piloted.campaign, piloted.campaign.workers.get(), None)
    confirm()
    assert due(piloted.campaign) == 0


@pytest.mark.parametrize(("paid_before", "paid_since"), [(True, False), (False, True), (True, True)])
def test_each_amount_reaches_its_person_once(piloted, paid_before, paid_since):
    """The amounts are alike, so that one order could be taken for another."""
    worker, earned = piloted.campaign.workers.get(), sum(payouts.pay_due(piloted.campaign).values())

    def grant():
        payments.grant_bonus(piloted.campaign, worker, earned, None)

    if paid_before:
        pay_on_prolific(piloted.campaign)
    grant()
    file = saved()
    if paid_since:
        grant()  # the backup lacks this one
        pay_on_prolific(piloted.campaign)
    restore(file)
    grant()
    confirm()
    pay_on_prolific(piloted.campaign)
    assert sum(piloted.first["bonus_payments"]) * CENT == (3 + paid_since) * earned


def test_under_another_key_an_erased_persons_pay_is_not_due_again(piloted, settings):
    erasure.erase(piloted.campaign, piloted.campaign.workers.get(), None)
    file, owed = saved(), sum(payouts.pay_due(piloted.campaign).values())
    pay_on_prolific(piloted.campaign)
    settings.SECRET_KEY = "another key"
    restore(file)
    Recruiter.objects.update(sealed_token=sealing.seal(piloted.stand_in.token))  # entered again
    assert confirm().status_code == 200
    assert owed > 0 == due(piloted.campaign)
    assert list(piloted.campaign.payouts.values_list("state", "total")) == [("unknown", owed)]
    call_command("verify")


def test_what_prolific_charged_for_work_that_the_backup_lacks_is_spent(piloted):
    file = saved()
    piloted.finish(piloted.arrive())
    pay_on_prolific(piloted.campaign)
    restore(file)
    confirm()
    assert piloted.campaign.spent == piloted.stand_in.charged(piloted.id) * DOLLAR > 8 * DOLLAR
    call_command("verify")


def test_nothing_is_confirmed_while_prolific_cannot_say(piloted):
    restore(saved())
    piloted.stand_in.fail("submissions/", 503, times=10)
    assert confirm().status_code == 424 and restores.waiting(piloted.campaign)
