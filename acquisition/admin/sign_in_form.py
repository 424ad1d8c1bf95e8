"""The form that signs a researcher in."""

from typing import Any

from django import forms
from django.conf import settings
from unfold.forms import AuthenticationForm

from acquisition.accounts import sign_in
from hits.errors import Refused


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "The user name or the password is wrong. Capital letters count in both."
    }

    @property
    def can_reset(self) -> bool:
        return settings.SENDS_MAIL

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not name or not self.cleaned_data.get("password"):
            return self.cleaned_data
        try:
            sign_in.count_attempt(name, self.request)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        cleaned = super().clean()
        sign_in.forget_attempts(name, self.request)
        return cleaned
