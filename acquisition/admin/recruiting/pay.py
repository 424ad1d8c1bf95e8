"""The Pay tab."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.admin.recruiting import forms
from acquisition.models import Study
from acquisition.recruiting import payments, ways_in
from acquisition.recruiting.prolific import bonuses
from acquisition.studies import lifecycle
from hits.models import Payout
from hits.pay import money, payouts
from hits.recruiting.prolific.client import ProlificError


def pay_tab(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    if action == "payout":
        return redirect(pages.url(study, "payout", payments.make_payout(study, request.user).pk))
    form = forms.MoneyForm(request.POST if action == "budget" else None, initial=vars(study))
    if saved(form, lambda _: lifecycle.update(study, form.edits(), request.user)):
        messages.success(request, "Saved.")
        return redirect(request.path)
    summary = payments.summary(study)
    return pages.show(
        request,
        "workbench/recruiting/pay.html",
        "Pay",
        study,
        "pay",
        form=form,
        summary=summary,
        cents=_in_cents(summary),
        simulated=study.workers.filter(simulated=True).exists(),
        payouts=study.payouts.order_by("-id"),
        open_payouts=study.payouts.exclude(state__in=[Payout.State.PAID, Payout.State.CANCELLED]).exists(),
        recruiter=ways_in.recruiter_of(study),
    )


def _in_cents(summary: payments.Summary) -> dict[str, int]:
    """Each part is the step between two rounded running totals, so that they add up as they are shown."""
    rounded, exact, before = {}, 0, 0
    for name in ("piece_rates", "rewards", "bonuses", "tokens", "fees", "reserved", "left"):
        exact += getattr(summary, name) or 0
        total = (exact + money.CENT // 2) // money.CENT * money.CENT
        rounded[name], before = total - before, total
        if name == "fees":
            rounded["spent"] = total
    return rounded


def payout(request: pages.Request, study: Study, number: int) -> HttpResponse:
    payout = get_object_or_404(study.payouts, pk=number)
    if request.POST.get("paid") in ("yes", "no"):
        payments.settle(payout, request.user, paid=request.POST["paid"] == "yes")
        return redirect(pages.url(study, "pay"))
    evidence = None
    if "compare" in request.GET and payout.through_prolific:
        try:
            evidence = bonuses.bonuses_received(study, payout)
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
    return payments.payout_file(study, get_object_or_404(study.payouts, pk=number))
