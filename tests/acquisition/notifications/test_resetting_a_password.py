import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client

from acquisition.accounts.sign_in import MOST_ATTEMPTS, count_attempt
from acquisition.config import logs
from acquisition.notifications import password_resets
from tests.acquisition.notifications.receivers import background, with_address
from tests.support.researchers import signed_in

OLD, NEW = "the forgotten phrase", "a long enough phrase"


@pytest.fixture(autouse=True)
def user(db):
    user = with_address()
    user.set_password(OLD)
    user.save()
    return user


def ask(address="Researcher@example.org"):
    return Client().post("/admin/password_reset/", {"email": address}, headers={"host": "localhost"}, follow=True)


def link(inbox):
    ask()
    background()
    return re.search(r"http\S+", inbox.messages[-1].get_content())[0]


def choose(address, password=NEW, client=None):
    client = client or Client()
    form = client.get(address, follow=True)
    return client.post(form.request["PATH_INFO"], {"new_password1": password, "new_password2": password}, follow=True)


def sign_in(password):
    return Client().post("/admin/login/", {"username": "researcher", "password": password})


def test_a_reset_lifts_the_lock_ends_old_sessions_and_works_once(inbox, settings):
    old_session = signed_in()
    for _ in range(MOST_ATTEMPTS):
        count_attempt("researcher")
    locked = sign_in(OLD).text
    assert "too many wrong passwords" in locked and "/admin/password_reset/" in locked
    address = link(inbox)
    assert address.startswith(settings.BASE_URL), "and not the Host of the request"
    assert address.split("/")[-2] not in logs._PRIVATE.sub("", f"Not Found: {address}")
    assert "too common" in choose(address, "password").text
    assert "The password is set" in choose(address).text
    assert (sign_in(NEW).status_code, sign_in(OLD).status_code) == (302, 200)
    assert old_session.get("/admin/").status_code == 302
    again = choose(address, "yet another phrase")
    assert again.status_code == 404 and "This link does not work" in again.text


def test_a_link_runs_out(inbox, monkeypatch):
    address = link(inbox)
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda self: datetime.now() + timedelta(minutes=121))
    assert choose(address).status_code == 404


def test_the_page_tells_nothing_of_who_has_an_account_and_an_inbox_is_not_flooded(inbox, user):
    User.objects.create_user("inactive", "inactive@example.org", OLD, is_active=False)
    for address in ["nobody@example.org", "inactive@example.org", *[user.email] * (password_resets.MOST_AN_HOUR + 2)]:
        assert "If an account has that address" in ask(address).text
    assert inbox.messages == [], "no request waits for the mail server"
    background()
    assert [message["To"] for message in inbox.messages] == [user.email] * password_resets.MOST_AN_HOUR
    assert sign_in(OLD).status_code == 302
    user.errands.update(created_at=user.date_joined - timedelta(hours=1))
    assert choose(link(inbox)).status_code == 200


def test_without_mail_the_sign_in_page_says_what_to_do():
    page = Client().get("/admin/login/").text
    assert "retold changepassword NAME" in page and "password_reset" not in page
    answer = ask()
    assert answer.status_code == 404 and "retold changepassword NAME" in answer.text
