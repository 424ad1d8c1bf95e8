"""What all worker pages share: the cookie, the headers and the frame."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from hits import _lookups, joining, money, sittings, wording
from hits.languages import direction, page_language
from hits.models import Pool, Worker

COOKIE = "retold_worker"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def worker_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    @require_http_methods(["GET", "HEAD", "POST"])
    def wrapper(request: HttpRequest, **kwargs: str) -> HttpResponse:
        with translation.override("en"):
            response = view(request, **kwargs)
        response["Content-Security-Policy"] = POLICY
        response["Cache-Control"] = "private, no-cache"
        return response

    return wrapper


def members_page(view: Callable[[HttpRequest, Pool, Worker], HttpResponse]) -> Callable[..., HttpResponse]:
    """A `worker_page` for someone who has joined."""

    @wraps(view)
    def wrapper(request: HttpRequest, handle: str) -> HttpResponse:
        member = _lookups.member(handle, joining.digest(request.COOKIES.get(COOKIE, "")))
        if member is None:
            return refuse(_("Please open the study's link, in the browser that you started in."), 404)
        pool, worker = member
        speak(pool)
        return view(request, pool, worker)

    return worker_page(wrapper)


def speak(pool: Pool) -> None:
    """Use the pool's language for the rest of a `worker_page`."""
    translation.activate(page_language(pool))


def remember(response: HttpResponse, secret: str) -> None:
    # Lax, because people arrive by a link from another site.
    response.set_cookie(
        COOKIE, secret, max_age=400 * 24 * 3600, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )


def to_work(pool: Pool) -> HttpResponse:
    return HttpResponseRedirect(reverse("hits:work", args=[pool.handle]), status=303)


def show(
    request: HttpRequest,
    pool: Pool,
    worker: Worker | None,
    page: str,
    *,
    template: str = "",
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    sitting = sittings.latest(worker) if worker else None
    context = {
        "pool": pool,
        "worker": worker,
        "page": page,
        "page_language": page_language(pool),
        "dir": direction(pool.language),
        "texts": wording.texts(pool.handle, pool.wording_id),
        "earned": money.to_text(worker.earnings) if worker and (worker.earnings or any(pool.prices.values())) else "",
        "sitting": sitting,
        "sitting_done": worker.done - sitting.done_before if worker and sitting else 0,
        "action": request.get_full_path(),
        "csrf_token": get_token(request),
    } | context
    return HttpResponse(render_to_string(template or f"hits/{page}.html", context), status=status)


def refuse(message: str, status: int) -> HttpResponse:
    return HttpResponse(render_to_string("hits/refused.html", {"message": message}), status=status)
