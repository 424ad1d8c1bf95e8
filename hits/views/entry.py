"""The ways in: the open link, an invitation and a recruiter's link. All lead to welcome and consent."""

import secrets
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from hits.errors import Barred, Excluded, NoPlace, Refused
from hits.kinds import KINDS
from hits.models import Invitation, Pool, Recruiter, Worker
from hits.recruiting import platforms
from hits.recruiting.prolific import account
from hits.views import leaving, pages
from hits.work import joining, questions

SIMULATED = "retold.simulated"  # a key of the WSGI environment, which no request from outside can set


def _unknown_link() -> HttpResponse:
    return pages.refuse(_("This link does not lead to a study. Please ask the researcher for a new one."), 404)


def _secret(request: HttpRequest) -> str:
    return request.COOKIES.get(pages.COOKIE) or secrets.token_urlsafe(32)


def _remembering(response: HttpResponse, secret: str) -> HttpResponse:
    pages.remember(response, secret)
    return response


@pages.worker_page
def enter(request: HttpRequest, key: str) -> HttpResponse:
    pool = Pool.objects.filter(key=key).first()
    if pool is None:
        return _unknown_link()
    pages.speak(pool)
    secret = _secret(request)
    if joining.find(pool, secret):
        return _remembering(pages.to_work(pool), secret)
    simulated = SIMULATED in request.META
    return _welcome(request, pool, lambda new: joining.join(pool, new, simulated=simulated), braked=bool(pool.brake))


@pages.worker_page
def invited(request: HttpRequest, key: str) -> HttpResponse:
    invitation = Invitation.objects.select_related("pool").filter(key=key).first()
    if invitation is None:
        return _unknown_link()
    pool = invitation.pool
    pages.speak(pool)
    here = joining.find(pool, _secret(request))
    if here and here.pk == invitation.worker_id:
        return pages.to_work(pool)
    if invitation.worker_id is None:
        return _welcome(request, pool, lambda new: joining.join_invited(invitation, new), taken=bool(here))
    if request.method != "POST":  # a mail program's preview must not take the worker from their browser
        return pages.show(request, pool, None, "wait", returning=True)
    return _admit(request, pool, lambda new: joining.join_invited(invitation, new), taken=bool(here))


@pages.worker_page
def recruited(request: HttpRequest, key: str) -> HttpResponse:
    recruiter = Recruiter.objects.select_related("pool").filter(key=key).first()
    if recruiter is None:
        return _unknown_link()
    pages.speak(recruiter.pool)
    try:
        return _arrive(request, recruiter.pool, platforms.read_arrival(recruiter, request.GET))
    except NoPlace as error:
        barred, excluded = isinstance(error, Barred), isinstance(error, Excluded)
        return pages.show(request, recruiter.pool, None, "wait", no_place=True, barred=barred, excluded=excluded)
    except Refused as refusal:
        return pages.refuse(str(refusal), 400)


def _arrive(request: HttpRequest, pool: Pool, arrival: platforms.Arrival) -> HttpResponse:
    def join(secret: str) -> None:
        joining.join_recruited(account.verify(arrival), secret)

    here = joining.find(pool, _secret(request))
    if here and (here.way, here.platform_id) == (Worker.Way.PLATFORM, arrival.platform_id):
        if here.sittings.filter(submission=arrival.submission).exists():
            return pages.to_work(pool)
        if not here.counts:
            raise Excluded  # their end page has the code of an earlier submission, which they would hand in again
        if request.method != "POST":
            joining.require_place(pool, arrival)
            return pages.show(request, pool, None, "wait", returning=True)
        return _admit(request, pool, join)
    if sitting := joining.screened_out(arrival):  # another browser is no second try
        return leaving.screened_out(request, pool, sitting.worker, sitting)
    if "decline" not in request.POST:
        joining.require_place(pool, arrival)
    return _welcome(request, pool, join, taken=bool(here), arrival=arrival)


def _welcome(
    request: HttpRequest,
    pool: Pool,
    join: Callable[[str], object],
    *,
    taken: bool = False,
    braked: bool = False,
    arrival: platforms.Arrival | None = None,
) -> HttpResponse:
    recruiter = arrival.recruiter if arrival else None
    declaration = joining.declaration(pool, recruiter)

    def show(page: str, **context: Any) -> HttpResponse:
        context |= {"recruiter": recruiter, "declaration": declaration, "rates": _rates(pool)}
        response = pages.show(request, pool, None, page, screens=questions.screens(pool), **context)
        return _remembering(response, _secret(request))

    if "decline" in request.POST:
        code = recruiter.decline_code if recruiter else ""
        exit_url = arrival.recruiter.exit_url(code, arrival.platform_id, declined=True) if arrival else ""
        return show("done", declined=True, code=code, exit_url=exit_url)
    if pool.state != Pool.State.RUNNING and not arrival:  # for an arrival, `require_place` has decided
        return show("done" if pool.state == Pool.State.FINISHED else "wait")
    if braked:
        return show("wait", braked=True)
    if request.method != "POST" or "waiting" in request.POST:
        return show("welcome")
    if not request.POST.get("consent"):
        return show("welcome", error=_("Please tick the box if you agree to take part."))
    if request.POST.get("wording") not in (None, str(pool.wording_id)):  # they read an earlier consent text
        return show("welcome", error=_("The page was out of date, so nothing was saved. Please send it once more."))
    if declaration and not request.POST.get("declaration"):
        return show("welcome", error=_("This study is only for people of whom the statement is true."))
    try:
        return _admit(request, pool, join, taken=taken)
    except Refused as refusal:
        return show("welcome", error=str(refusal), status=400 if arrival else 429)


def _rates(pool: Pool) -> list[tuple[str, int]]:
    labels = {
        "paraphrase": _("Rewriting a sentence"),
        "collecting": _("Rewriting a sentence"),
        "grammaticality": _("Judging its grammar"),
        "equivalence": _("Judging its meaning"),
        "check": _("Checking its grammar and meaning"),
    }
    # A check with no price of its own pays for both of its questions.
    kinds = ("paraphrase", "check") if "check" in pool.prices else KINDS
    priced = [kind for kind in kinds if pool.prices.get(kind)]
    return [(labels.get(kind, _("Annotating a pair")), pool.prices[kind]) for kind in priced]


def _admit(request: HttpRequest, pool: Pool, join: Callable[[str], object], *, taken: bool = False) -> HttpResponse:
    """`taken` says that the browser's cookie is someone else's here, as on a shared computer."""
    secret = secrets.token_urlsafe(32) if taken else _secret(request)
    join(secret)
    return _remembering(pages.to_work(pool), secret)
