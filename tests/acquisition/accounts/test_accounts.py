import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client

from acquisition.accounts import api_tokens
from acquisition.accounts import sign_in as account_sign_in
from acquisition.models import ApiToken
from acquisition.models.accounts import SignInAttempt
from tests.support.campaigns import researcher

pytestmark = pytest.mark.django_db
PASSWORD = "seven bridges"


def first_link():
    return account_sign_in.first_link().removeprefix(settings.BASE_URL)


def register(link, name="ada", password=PASSWORD, again=None):
    return Client().post(link, {"username": name, "password1": password, "password2": again or password}, follow=True)


def sign_in(name="ada", password=PASSWORD):
    return Client().post("/admin/login/", {"username": name, "password": password})


def test_the_first_link_creates_a_signed_in_superuser_once():
    link, other_link = first_link(), first_link()
    assert "Campaigns and jobs" in register(link).text
    for used in (link, other_link):
        answer = register(used, "eve")
        assert answer.status_code == 404 and "has been used" in answer.text
    assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]
    assert account_sign_in.first_link() is None


def test_a_mistyped_or_old_first_link_creates_nobody(monkeypatch):
    link = first_link()
    assert register(link[:-2] + "/").status_code == 404
    monkeypatch.setattr(account_sign_in, "LINK_LIFETIME", timedelta(seconds=-1))
    assert "Restart" in register(link).text
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [({"password": "password"}, "too common"), ({"again": "other"}, "differ"), ({"name": "a b"}, "valid username")],
)
def test_a_bad_first_account_is_explained_and_the_link_stays_good(fields, complaint):
    link = first_link()
    assert complaint in register(link, **fields).text
    assert register(link).redirect_chain


def test_the_first_researcher_may_be_one_that_retold_token_made(capsys):
    call_command("token", "ada")
    User.objects.create_user("grace", password=PASSWORD)
    assert "is taken" in register(first_link(), "grace").text
    register(first_link(), "ada")
    assert api_tokens.owner(capsys.readouterr().out.strip()).is_superuser


def test_changepassword_lets_a_researcher_made_by_retold_token_sign_in(monkeypatch):
    call_command("token", "ada")
    assert sign_in().status_code == 200
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    call_command("changepassword", "ada")
    assert sign_in().status_code == 302


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_ten_wrong_passwords_hold_up_that_name_for_ten_minutes(name):
    for known in ("ada", "grace"):
        User.objects.create_user(known, password=PASSWORD, is_staff=True)
    assert not any("too many" in sign_in(name, "wrong").text for _ in range(10))
    assert "too many wrong passwords" in sign_in(name).text
    assert sign_in("grace").status_code == 302
    assert not re.search(r"'ada'|nobody|127\.0", str(list(SignInAttempt.objects.values())))
    SignInAttempt.objects.update(at=F("at") - timedelta(minutes=10))
    assert "too many" not in sign_in(name).text


def test_signing_in_often_is_not_held_up():
    User.objects.create_user("ada", password=PASSWORD, is_staff=True)
    assert {sign_in().status_code for _ in range(12)} == {302}


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(client):
    client.force_login(researcher())
    token = re.search(r'value="([0-9a-f]{48})"', client.post("/admin/tokens/", {"label": "<b>script"}).text)[1]
    listed = client.get("/admin/tokens/").text
    assert token not in listed + str(list(ApiToken.objects.values()))
    assert token[:8] in listed and "&lt;b&gt;script" in listed

    api, other = Client(headers={"Authorization": f"Token {token}"}), Client()
    revoke = f"/admin/tokens/{ApiToken.objects.get().pk}/revoke/"
    other.force_login(researcher("other"))
    assert token[:8] not in other.get("/admin/tokens/").text
    assert (other.post(revoke).status_code, client.get(revoke).status_code) == (404, 405)
    assert api.get("/api/v1/campaigns/").status_code == 200
    client.post(revoke)
    assert api.get("/api/v1/campaigns/").status_code == 401


def test_a_superuser_adds_a_researcher_and_later_shuts_them_out(admin_client):
    admin_client.post("/admin/auth/user/add/", {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
    ada = User.objects.get(username="ada")
    token = api_tokens.issue(ada)
    assert sign_in().status_code == 302 and not ada.is_superuser
    admin_client.post(f"/admin/auth/user/{ada.pk}/change/", {"username": "ada"})
    assert sign_in().status_code == 200 and api_tokens.owner(token) is None
    with pytest.raises(CommandError, match="inactive"):
        call_command("token", "ada")


def test_a_superuser_cannot_lock_themselves_out(admin_client, admin_user):
    assert admin_client.post(f"/admin/auth/user/{admin_user.pk}/change/", {"username": "root"}).status_code == 302
    assert account_sign_in.administrator().username == "root"


def test_a_wrong_password_is_called_that():
    page = sign_in().text
    assert "The user name or the password is wrong" in page and "staff" not in page


def test_a_strangers_guesses_do_not_lock_out_a_browser_that_has_signed_in():
    for name in ("ada", "eve"):
        User.objects.create_user(name, password=PASSWORD, is_staff=True)
    own, strangers = sign_in().client, sign_in("eve").client
    for client in (own, strangers):
        client.post("/admin/logout/")

    def attempt(client, password):
        return client.post("/admin/login/", {"username": "ada", "password": password})

    for _ in range(account_sign_in.MOST_ATTEMPTS):
        attempt(strangers, "wrong")
    assert "too many" in sign_in().text and "too many" in attempt(strangers, PASSWORD).text
    assert attempt(own, PASSWORD).status_code == 302
    own.post("/admin/logout/")
    assert ["too many" in attempt(own, "wrong").text for _ in range(11)] == [False] * 10 + [True]
