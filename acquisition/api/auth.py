from typing import Any

from rest_framework import authentication, exceptions

from acquisition import tokens


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, None]:
        user = tokens.owner(key)
        if user is None:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked. `retold token NAME` makes one.")
        return user, None
