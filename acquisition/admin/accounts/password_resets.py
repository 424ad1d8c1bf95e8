"""A forgotten password: Django's own views, in the workbench's layout."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import forms, views
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.views.generic.base import ContextMixin

from acquisition.accounts import revocation
from acquisition.admin.accounts.forms import attributes
from acquisition.config import error_pages
from acquisition.notifications import password_resets


class _AddressForm(forms.PasswordResetForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].label = "E-mail address"
        self.fields["email"].widget.attrs |= attributes("email") | {"autofocus": ""}

    def save(self, *args: Any, **kwargs: Any) -> None:
        password_resets.request(self.cleaned_data["email"])


class _PasswordForm(forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs |= attributes("new-password")
        self.fields["new_password1"].help_text = "At least 8 characters, and not a common password."


class _Framed(ContextMixin):
    request: HttpRequest

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**kwargs)


class Ask(_Framed, views.PasswordResetView):
    form_class = _AddressForm
    template_name = "workbench/accounts/reset.html"
    success_url = reverse_lazy("admin:login")
    title = "Reset your password"
    extra_context = {"button": "Mail me a link"}

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.SENDS_MAIL:
            remedy = (
                "Ask whoever runs it to set a new password, under Researchers or with `retold changepassword NAME`."
            )
            return error_pages.answer(request, 404, "This site sends no mail", remedy)
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        sent = "If an account has that address, a link is on its way. If none comes, ask whoever runs this site."
        messages.info(self.request, sent)
        return super().form_valid(form)


class Choose(_Framed, views.PasswordResetConfirmView):
    form_class = _PasswordForm
    token_generator = password_resets.Links()
    template_name = "workbench/accounts/reset.html"
    success_url = reverse_lazy("admin:login")
    title = "Choose a new password"
    extra_context = {"button": "Set the password"}

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            hours = password_resets.HOURS
            cause = f"It is incomplete, used or over {hours} hours old. Ask for another on the sign-in page."
            return error_pages.answer(self.request, 404, "This link does not work", cause)
        return super().render_to_response(context, **options)

    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            response, ended = super().form_valid(form), revocation.end_credentials(form.user)
        messages.success(self.request, f"The password is set. Sign in as {self.user}. {ended}".strip())
        return response
