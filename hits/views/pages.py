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

from hits.db import lookups
from hits.models import Assignment, Pool, Worker
from hits.pay import money
from hits.recruiting import sittings
from hits.texts import text, wording
from hits.texts.languages import direction, page_language
from hits.views import task_stencils
from hits.work import joining

COOKIE = "retold_worker"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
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


def members_page(
    view: Callable[[HttpRequest, Pool, Worker, Assignment | None], HttpResponse],
) -> Callable[..., HttpResponse]:
    """A `worker_page` for someone who has joined. The view also gets the task that they hold."""

    @wraps(view)
    def wrapper(request: HttpRequest, handle: str) -> HttpResponse:
        token = joining.digest(request.COOKIES.get(COOKIE, ""))
        member = lookups.member(handle, token)
        if member is None:
            return _not_a_member(request, handle, token)
        pool, worker, held = member
        speak(pool)
        return view(request, pool, worker, held)

    return worker_page(wrapper)


def _not_a_member(request: HttpRequest, handle: str, token: str) -> HttpResponse:
    # Another site must not put its own words on this page.
    kept = "" if request.headers.get("Sec-Fetch-Site") == "cross-site" else written(request)
    pool = Pool.objects.filter(handle=handle).first()
    if pool is None:
        return refuse(_("This study no longer exists."), 404, kept=kept)
    speak(pool)
    if moved := pool.workers.filter(former_token=token).first():
        message = _(
            "You have opened this study in another browser, and it carries on there. "
            "To carry on here instead, open your link again in this browser."
        )
        return refuse(message, 409, pool=pool, kept=kept, moved=moved.pk)
    message = _(
        "This browser is not known to the study. Please open the study's link again, "
        "in the browser that you last worked in."
    )
    return refuse(message, 404, kept=kept)


def written(request: HttpRequest) -> str:
    """All that was typed into the form, to show when it cannot be taken."""
    boxes = (text.printable(request.POST.get(name, "")) for name in ("first", "text", "comment"))
    return "\n".join(filter(None, boxes))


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
        "worker_id": str(worker.pk) if worker else "",  # as text, which spares a number's formatting
        "done": str(worker.done) if worker else "",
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
    render = task_stencils.render if task_stencils.fits(context) else render_to_string
    return HttpResponse(render(template or f"hits/{page}.html", context), status=status)


def refuse(message: str, status: int, **context: Any) -> HttpResponse:
    context |= {"message": message, "page_language": translation.get_language()}
    return HttpResponse(render_to_string("hits/refused.html", context), status=status)
