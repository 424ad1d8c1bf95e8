from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from unfold.forms import AuthenticationForm
from unfold.widgets import BASE_INPUT_CLASSES

from acquisition.accounts import signing_in
from hits.errors import Refused
from hits.text import validate_storable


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
            signing_in.count_attempt(name, self.request)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        cleaned = super().clean()
        signing_in.forget_attempts(name, self.request)
        return cleaned


def _attributes(autocomplete: str) -> dict[str, str]:
    return {"class": " ".join(BASE_INPUT_CLASSES), "autocomplete": autocomplete}


class FirstResearcherForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[User.username_validator],
        widget=forms.TextInput(_attributes("username") | {"autofocus": ""}),
    )
    password1 = forms.CharField(
        label="Password",
        strip=False,
        validators=[password_validation.validate_password],
        help_text="At least 8 characters, and not a common password.",
        widget=forms.PasswordInput(_attributes("new-password")),
    )
    password2 = forms.CharField(
        label="Password again", strip=False, widget=forms.PasswordInput(_attributes("new-password"))
    )

    def clean_password2(self) -> str:
        again = self.cleaned_data["password2"]
        if self.cleaned_data.get("password1", again) != again:
            raise forms.ValidationError("The two passwords differ.")
        return again


class TokenForm(forms.Form):
    label = forms.CharField(
        max_length=100, required=False, validators=[validate_storable], help_text="What will use it, such as a script."
    )
