"""Encrypting what is stored but must stay secret, such as tokens and keys."""

import base64

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def _cipher() -> Fernet:
    # The salt is part of what is stored: it can never change.
    key = salted_hmac("hits.prolific.token", "", algorithm="sha256").digest()  # from the site's secret key
    return Fernet(base64.urlsafe_b64encode(key))


def seal(token: str) -> str:
    return _cipher().encrypt(token.encode()).decode()


def unseal(sealed: str) -> str:
    """Raises InvalidToken if the site's secret key has changed."""
    return _cipher().decrypt(sealed).decode()
