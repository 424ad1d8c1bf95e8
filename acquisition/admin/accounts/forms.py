from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from unfold.widgets import BASE_INPUT_CLASSES

from hits.texts.text import validate_storable


def attributes(autocomplete: str) -> dict[str, str]:
    return {"class": " ".join(BASE_INPUT_CLASSES), "autocomplete": autocomplete}


class FirstResearcherForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[User.username_validator],
        widget=forms.TextInput(attributes("username") | {"autofocus": ""}),
    )
    password1 = forms.CharField(
        label="Password",
        strip=False,
        validators=[password_validation.validate_password],
        help_text="At least 8 characters, and not a common password.",
        widget=forms.PasswordInput(attributes("new-password")),
    )
    password2 = forms.CharField(
        label="Password again", strip=False, widget=forms.PasswordInput(attributes("new-password"))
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
