"""API tokens. Only a digest is stored, so a token is shown once."""

import secrets

from django.contrib.auth.models import User

from acquisition.models import ApiToken
from hits.work.joining import digest


def issue(user: User, label: str = "") -> str:
    token = secrets.token_hex(24)
    ApiToken.objects.create(user=user, digest=digest(token), prefix=token[:8], label=label)
    return token


def owner(token: str) -> User | None:
    return User.objects.filter(api_tokens__digest=digest(token), is_active=True).first()
