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
from acquisition.config import public_address
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import autopilot, billing, remote_study, screening
from acquisition.recruiting.prolific import submissions as prolific_submissions
from acquisition.recruiting.prolific.bonuses import bonuses_due, pay_bonuses
from acquisition.setup import launch_check
from acquisition.studies import lifecycle
from hits.errors import Refused
from hits.models import Bill
from hits.pay import money
from hits.recruiting.prolific.client import ProlificError

PAGE_SIZE = 100
_MOVES: dict[str, Callable[..., object]] = {
    "pause": remote_study.pause,
    "resume": remote_study.resume,
    "stop": remote_study.stop,
    "discard": remote_study.discard_draft,
    "refresh": lambda study, user: remote_study.refresh(study),
}


def _reporting(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Show a failure on the overview, which itself never needs Prolific to answer."""

    @wraps(view)
    def wrapper(request: pages.Request, study: Study) -> HttpResponse:
        remote_study.recruiter_of(study, with_study=False)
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
    recruiter, action = remote_study.recruiter_of(study, with_study=False), request.POST.get("action")
    places = ways_in.places(study, recruiter)
    token = forms.TokenForm(request.POST if action == "token" else None)
    draft = forms.DraftForm(request.POST if action == "draft" else None, initial=remote_study.suggestions(study))
    more = forms.PlacesForm(request.POST if action == "places" else None, initial={"places": recruiter.places})
    if action in _MOVES:
        _MOVES[action](study, request.user)
    elif action == "forget":
        messages.warning(request, remote_study.forget_token(study, request.user))  # an empty message is dropped
    elif token.is_valid():
        owner = remote_study.set_token(study, token.cleaned_data["token"], request.user)
        messages.success(request, f"Prolific accepts the token of {owner.name or 'your account'}.")
    elif more.is_valid():
        remote_study.set_places(study, more.cleaned_data["places"], request.user)
    elif not _drafted(request, study, draft):
        context = {"recruiter": recruiter, "places": places, "token": token, "draft": draft, "more": more}
        return _show(request, study, "prolific", "Prolific", pilot=autopilot.state(recruiter), **context)
    return redirect(request.path)


def _drafted(request: pages.Request, study: Study, form: forms.DraftForm) -> bool:
    try:
        if form.is_valid():
            remote_study.create_draft(study, request.user, **form.cleaned_data)
    except (ProlificError, Refused) as error:  # on the form, which keeps the description
        form.add_error(None, str(error))
    return form.is_valid()


@_reporting
def publish(request: pages.Request, study: Study) -> HttpResponse:
    form = forms.ConfirmationForm(request.POST or None)
    if form.is_valid():
        remote_study.publish(study, form.cleaned_data["amount"], request.user)
        messages.success(request, "The study is published on Prolific.")
        return redirect(pages.url(study, "prolific"))
    recruiter = remote_study.refresh(study)
    form.initial["amount"] = price = remote_study.price(study, recruiter, recruiter.places)
    return _show(
        request,
        study,
        "publish",
        "Publish on Prolific",
        form=form,
        recruiter=recruiter,
        price=price,
        slots=screening.slots(study, recruiter),
        missing_fee=billing.missing_fee(study, recruiter),
        places=ways_in.places(study, recruiter),
        cap=remote_study.cap_on_publishing(study, recruiter),
        public=settings.BASE_URL.startswith("https:"),
    )


@_reporting
def submissions(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    form = forms.ConfirmationForm(request.POST if action == "bonuses" else None)
    if action == "resume":
        remote_study.resume(study, request.user)
        return redirect(pages.url(study, "prolific"))
    if action == "approve":
        approved, left = remote_study.approve(study, request.user)
        messages.success(request, f"Approved: {approved}. Still to approve: {left}.")
        return redirect(request.path)
    if form.is_valid():
        payout = pay_bonuses(study, form.cleaned_data["amount"], request.user)
        messages.success(request, f"Prolific has taken the order to pay {money.to_text(payout.total)} in bonuses.")
        return redirect(request.path)
    recruiter, remote, reviews = remote_study.review(study)
    payable = {review.submission.id for review in prolific_submissions.payable(remote, reviews)}
    bonuses = bonuses_due(study, reviews)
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
        free_again=prolific_submissions.free_again(recruiter, reviews),
        unpaid=sum(review.unpaid and review.submission.id not in payable for review in reviews),
        bonuses=bonuses,
        form=form,
    )


@_reporting
def autopilot_page(request: pages.Request, study: Study) -> HttpResponse:
    """Showing it and switching off make no call, so they work while Prolific is down."""
    recruiter = remote_study.recruiter_of(study)
    if request.POST.get("action") == "off":
        autopilot.switch_off(study, request.user)
        messages.success(request, "The autopilot is off. Its open places on Prolific are paused in a few seconds.")
        return redirect(pages.url(study, "prolific"))
    pilot, budget = autopilot.state(recruiter), study.budget and study.budget // money.CENT * money.CENT
    last = study.actions.filter(verb="confirm_autopilot").order_by("id").last()
    cap = pilot.cap or (money.to_micros(Decimal(last.detail["cap"])) if last else budget)
    initial = {"cap": cap, "at_once": pilot.at_once, "with_budget": pilot.on and pilot.cap == study.budget}
    form = forms.AutopilotForm(request.POST or None, initial=initial)
    if study.budget is None:
        del form.fields["with_budget"]
    check = launch_check.check(study, request.user)
    place = money.with_fee(study, recruiter.reward)
    try:
        if form.is_valid():
            autopilot.confirm(study, form.cleaned_data["cap"], request.user, at_once=form.cleaned_data["at_once"])
            if form.cleaned_data.get("with_budget") and form.cleaned_data["cap"] > (study.budget or 0):
                lifecycle.update(study, {"budget": form.cleaned_data["cap"]}, request.user)
            messages.success(request, "The autopilot is on.")
            if check.sittings and form.cleaned_data["cap"] < check.sittings.high * place:
                messages.warning(request, "The cap may not pay for all the work. If not, recruiting stops there.")
            return redirect(pages.url(study, "prolific"))
    except (ProlificError, Refused) as error:
        form.add_error(None, str(error))
    context = {"form": form, "recruiter": recruiter, "pilot": pilot, "address_warning": public_address.warning()}
    return _show(request, study, "prolific_autopilot", "Autopilot", sittings=check.sittings, place=place, **context)
