"""A researcher's own e-mail address, and whether they want mail."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from acquisition.accounts import sign_in
from acquisition.admin import pages
from acquisition.admin.posts.edits import EditsOnly
from acquisition.notifications import mail
from hits.errors import Refused


class AccountForm(EditsOnly, forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)
    wants_mail = forms.BooleanField(label="Mail me when one of my studies finishes or needs me", required=False)


class ProofForm(forms.Form):
    """Apart from the other form, whose fields travel back to the page with their values."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
        help_text="Needed only to change the address, since a link that resets the password goes there.",
    )

    def proves(self, request: pages.Request) -> bool:
        user = request.user
        try:
            if not self.is_valid() or not self.cleaned_data["password"]:
                raise Refused("Give your password to change the address.")
            sign_in.count_attempt(user.username, request)
            if not user.check_password(self.cleaned_data["password"]):
                raise Refused("This is not your password.")
        except Refused as refusal:
            self.add_error("password", str(refusal))
            return False
        sign_in.forget_attempts(user.username, request)
        return True


@pages.researcher_page
def account(request: pages.Request) -> HttpResponse:
    user, sent = request.user, request.POST if request.method == "POST" else None
    form = AccountForm(sent, initial={"email": user.email, "wants_mail": mail.is_wanted(user)})
    proof = ProofForm(sent)
    if form.is_valid() and ("email" not in form.edits() or proof.proves(request)):
        _save(user, form.edits())
        messages.success(request, "Saved.")
        return redirect("account")
    context: dict[str, Any] = {"form": form, "proof": proof, "sends_mail": settings.SENDS_MAIL}
    return pages.show(request, "workbench/accounts/account.html", "Your account", **context)


@transaction.atomic
def _save(user: User, edits: dict[str, Any]) -> None:
    if "email" in edits:
        User.objects.filter(pk=user.pk).update(email=edits["email"])
    if "wants_mail" in edits:
        mail.set_wanted(user, edits["wants_mail"])
