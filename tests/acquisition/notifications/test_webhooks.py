import io
import zlib
from datetime import timedelta

import pytest
from django.utils import timezone

from acquisition import backup
from acquisition.models import Campaign
from acquisition.models.notifications import Delivery
from acquisition.notifications import deliveries, webhooks
from acquisition.studies import lifecycle
from hits import events
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.notifications.receivers import background
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.jobs import make_job, work_through
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
API, PAGE = "/api/v1/campaigns/study/", "/admin/campaigns/study/notifications/"


@pytest.fixture
def study(hook):
    study = make_campaign(preset="pilot")
    study.webhook, study.secret = webhooks.add(study, f"{hook.url}/key-in-path", researcher())
    return study


def later():
    Delivery.objects.update(due_at=timezone.now())
    background()


def test_a_campaigns_events_arrive_signed_and_once(hook):
    make_campaign(preset="pilot", name="Brücken “1”")
    api = api_client()
    added = api.post(API + "webhooks/", {"url": hook.url}, format="json")
    assert added.status_code == 201
    for move in ("pause", "pause", "resume", "close"):
        api.post(f"{API}{move}/")
    assert hook.calls == [], "no request waits for a receiver"
    background()
    later()
    assert hook.types == ["study.paused", "study.finished"]
    assert all(call.is_signed_with(added.json()["secret"]) for call in hook.calls)
    assert len({call.headers["webhook-id"] for call in hook.calls}) == 2
    data = hook.calls[0].json["data"]
    assert (data["study"], data["study_type"], data["name"]) == ("study", "campaign", "Brücken “1”")
    assert [event["kind"] for event in api.get(API + "events/").json()["results"]] == ["paused", "finished"]
    assert [row["state"] for row in api.get(API + "deliveries/").json()["results"]] == ["delivered"] * 2


def test_a_job_tells_its_own_webhook_that_it_is_done(hook, study):
    job = make_job()
    api_client().post("/api/v1/jobs/job/webhooks/", {"url": f"{hook.url}/job"})
    work_through(job, lambda page: {"score": "7"})
    background()
    [call] = hook.calls
    assert (call.path, call.json["type"], call.json["data"]["study_type"]) == ("/job", "study.finished", "job")


def test_bad_addresses_and_too_many_are_refused(hook, study, settings):
    api = api_client()
    for url in (
        "",
        "nonsense",
        "https://a.test/" + "x" * 1000,
        "https://a.test/\0",
        f"http://localhost:{hook.port - 1}/",
    ):
        answer = api.post(API + "webhooks/", {"url": url}, format="json")
        assert (answer.status_code, list(answer.json())) == (400, ["url"]), url
    assert api.post(API + "webhooks/", {"url": study.webhook.url}).status_code == 409
    statuses = [api.post(API + "webhooks/", {"url": f"{hook.url}/{n}"}).status_code for n in range(webhooks.MOST)]
    assert statuses == [201] * (webhooks.MOST - 1) + [409]
    page = Tab(signed_in(), PAGE).press("Add a webhook", {"url": "http://localhost/mine"}).text
    assert "RETOLD_OUTBOUND_ALLOW" in page and 'value="http://localhost/mine"' in page


def test_the_address_is_checked_again_at_each_try(hook, study, settings):
    settings.OUTBOUND_ALLOW = frozenset()
    lifecycle.pause(study, None)
    background()
    assert hook.calls == [] and "private address" in Delivery.objects.get().outcome


@pytest.mark.parametrize("answer", [(500, {}, "their words"), (302, {"Location": "/other"}, ""), None])
def test_a_failure_is_tried_ten_times_under_one_id(hook, study, answer):
    hook.answer = answer
    lifecycle.pause(study, None)
    background()
    waits = []
    while (delivery := Delivery.objects.get()).state == "waiting":
        waits.append(delivery.due_at - delivery.tried_at)
        later()
    assert (delivery.state, len(hook.calls)) == ("failed", 10) and "their words" not in delivery.outcome
    assert all(wait >= least for wait, least in zip(waits, deliveries.WAITS, strict=True))
    assert {(call.path, call.headers["webhook-id"], call.body) for call in hook.calls[1:]} == {
        ("/key-in-path", delivery.key, hook.calls[0].body)
    }


@pytest.mark.parametrize(("asked", "hours"), [("7200", 2), ("9" * 12, 6), ("soon", 0)])
def test_retry_after_is_heeded_within_reason(hook, study, asked, hours):
    hook.answer = (429, {"Retry-After": asked}, "")
    lifecycle.pause(study, None)
    background()
    delivery = Delivery.objects.get()
    assert round((delivery.due_at - delivery.tried_at) / timedelta(hours=1)) == hours


def test_gone_switches_a_webhook_off_until_a_test_succeeds(hook, study):
    api, hook.answer = api_client(), (410, {}, "")
    for move in (lifecycle.pause, lifecycle.resume, lifecycle.pause):
        move(study, None)
    background()
    assert list(Delivery.objects.order_by("id").values_list("state", flat=True)) == ["failed", "dropped"]
    assert api.get(API + "webhooks/").json()["results"][0]["enabled"] is False
    hook.answer = (204, {}, "")
    assert api.post(f"{API}webhooks/{study.webhook.pk}/test/").status_code == 202
    background()
    api.post(API + "close/")
    background()
    assert hook.types == ["study.paused", "study.test", "study.finished"]


def test_a_try_whose_process_died_is_made_again(hook, study, monkeypatch):
    def die(*args):
        raise RuntimeError

    lifecycle.pause(study, None)
    with monkeypatch.context() as broken:
        broken.setattr(webhooks, "send", die)
        background()
    later()
    assert hook.types == ["study.paused"]


def test_a_deleted_webhook_gets_nothing_more_and_a_new_one_nothing_old(hook, study):
    lifecycle.pause(study, None)
    deliveries.address_news()
    lifecycle.close(study, None)
    api, address = api_client(), f"{API}webhooks/{study.webhook.pk}/"
    assert [api.delete(address).status_code for _ in range(2)] == [204, 404]
    webhooks.add(study, hook.url, researcher())
    background()
    assert hook.calls == []


def test_a_flood_is_held_back_and_its_last_word_still_arrives(hook, study, monkeypatch):
    monkeypatch.setattr(deliveries, "MOST_AN_HOUR", 2)
    for kind in ("paused", "unknown_payment"):
        for number in range(4 if kind == "paused" else 2):
            events.record(study.pk, kind, f"{kind} {number}")
    background()
    assert len(hook.calls) == 2
    for _ in range(2):
        Delivery.objects.exclude(tried_at=None).update(tried_at=timezone.now() - timedelta(hours=2))
        later()
    told = [call.json["data"]["message"] for call in hook.calls]
    assert told == ["paused 0", "paused 1", "paused 3", "unknown_payment 0", "unknown_payment 1"]


def test_tests_have_a_limit(hook, study, monkeypatch):
    monkeypatch.setattr(deliveries, "MOST_TESTS_AN_HOUR", 2)
    statuses = []
    for _ in range(3):
        statuses.append(api_client().post(f"{API}webhooks/{study.webhook.pk}/test/").status_code)
        background()
    assert (statuses, hook.types) == ([202, 202, 409], ["study.test"] * 2)


def test_the_secret_is_shown_once_and_the_address_only_to_editors(hook, study, caplog, transactional_db):
    hook.answer = (500, {}, "")
    lifecycle.pause(study, None)
    background()
    api, viewer, file = api_client(), signed_in(study, "viewer"), io.BytesIO()
    api.post(API + "clone/", {"slug": "copy"})
    backup.save(file)
    shared = [viewer.get(PAGE).text, viewer.get("/admin/campaigns/study/log/").text, caplog.text]
    shared += [api.get(API + route).getvalue().decode() for route in ("deliveries/", "log/", "campaign.json")]
    private = [
        signed_in().get(PAGE).text,
        api.get(API + "webhooks/").text,
        zlib.decompress(file.getvalue(), 31).decode(),
    ]
    assert ["key-in-path" in text for text in shared + private] == [False] * 6 + [True] * 3
    assert not any(study.secret[6:] in text for text in shared + private)
    assert not Campaign.objects.get(slug="copy").webhooks.exists()
    assert "whsec_" in Tab(signed_in(), PAGE).press("Add a webhook", {"url": hook.url}).text


def test_another_secret_key_is_named_as_the_cause(hook, study, settings):
    settings.SECRET_KEY = "another"
    lifecycle.pause(study, None)
    background()
    assert hook.calls == [] and "secret key has changed" in Delivery.objects.get().outcome


def test_slack_gets_a_text_in_which_a_name_is_no_markup(hook, settings):
    study = make_campaign(preset="pilot", slug="named", name="R&D <!channel>")
    webhooks.add(study, hook.url, researcher())
    lifecycle.pause(study, None)
    background()
    text = hook.calls[-1].json["text"]
    assert text.startswith("R&amp;D &lt;!channel&gt;: A researcher paused it.")
    assert text.endswith(f"{settings.BASE_URL}/admin/campaigns/named/")
