"""The page that confirms a study which was restored from a backup."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from acquisition.accounts import access, teams
from acquisition.admin import pages
from acquisition.models import Study
from acquisition.recruiting import restores, ways_in
from hits.errors import Refused
from hits.pay import money, payouts
from hits.recruiting.prolific.client import ProlificError


def restore(request: pages.Request, study: Study) -> HttpResponse:
    if not (waiting := restores.waiting(study)):
        messages.info(request, "No restore waits to be confirmed.")
        return redirect(pages.url(study))
    in_doubt = restores.in_doubt(waiting)
    if request.method == "POST":
        return _confirm(request, study, asked=in_doubt > 0)
    return pages.show(
        request,
        "workbench/restore.html",
        "Confirm the restore",
        study,
        restore=waiting,
        in_doubt=in_doubt,
        unsettled=[payout for payout in study.payouts.order_by("id") if payouts.needs_a_person(payout)],
        recruiter=ways_in.recruiter_of(study),
        members=teams.members(study),
    )


def _confirm(request: pages.Request, study: Study, *, asked: bool) -> HttpResponse:
    answer = request.POST.get("already_paid")
    if asked and answer not in ("yes", "no"):
        raise Refused("Say whether you have paid a payout file since the backup.")
    try:
        recorded = restores.confirm(study, request.user, already_paid=answer == "yes")
    except ProlificError as error:
        raise Refused(f"Prolific could not say what it has paid, so nothing is confirmed. {error}") from None
    total = sum(payout.total for payout in recorded)
    paid = f" {money.to_text(total)} {study.currency} is recorded as paid since the backup." if total else ""
    messages.success(request, f"The restore is confirmed.{paid}")
    return redirect(pages.url(study))


urlpatterns = [pages.study_path("restore/", restore, "restore", read=access.EDITOR)]
