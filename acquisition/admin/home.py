"""The list of a researcher's studies, and the buttons that every study has."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.posts import staleness
from acquisition.ending import deleting
from acquisition.models import Snapshot, Study
from acquisition.notifications import mail
from acquisition.reports import snapshots
from acquisition.studies import lifecycle
from acquisition.troubles import listing
from hits.errors import Refused


@pages.researcher_page
def home(request: pages.Request) -> HttpResponse:
    user = request.user
    found = {plural: list(access.visible(model, user).order_by("-pk")) for plural, model in pages.MODELS.items()}
    studies = [study for some in found.values() for study in some]
    needs = listing.by_study(studies)
    lists = {
        plural: [(study, _progress(study), needs.get(study.pk)) for study in some] for plural, some in found.items()
    }
    return pages.show(
        request,
        "workbench/home.html",
        "Campaigns and jobs",
        lists=lists,
        attention=[(study, need) for study in studies for need in needs.get(study.pk, [])],
        lacks_address=settings.SENDS_MAIL and not user.email and mail.is_wanted(user),
    )


def _progress(study: Study) -> Snapshot | None:
    return None if study.state == Study.State.DRAFT else snapshots.of_progress(study)


def move(request: pages.Request, study: Study, name: str) -> HttpResponse:
    if name not in lifecycle.MOVES:
        raise Http404
    if request.method != "POST":  # the two that cannot be undone are confirmed first
        under = {"launch": "Set-up", "rotate-link": "recruiting", "release-brake": "recruiting"}.get(name, "Manage")
        return pages.show(request, "workbench/confirm_move.html", study.name, study, under, move=name)
    study = lifecycle.MOVES[name](study, request.user)
    if name == "launch":
        messages.warning(request, staleness.launch_warning(request, study))  # an empty message is dropped
    said = {"rotate-link": "The old link now lets nobody new in.", "release-brake": "New people are let in again."}
    messages.success(request, said.get(name, f"It is now {study.state}."))
    return redirect(pages.url(study))


def delete(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return pages.show(request, "workbench/confirm_move.html", study.name, study, move="delete")
    if study.state != Study.State.DRAFT:
        raise Refused("It has been launched since. To delete it all the same, go to Manage › Anonymise or delete.")
    deleting.delete(study, "")
    messages.success(request, "The draft is deleted.")
    return redirect("home")


urlpatterns = [
    path("", home, name="home"),
    pages.study_path("do/<slug:name>/", move, "move", read=access.EDITOR),
    pages.study_path("delete/", delete, "delete_draft", read=access.EDITOR),
]
