"""The texts that workers have reported, in a campaign or a job."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.campaigns import machine_chains
from acquisition.models import Campaign, Study
from acquisition.steering import reported
from hits.errors import Refused
from hits.work import reporting

PAGE = 50


def listing(request: pages.Request, study: Study) -> HttpResponse:
    page = Paginator(reporting.undecided(study), PAGE).get_page(request.GET.get("page"))
    items = reported.items(list(page))
    context = {"page": page, "items": items, "people": reporting.PEOPLE}
    if isinstance(study, Campaign):
        machines = machine_chains.chains(study).filter(pk__in=[item.hit.topic or 0 for item in items])
        context["of_machines"] = list(machines.values_list("id", flat=True))
    return pages.show(request, "workbench/steering/reported.html", "Reported texts", study, "reported", **context)


def decide(request: pages.Request, study: Study, pk: int) -> HttpResponse:
    if request.method != "POST":
        return redirect(pages.url(study, "reported"))
    if (decision := request.POST.get("decision")) not in ("keep", "retire"):
        raise Refused("Choose whether to keep or retire the text.")
    reported.decide(study, get_object_or_404(study.reports, pk=pk), request.user, keep=decision == "keep")
    messages.success(request, "It is kept." if decision == "keep" else "It is retired, and handed out no more.")
    return redirect(pages.url(study, "reported"))


urlpatterns = [
    pages.study_path("reported/", listing, "reported"),
    pages.study_path("reported/<int:pk>/", decide, "decide_reported"),
]
