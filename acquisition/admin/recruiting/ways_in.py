"""The Recruiting tab."""

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.admin.recruiting import forms, record
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from hits import platforms
from hits.models import Recruiter, Sitting


def recruiting_tab(request: pages.Request, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    if action == "find":
        return record.find(request, study)
    inviting = forms.InvitationsForm(request.POST if action == "invite" else None)
    declaring = forms.DeclarationForm(request.POST if action == "declare" else None, initial=vars(study))
    if inviting.is_valid():
        labels = [line.strip() for line in inviting.cleaned_data["labels"].splitlines() if line.strip()]
        made = ways_in.invite(study, labels + [""] * (inviting.cleaned_data["count"] or 0), request.user)
        messages.success(request, f"New links: {len(made)}. Download them, and send each to one person.")
        return redirect(request.path)
    if saved(declaring, lambda values: lifecycle.update(study, values, request.user)):
        messages.success(request, "Saved. It applies to people who join from now on.")
        return redirect(request.path)
    current = ways_in.recruiter_of(study)
    ends = dict(study.sittings.values_list("end").annotate(Count("id")))
    return pages.show(
        request,
        "workbench/recruiting/tab.html",
        "Recruiting",
        study,
        "recruiting",
        inviting=inviting,
        declaring=declaring,
        invitations=study.invitations.aggregate(made=Count("id"), used=Count("worker")),
        recruiter=current,
        platforms=Recruiter.Platform.choices,
        study_link=current and platforms.study_url(current),
        places=current and ways_in.places(study, current),
        sittings=[(label, ends[end]) for end, label in [("", "Under way"), *Sitting.End.choices] if end in ends],
    )


def invitations_file(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return ways_in.invitations_file(study)


def recruiter(request: pages.Request, study: Study, platform: str) -> HttpResponse:
    if platform not in Recruiter.Platform.values:
        raise Http404
    shown = ways_in.recruiter_of(study)
    if shown is None or shown.platform != platform:
        shown = Recruiter(**platforms.preset(platform))
    form = forms.RecruiterForm(request.POST or None, instance=shown)
    if saved(form, lambda values: ways_in.set_recruiter(study, values | {"platform": platform}, request.user)):
        messages.success(request, "Saved. Sittings under way keep their terms.")
        return redirect(pages.url(study, "recruiting"))
    title = shown.get_platform_display()
    return pages.show(
        request, "workbench/recruiting/platform.html", title, study, "recruiting", form=form, name=platform
    )
