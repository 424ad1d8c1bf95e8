"""The pages that drive Prolific."""

from collections.abc import Callable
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
from acquisition.models import Study
from acquisition.recruiting import prolific, ways_in
from acquisition.studies import rewards
from hits import money
from hits.errors import Refused
from hits.models import Recruiter
from hits.prolific.client import ProlificError

PAGE_SIZE = 100
_MOVES: dict[str, Callable[..., object]] = {
    "pause": prolific.pause,
    "resume": prolific.resume,
    "discard": prolific.discard_draft,
    "forget": prolific.forget_token,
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
    draft = forms.DraftForm(request.POST if action == "draft" else None, initial=_suggestions(recruiter, places.now))
    more = forms.PlacesForm(request.POST if action == "places" else None, initial={"places": recruiter.places})
    if action in _MOVES:
        _MOVES[action](study, request.user)
    elif token.is_valid():
        owner = prolific.set_token(study, token.cleaned_data["token"], request.user)
        messages.success(request, f"Prolific accepts the token of {owner.name or 'your account'}.")
    elif more.is_valid():
        prolific.set_places(study, more.cleaned_data["places"], request.user)
    elif not _drafted(request, study, draft):
        context = {"recruiter": recruiter, "places": places, "token": token, "draft": draft, "more": more}
        return _show(request, study, "prolific", "Prolific", **context)
    return redirect(request.path)


def _suggestions(recruiter: Recruiter, places: int) -> dict[str, Any]:
    minutes = recruiter.minutes or -(-(recruiter.tasks or 1) // rewards.TASKS_A_MINUTE)
    return {"places": places or None, "minutes": minutes}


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
    form.initial["amount"] = price = prolific.price(recruiter, recruiter.places)
    return _show(
        request,
        study,
        "publish",
        "Publish on Prolific",
        form=form,
        recruiter=recruiter,
        price=price,
        missing_fee=prolific.missing_fee(study, recruiter.places * recruiter.reward, price),
        places=ways_in.places(study, recruiter),
        public=settings.BASE_URL.startswith("https:"),
    )


@_reporting
def submissions(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    form = forms.ConfirmationForm(request.POST if action == "bonuses" else None)
    if action == "approve":
        approved, left = prolific.approve(study, request.user)
        messages.success(request, f"Approved: {approved}. Still to approve: {left}.")
        return redirect(request.path)
    if form.is_valid():
        payout = prolific.pay_bonuses(study, form.cleaned_data["amount"], request.user)
        messages.success(request, f"Prolific has taken the order to pay {money.to_text(payout.total)} in bonuses.")
        return redirect(request.path)
    reviews = prolific.submissions(study)
    bonuses = prolific.bonuses_due(study, prolific.participants(reviews))
    form.initial["amount"] = bonuses.total
    return _show(
        request,
        study,
        "submissions",
        "Submissions on Prolific",
        reviews=Paginator(reviews, PAGE_SIZE).get_page(request.GET.get("page")),
        approvable=sum(review.approvable for review in reviews),
        uncounted=sum(review.uncounted for review in reviews),
        unpaid=sum(review.unpaid for review in reviews),
        bonuses=bonuses,
        form=form,
    )
