"""The Pay tab."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.admin.recruiting import forms
from acquisition.models import Study
from acquisition.recruiting import paying, prolific, ways_in
from acquisition.studies import lifecycle
from hits import payouts
from hits.prolific.client import ProlificError


def pay_tab(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    if action == "payout":
        return redirect(pages.url(study, "payout", paying.make_payout(study, request.user).pk))
    form = forms.MoneyForm(request.POST if action == "budget" else None, initial=vars(study))
    if saved(form, lambda values: lifecycle.update(study, values, request.user)):
        messages.success(request, "Saved.")
        return redirect(request.path)
    return pages.show(
        request,
        "workbench/recruiting/pay.html",
        "Pay",
        study,
        "pay",
        form=form,
        summary=paying.summary(study),
        payouts=study.payouts.order_by("-id"),
        recruiter=ways_in.recruiter_of(study),
    )


def payout(request: pages.Request, study: Study, number: int) -> HttpResponse:
    payout = get_object_or_404(study.payouts, pk=number)
    if request.POST.get("paid") in ("yes", "no"):
        paying.settle(payout, request.user, paid=request.POST["paid"] == "yes")
        return redirect(pages.url(study, "pay"))
    evidence = None
    if "compare" in request.GET and payout.through_prolific:
        try:
            evidence = prolific.bonuses_received(study, payout)
        except ProlificError as error:
            messages.error(request, str(error))
    return pages.show(
        request,
        "workbench/recruiting/payout.html",
        f"Payout {payout.pk}",
        study,
        "pay",
        payout=payout,
        people=payout.payments.count(),
        unsettled=payouts.needs_a_person(payout),
        evidence=evidence,
    )


def payout_file(request: HttpRequest, study: Study, number: int) -> StreamingHttpResponse:
    return paying.payout_file(study, get_object_or_404(study.payouts, pk=number))
