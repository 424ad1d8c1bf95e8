from typing import Any

from rest_framework import authentication, exceptions

from acquisition.accounts import api_tokens


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, None]:
        user = api_tokens.owner(key)
        if user is None:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked. `retold token NAME` makes one.")
        return user, None
