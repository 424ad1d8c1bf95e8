from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from acquisition import reports
from acquisition.admin import pages
from acquisition.models import Campaign


def dashboard(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state == Campaign.State.DRAFT:
        return redirect(pages.url(campaign, "setup"))
    figures = reports.report(campaign)
    return pages.show(request, "workbench/dashboard/dashboard.html", "Dashboard", campaign, "dashboard", report=figures)
