"""The page on which a study is anonymised or deleted."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.ending import anonymising, deleting, obstacles
from acquisition.models import Campaign, Study
from acquisition.studies import retention
from hits.errors import Refused


def page(request: pages.Request, study: Study) -> HttpResponse:
    action, is_owner = request.POST.get("action"), access.allows(study, access.OWNER)
    if action == "anonymise":
        if request.POST.get("confirm", "").strip() != study.slug:
            raise Refused(f"Nothing was changed. Anonymising cannot be undone, so type its slug, {study.slug}, first.")
        anonymising.anonymise(study, request.user)
        messages.success(request, f"It is anonymised. {anonymising.BACKUPS}")
        return redirect(request.path)
    if action == "delete":
        if not is_owner:
            raise Refused("Only an owner can delete it.")
        is_gone = deleting.delete(study, request.POST.get("confirm", "").strip())
        said = "It is deleted." if is_gone else "It is deleted, and its rows are removed over the next minutes."
        messages.success(request, f"{said} {anonymising.BACKUPS}")
        return redirect("home")
    return pages.show(
        request,
        "workbench/recruiting/ending.html",
        "Anonymise or delete",
        study,
        "ending",
        backups=anonymising.BACKUPS,
        due_at=retention.due_at(study),
        to_anonymising=obstacles.to_anonymising(study),
        to_deleting=obstacles.to_deleting(study),
        related=sum(not each.anonymised_at for each in anonymising.related(study)),
        drawn=study.jobs.count() if isinstance(study, Campaign) else 0,
        is_owner=is_owner,
    )
