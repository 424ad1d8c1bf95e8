"""The worker link: welcome and consent."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from hits import joining
from hits.errors import Refused
from hits.models import Pool
from hits.views import pages

SIMULATED = "retold.simulated"  # a key of the WSGI environment, which no request from outside can set


@pages.worker_page
def enter(request: HttpRequest, key: str) -> HttpResponse:
    pool = Pool.objects.filter(key=key).first()
    if pool is None:
        return pages.refuse(_("This link does not lead to a study. Please ask the researcher for a new one."), 404)
    pages.speak(pool)
    secret = request.COOKIES.get(pages.COOKIE) or secrets.token_urlsafe(32)
    response = pages.to_work(pool) if joining.find(pool, secret) else _welcome(request, pool, secret)
    pages.remember(response, secret)
    return response


def _welcome(request: HttpRequest, pool: Pool, secret: str) -> HttpResponse:
    if pool.state == Pool.State.FINISHED:
        return pages.show(request, pool, None, "done")
    if pool.state != Pool.State.RUNNING:
        return pages.show(request, pool, None, "wait")
    if request.method != "POST" or "waiting" in request.POST:
        return pages.show(request, pool, None, "welcome")
    if not request.POST.get("consent"):
        return pages.show(request, pool, None, "welcome", error=_("Please tick the box if you agree to take part."))
    try:
        joining.join(pool, secret, simulated=SIMULATED in request.META)
    except Refused as refusal:
        return pages.show(request, pool, None, "welcome", error=str(refusal), status=429)
    return pages.to_work(pool)
