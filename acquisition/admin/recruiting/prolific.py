"""The pages that drive Prolific."""

from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters

from acquisition.admin import pages
from acquisition.admin.recruiting import forms
from acquisition.config import _address
from acquisition.models import Study
from acquisition.recruiting import _autopilot, _bonuses, _submissions, billing, prolific, ways_in
from acquisition.setup import _any_check
from hits import money
from hits.errors import Refused
from hits.models.payout import Bill
from hits.prolific.client import ProlificError

PAGE_SIZE = 100
_MOVES: dict[str, Callable[..., object]] = {
    "pause": prolific.pause,
    "resume": prolific.resume,
    "stop": prolific.stop,
    "discard": prolific.discard_draft,
    "refresh": lambda study, user: prolific.refresh(study),
}


def _reporting(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Show a failure on the overview, which itself never needs Prolific to answer."""

    @wraps(view)
    def wrapper(request: pages.Request, study: Study) -> HttpResponse:
        prolific.recruiter_of(study, with_study=False)
        try:
            return view(request, study)
        except (ProlificError, Refused) as error:
            messages.error(request, str(error))
            return redirect(pages.url(study, "prolific"))

    return wrapper


def _show(request: pages.Request, study: Study, page: str, title: str, **context: Any) -> HttpResponse:
    return pages.show(request, f"workbench/recruiting/{page}.html", title, study, "recruiting", **context)


@sensitive_post_parameters("token")
@_reporting
def overview(request: pages.Request, study: Study) -> HttpResponse:
    recruiter, action = prolific.recruiter_of(study, with_study=False), request.POST.get("action")
    places = ways_in.places(study, recruiter)
    token = forms.TokenForm(request.POST if action == "token" else None)
    draft = forms.DraftForm(request.POST if action == "draft" else None, initial=prolific.suggestions(study))
    more = forms.PlacesForm(request.POST if action == "places" else None, initial={"places": recruiter.places})
    if action in _MOVES:
        _MOVES[action](study, request.user)
    elif action == "forget":
        if warning := prolific.forget_token(study, request.user):
            messages.warning(request, warning)
    elif token.is_valid():
        owner = prolific.set_token(study, token.cleaned_data["token"], request.user)
        messages.success(request, f"Prolific accepts the token of {owner.name or 'your account'}.")
    elif more.is_valid():
        prolific.set_places(study, more.cleaned_data["places"], request.user)
    elif not _drafted(request, study, draft):
        context = {"recruiter": recruiter, "places": places, "token": token, "draft": draft, "more": more}
        return _show(request, study, "prolific", "Prolific", pilot=_autopilot.state(recruiter), **context)
    return redirect(request.path)


def _drafted(request: pages.Request, study: Study, form: forms.DraftForm) -> bool:
    try:
        if form.is_valid():
            prolific.create_draft(study, request.user, **form.cleaned_data)
    except (ProlificError, Refused) as error:  # on the form, which keeps the description
        form.add_error(None, str(error))
    return form.is_valid()


@_reporting
def publish(request: pages.Request, study: Study) -> HttpResponse:
    form = forms.ConfirmationForm(request.POST or None)
    if form.is_valid():
        prolific.publish(study, form.cleaned_data["amount"], request.user)
        messages.success(request, "The study is published on Prolific.")
        return redirect(pages.url(study, "prolific"))
    recruiter = prolific.refresh(study)
    form.initial["amount"] = price = prolific.price(study, recruiter, recruiter.places)
    return _show(
        request,
        study,
        "publish",
        "Publish on Prolific",
        form=form,
        recruiter=recruiter,
        price=price,
        missing_fee=billing.missing_fee(study, recruiter),
        places=ways_in.places(study, recruiter),
        cap=prolific.cap_on_publishing(study, recruiter),
        public=settings.BASE_URL.startswith("https:"),
    )


@_reporting
def submissions(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    form = forms.ConfirmationForm(request.POST if action == "bonuses" else None)
    if action == "resume":
        prolific.resume(study, request.user)
        return redirect(pages.url(study, "prolific"))
    if action == "approve":
        approved, left = prolific.approve(study, request.user)
        messages.success(request, f"Approved: {approved}. Still to approve: {left}.")
        return redirect(request.path)
    if form.is_valid():
        payout = _bonuses.pay_bonuses(study, form.cleaned_data["amount"], request.user)
        messages.success(request, f"Prolific has taken the order to pay {money.to_text(payout.total)} in bonuses.")
        return redirect(request.path)
    recruiter, remote, reviews = prolific.review(study)
    payable = {review.submission.id for review in _submissions.payable(remote, reviews)}
    bonuses = _bonuses.bonuses_due(study, reviews)
    form.initial["amount"] = bonuses.total
    return _show(
        request,
        study,
        "submissions",
        "Submissions on Prolific",
        reviews=Paginator(reviews, PAGE_SIZE).get_page(request.GET.get("page")),
        approvable=len(payable),
        undecided=sum(review.undecided for review in reviews),
        over_budget=sum(Bill.objects.filter(pool=study.pk).values_list("over_budget", flat=True)),
        free_again=_submissions.free_again(recruiter, reviews),
        unpaid=sum(review.unpaid and review.submission.id not in payable for review in reviews),
        bonuses=bonuses,
        form=form,
    )


@_reporting
def _autopilot_page(request: pages.Request, study: Study) -> HttpResponse:
    """Showing it and switching off make no call, so they work while Prolific is down."""
    recruiter = prolific.recruiter_of(study)
    if request.POST.get("action") == "off":
        _autopilot.switch_off(study, request.user)
        messages.success(request, "The autopilot is off. Its open places on Prolific are paused in a few seconds.")
        return redirect(pages.url(study, "prolific"))
    pilot, budget = _autopilot.state(recruiter), study.budget and study.budget // money.CENT * money.CENT
    last = study.actions.filter(verb="confirm_autopilot").order_by("id").last()
    cap = pilot.cap or (money.to_micros(Decimal(last.detail["cap"])) if last else budget)
    form = forms._AutopilotForm(request.POST or None, initial={"cap": cap, "at_once": pilot.at_once})
    check = _any_check.check(study, request.user)
    place = money.with_fee(study, recruiter.reward)
    try:
        if form.is_valid():
            _autopilot.confirm(study, form.cleaned_data["cap"], request.user, at_once=form.cleaned_data["at_once"])
            messages.success(request, "The autopilot is on.")
            if check.sittings and form.cleaned_data["cap"] < check.sittings.high * place:
                messages.warning(request, "The cap may not pay for all the work. If not, recruiting stops there.")
            return redirect(pages.url(study, "prolific"))
    except (ProlificError, Refused) as error:
        form.add_error(None, str(error))
    context = {"form": form, "recruiter": recruiter, "pilot": pilot, "address_warning": _address.warning()}
    return _show(request, study, "prolific_autopilot", "Autopilot", sittings=check.sittings, place=place, **context)
