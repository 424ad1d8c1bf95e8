"""The Recruiting tab: the ways in which workers get into a study."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from acquisition.admin import pages
from acquisition.admin.forms import saved, ticked
from acquisition.admin.recruiting import forms, record
from acquisition.config import public_address
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import autopilot, terms
from acquisition.setup import launch_check
from acquisition.studies import lifecycle
from hits.models import Recruiter, Sitting
from hits.recruiting import platforms
from hits.work import questions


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
    if saved(declaring, lambda _: lifecycle.update(study, declaring.edits(), request.user)):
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
        screens=questions.screens(study),
        length=current and _length(current),
        pilot=current and autopilot.state(current),
        address_warning=public_address.warning(),
        platforms=Recruiter.Platform.choices,
        study_link=current and platforms.study_url(current),
        places=current and ways_in.places(study, current),
        sittings=[(label, ends[end]) for end, label in [("", "Under way"), *Sitting.End.choices] if end in ends],
    )


def _length(recruiter: Recruiter) -> str:
    limits = {"minutes of work": recruiter.work_minutes, "tasks": recruiter.tasks, "minutes": recruiter.minutes}
    return " or ".join(f"{limit} {unit}" for unit, limit in limits.items() if limit)


def invitations(request: pages.Request, study: Study) -> HttpResponse:
    if request.method == "POST":
        messages.success(request, f"Links revoked: {ways_in.revoke(study, ticked(request, 'link'), request.user):,}.")
        return redirect(request.path)
    page = Paginator(study.invitations.select_related("worker").order_by("-id"), 50).get_page(request.GET.get("page"))
    context = {"page": page, "unused": study.invitations.filter(worker=None).count()}
    return pages.show(request, "workbench/recruiting/invitations.html", "Invitations", study, "recruiting", **context)


def invitations_file(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return ways_in.invitations_file(study)


def recruiter(request: pages.Request, study: Study, platform: str) -> HttpResponse:
    if platform not in Recruiter.Platform.values:
        raise Http404
    shown = ways_in.recruiter_of(study)
    if shown is None or shown.platform != platform:
        shown = Recruiter(**platforms.preset(platform))
    form = forms.RecruiterForm(
        request.POST or None, instance=shown, kinds=study.kinds, screens=questions.screens(study)
    )

    def save(values: dict[str, Any]) -> Recruiter:
        # A preset's codes are random, so a new platform takes all that its page showed.
        values = form.as_settings(form.edits() if form.instance.pk else values)
        stored, warning = terms.set_recruiter(study, values | {"platform": platform}, request.user)
        messages.warning(request, warning)  # an empty message is dropped
        return stored

    if saved(form, save):
        messages.success(request, "Saved. Sessions under way keep their terms.")
        return redirect(pages.url(study, "recruiting"))
    title = shown.get_platform_display()
    return pages.show(
        request,
        "workbench/recruiting/platform.html",
        title,
        study,
        "recruiting",
        form=form,
        name=platform,
        suggested=launch_check.check(study, request.user).suggested_sitting,
    )
