"""A reset and a notification, through a mail server that demands TLS and a password."""

import re
from contextlib import contextmanager

import pytest
from aiosmtpd.smtp import AuthResult
from django.test import Client
from django.utils import timezone

from acquisition.models import Errand
from acquisition.models.notifications import Delivery
from acquisition.notifications import password_resets
from acquisition.studies import lifecycle
from tests.acquisition.notifications.receivers import Inbox, background, server_context, with_address
from tests.support.campaigns import make_campaign

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")]
each_scheme = pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
RIGHT, NEW = "p%40ss%2B1", "a long enough phrase"


@pytest.fixture
def server(certificate, use_mail, monkeypatch):
    """Starts a server, while a reset and a notification wait. Its `use` sets EMAIL_URL."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))

    def check(server, session, envelope, mechanism, given):
        encrypted = server.transport.get_extra_info("ssl_object")
        return AuthResult(success=bool(encrypted) and tuple(given) == (b"me@lab", b"p@ss+1"), handled=False)

    @contextmanager
    def start(scheme):
        context = server_context(certificate)
        # aiosmtpd counts only STARTTLS as encryption, so `check` looks for itself.
        tls = {"smtp+tls": {"tls_context": context}, "smtp+ssl": {"ssl_context": context}, "smtp": {}}[scheme]
        with Inbox(**tls, authenticator=check, auth_required=True, auth_require_tls=False) as inbox:
            inbox.use = lambda scheme, password: use_mail(f"{scheme}://me%40lab:{password}@127.0.0.1:{inbox.port}")
            inbox.use(scheme, RIGHT)
            Client().post("/admin/password_reset/", {"email": with_address().email})
            lifecycle.pause(make_campaign(preset="pilot"), None)
            yield inbox

    return start


def try_again():
    for model in (Errand, Delivery):
        model.objects.update(due_at=timezone.now())
    background()


def assert_both_came(inbox):
    reset, notification = inbox.messages
    assert notification["Subject"].startswith("[Retold] Paused") and Delivery.objects.get().state == "delivered"
    client = Client()
    form = client.get(re.search(r"http\S+", reset.get_content())[0], follow=True).request["PATH_INFO"]
    client.post(form, {"new_password1": NEW, "new_password2": NEW})
    assert client.login(username="researcher", password=NEW)


@each_scheme
def test_both_arrive(server, scheme):
    with server(scheme) as inbox:
        background()
    assert_both_came(inbox)


@each_scheme
def test_a_wrong_password_is_named_and_loses_neither(server, scheme, caplog):
    with server(scheme) as inbox:
        inbox.use(scheme, "hunter2")
        background()
        assert inbox.messages == [] and "user name or password in EMAIL_URL" in Delivery.objects.get().outcome
        assert "resets a password was not sent: The mail server refused the user name" in caplog.text
        assert "hunter2" not in "".join(r.getMessage() for r in caplog.records if r.name != "mail.log")
        inbox.use(scheme, RIGHT)
        try_again()
    assert_both_came(inbox)


@pytest.mark.parametrize(("offered", "asked"), [("smtp", "smtp+tls"), ("smtp+tls", "smtp+ssl")])
def test_nothing_goes_out_without_the_encryption_that_was_asked_for(server, offered, asked):
    with server(offered) as inbox:
        inbox.use(asked, RIGHT)
        background()
    assert inbox.messages == [] and "TLS" in Delivery.objects.get().outcome


@each_scheme
def test_an_unknown_certificate_is_refused_and_a_reset_is_not_tried_for_ever(server, scheme, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with server(scheme) as inbox:
        background()
        for _ in password_resets.WAITS:
            assert Errand.objects.get().state == "waiting"
            try_again()
    assert inbox.messages == [] and "certificate" in Errand.objects.get(state="failed").error
