from typing import Any

from django.contrib import admin, auth, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from acquisition.accounts import api_tokens, revocation
from acquisition.accounts.sign_in import check_first_link, create_first, remember_browser
from acquisition.admin import pages
from acquisition.admin.accounts.forms import FirstResearcherForm, TokenForm
from acquisition.admin.posts import once
from acquisition.config import error_pages
from acquisition.simulation import demo
from hits.errors import Refused


@never_cache
def first_researcher(request: HttpRequest, key: str) -> HttpResponse:
    try:
        check_first_link(key)
    except Refused as refusal:
        return error_pages.answer(request, 404, "This link does not work", str(refusal))
    form = FirstResearcherForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            user = create_first(key, form.cleaned_data["username"], form.cleaned_data["password1"])
        except Refused as refusal:
            form.add_error("username", str(refusal))
        else:
            demo.hand_over()
            auth.login(request, user)
            response = redirect("home" if user.memberships.exists() else "new_campaign")
            remember_browser(response, user.username)
            return response
    context = admin.site.each_context(request) | {"title": "Create the first researcher", "form": form}
    return render(request, "workbench/accounts/first_researcher.html", context)


def sign_in(request: HttpRequest) -> HttpResponse:
    response = admin.site.login(request)
    if request.method == "POST" and response.status_code == 302 and isinstance(request.user, User):
        remember_browser(response, request.user.username)
    return response


@admin.site.admin_view
def change_password(request: Any) -> HttpResponse:
    response = admin.site.password_change(request)
    if request.method == "POST" and response.status_code == 302:
        messages.info(request, revocation.end_credentials(request.user))
        remember_browser(response, request.user.username)
    return response


@pages.researcher_page
def list_tokens(request: pages.Request) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    # The answer itself shows a new token: a redirect would have to store it somewhere.
    issued = api_tokens.issue(request.user, form.cleaned_data["label"]) if form.is_valid() else None
    if issued:
        once.shows_secret(request, "A token is shown only once: if you did not copy it, revoke it and issue another.")
    return pages.show(
        request,
        "workbench/accounts/tokens.html",
        "API tokens",
        form=TokenForm() if issued else form,
        issued=issued,
        tokens=request.user.api_tokens.order_by("-pk"),
    )


@pages.researcher_page
@require_POST
def revoke_token(request: pages.Request, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token {token.prefix}… is revoked.")
    return redirect("tokens")
