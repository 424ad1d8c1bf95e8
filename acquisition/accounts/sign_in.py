"""Researchers' accounts: the first one, and the limit on guessing passwords."""

import secrets
from datetime import timedelta
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from acquisition.models import SignInAttempt
from hits.errors import Refused

LINK_LIFETIME = timedelta(days=1)
MOST_ATTEMPTS, ATTEMPT_MINUTES = 10, 10
_LINK_SALT = "retold.first-researcher"
_BROWSER_COOKIE = "retold_browser"


def administrator() -> User | None:
    """The oldest active superuser."""
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()


def first_link() -> str | None:
    """An address that creates the first researcher. It works only while the site has no superuser."""
    if administrator():
        return None
    key = signing.TimestampSigner(salt=_LINK_SALT, sep=".").sign(secrets.token_hex(4))
    return urljoin(settings.BASE_URL, reverse("first_researcher", args=[key]))


def check_first_link(key: str) -> None:
    if administrator():
        raise Refused("This link has been used: the first researcher exists. Sign in instead.")
    try:
        signing.TimestampSigner(salt=_LINK_SALT, sep=".").unsign(key, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        raise Refused("This link is incomplete or over a day old. Restart `retold serve` to get a new one.") from None


def create_first(key: str, name: str, password: str) -> User:
    """A name that `retold token` made, which has no password yet, keeps its tokens and its campaigns."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # two tabs may send the form at once; SQLite locks at BEGIN
            connection.cursor().execute("LOCK TABLE auth_user IN SHARE ROW EXCLUSIVE MODE")
        check_first_link(key)
        user = User.objects.filter(username=name).first() or User(username=name)
        if user.pk and user.has_usable_password():
            raise Refused("This name is taken. Choose another.")
        user.is_active = user.is_staff = user.is_superuser = True
        user.set_password(password)
        user.save()
    return user


def count_attempt(name: str, request: HttpRequest | None = None) -> None:
    """Call this before checking a password, so that guesses sent together are all counted."""
    SignInAttempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=ATTEMPT_MINUTES)).delete()
    attempt = SignInAttempt.objects.create(name_digest=_counter(name, request))
    if SignInAttempt.objects.filter(name_digest=attempt.name_digest).count() > MOST_ATTEMPTS:
        attempt.delete()  # a refused try does not prolong the wait
        raise Refused(f"There were too many wrong passwords for this name. Try again in {ATTEMPT_MINUTES} minutes.")


def forget_attempts(name: str, request: HttpRequest | None = None) -> None:
    SignInAttempt.objects.filter(name_digest=_counter(name, request)).delete()


def remember_browser(response: HttpResponse, name: str) -> None:
    """A browser that has signed in gets a count of its own, so a stranger's guesses cannot lock its owner out."""
    response.set_signed_cookie(
        _BROWSER_COOKIE,
        secrets.token_hex(16),
        salt=_digest(name),
        max_age=timedelta(days=365),
        path=reverse("home"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _counter(name: str, request: HttpRequest | None) -> str:
    digest = _digest(name)
    return (request.get_signed_cookie(_BROWSER_COOKIE, "", salt=digest) if request else "") or digest


def _digest(name: str) -> str:
    """The stored password is part of it, so that a new password, however it is set, starts the count again."""
    password = User.objects.filter(username=name).values_list("password", flat=True).first() or ""
    return salted_hmac("retold.sign-in", f"{name} {password}".encode(errors="replace"), algorithm="sha256").hexdigest()
