import socket

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from acquisition.accounts import teams
from acquisition.config import service_urls
from acquisition.models.notifications import Delivery
from acquisition.notifications import deliveries
from acquisition.studies import lifecycle
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.notifications.receivers import background, with_address
from tests.support.campaigns import make_campaign, researcher
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def paused(**values):
    with_address()
    return lifecycle.pause(make_campaign(preset="pilot", **values), None)


def test_each_member_who_wants_it_gets_a_mail_of_their_own(inbox, settings):
    study = paused(name="Brücken <b>\r\nBcc: other@example.org")
    for name in ("viewer", "opted-out", "inactive"):
        teams.add(study, with_address(name).username, "viewer", researcher())
    teams.add(study, researcher("no-address").username, "editor", researcher())
    with_address("stranger")
    Tab(signed_in(name="opted-out"), "/admin/account/").press("Save", {"wants_mail": None})
    User.objects.filter(username="inactive").update(is_active=False)
    background()
    background()
    assert [message["To"] for message in inbox.messages] == ["researcher@example.org", "viewer@example.org"]
    message = inbox.messages[0]
    assert message["Subject"].strip() == "[Retold] Paused: Brücken <b> Bcc: other@example.org" and "Bcc" not in message
    assert (message["From"], message.get_content_type()) == ("Retold <retold@retold.example>", "text/plain")
    assert f"{settings.BASE_URL}/admin/campaigns/study/" in message.get_content()


def test_someone_who_has_left_the_team_gets_nothing_that_was_waiting(inbox):
    study = paused()
    teams.add(study, with_address("leaver").username, "viewer", researcher())
    deliveries.address_news()
    teams.remove(study, "leaver", researcher())
    background()
    assert [message["To"] for message in inbox.messages] == ["researcher@example.org"]


def test_without_a_mail_server_nothing_is_queued_and_the_page_says_why():
    paused()
    background()
    assert not Delivery.objects.exists()
    assert "EMAIL_URL" in signed_in().get("/admin/campaigns/study/notifications/").text


@pytest.mark.parametrize(("refusal", "state"), [("451 Later", "delivered"), ("550 No such person", "failed")])
def test_only_a_passing_refusal_is_tried_again(inbox, refusal, state):
    paused()
    inbox.refusal = refusal
    background()
    assert f"SMTP {refusal[:3]}" in Delivery.objects.get().outcome
    inbox.refusal = None
    Delivery.objects.update(due_at=timezone.now())
    background()
    assert (Delivery.objects.get().state, len(inbox.messages)) == (state, state == "delivered")


def test_a_mail_server_that_is_down_loses_nothing(use_mail):
    paused()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use_mail(f"smtp://127.0.0.1:{deaf.getsockname()[1]}")
        background()
    delivery = Delivery.objects.get()
    assert delivery.state == "waiting" and "could not be reached" in delivery.outcome


def test_the_url_names_the_sender(inbox, use_mail):
    use_mail(f"{inbox.url}?from=lab@example.org")
    paused()
    background()
    assert [message["From"] for message in inbox.messages] == ["lab@example.org"]


@pytest.mark.parametrize(("scheme", "port"), [("smtp", 25), ("smtp+tls", 587), ("smtp+ssl", 465)])
def test_each_scheme_has_its_usual_port(scheme, port):
    assert service_urls.mail(f"{scheme}://mail.test", "127.0.0.1")["EMAIL_PORT"] == port


@pytest.mark.parametrize(
    "url",
    ["mail.test", "http://u:hunter2@mail.test", "smtp://", "smtp://u:hunter2/x@mail.test", "consolemail://"]
    + [f"smtp://u:hunter2@mail.test?{query}" for query in ("tsl=1", "from=me", "from=a@b.test%0ABcc:c@d.test")],
)
def test_a_bad_url_is_refused_without_quoting_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL should look like") as raised:
        service_urls.mail(url, "retold.example")
    assert "hunter2" not in str(raised.value)


def test_changing_ones_address_takes_the_password(inbox):
    user = researcher()
    user.set_password("a long enough phrase")
    user.save()
    client = signed_in()
    assert "Enter your e-mail address" in client.get("/admin/").text
    for password, says in (
        ("", "Give your password"),
        ("wrong", "not your password"),
        ("a long enough phrase", "Saved"),
    ):
        assert researcher().email == ""
        entered = {"email": "me@example.org", "password": password}
        assert says in Tab(client, "/admin/account/").press("Save", entered, follow=True).text
    assert researcher().email == "me@example.org" and "Enter your e-mail address" not in client.get("/admin/").text
