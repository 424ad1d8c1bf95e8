"""A form whose sign-in has ended comes back inside a page that asks for the password, and is then sent on."""

from django.contrib import admin, auth
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from acquisition.admin.posts import stamps
from acquisition.admin.sign_in_form import SignInForm
from acquisition.config import error_pages

CAME_FROM = "resuming-from"  # the page of the form, which is no longer the Referer
_PASSWORD = "resuming-password"
_KEY = "api_key"  # a model server's key, which must never be sent back in a page


def _sender(request: HttpRequest) -> User | None:
    stamp = stamps.read(request)
    return User.objects.filter(pk=stamp.user, is_active=True).first() if stamp else None


def interruption(request: HttpRequest) -> HttpResponse | None:
    """None if the request can go on, for which it may just have signed its researcher in."""
    sender, password = _sender(request), request.POST.get(_PASSWORD)
    if password is not None:
        without = request.POST.copy()
        del without[_PASSWORD]
        request.POST = without  # type: ignore[assignment]
    if sender is None or sender == request.user:
        return None
    if not password:
        return _ask(request, sender)
    form = SignInForm(request, {"username": sender.username, "password": password})
    if not form.is_valid():
        return _ask(request, sender, " ".join(str(error) for errors in form.errors.values() for error in errors))
    auth.login(request, form.get_user())
    return None


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again in another tab replaces the token. Only the researcher's own pages have their stamp."""
    sender = _sender(request) if reason.startswith("CSRF token from POST incorrect") else None
    return _ask(request, sender) if sender else error_pages.csrf_failure(request, reason)


def _ask(request: HttpRequest, sender: User, error: str = "") -> HttpResponse:
    sent = {CAME_FROM: [request.headers.get("Referer", "")], **dict(request.POST.lists())}
    carried = [(name, value) for name, values in sent.items() for value in values]
    context = {
        "sender": sender,
        "signed_in": sender == request.user,
        "error": error,
        "carried": [(name, value) for name, value in carried if name not in ("csrfmiddlewaretoken", _PASSWORD, _KEY)],
        "had_key": bool(request.POST.get(_KEY)),
        "files": [(name, file.name) for name, file in request.FILES.items()],  # type: ignore[union-attr]
    }
    response = render(request, "workbench/accounts/resume.html", admin.site.each_context(request) | context, status=403)
    add_never_cache_headers(response)
    return response
